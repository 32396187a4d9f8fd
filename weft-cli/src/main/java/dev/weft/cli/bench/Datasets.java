package dev.weft.cli.bench;

import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import java.util.Arrays;
import java.util.stream.IntStream;

/// The names and values that the workloads share with the C peer.
final class Datasets {
  /// In a shape, the record dimension.
  static final long UNLIMITED = 0;

  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private Datasets() {}

  /// What element `index` of a variable holds. A float represents it exactly.
  static float value(long variable, long index) {
    return (float) ((index + 7 * variable) % 1_000_003);
  }

  /// Float variables `v0`, `v1`, … that all have `shape`.
  static Schema floats(long variables, long... shape) {
    Schema.Builder schema = dimensions(shape);
    String[] names = dimensionNames(IntStream.range(0, shape.length).toArray());
    for (int v = 0; v < variables; v++) {
      schema.variable("v" + v, NcType.FLOAT, names);
    }
    return schema.build();
  }

  /// Dimensions `d0`, `d1`, … of the given lengths.
  static Schema.Builder dimensions(long... lengths) {
    Schema.Builder schema = Schema.builder();
    for (int d = 0; d < lengths.length; d++) {
      if (lengths[d] == UNLIMITED) {
        schema.unlimited("d" + d);
      } else {
        schema.dimension("d" + d, lengths[d]);
      }
    }
    return schema;
  }

  static String[] dimensionNames(int... numbers) {
    return Arrays.stream(numbers).mapToObj(d -> "d" + d).toArray(String[]::new);
  }

  /// The product of `factors`, as the length of an array.
  static int length(long... factors) {
    double product = Arrays.stream(factors).asDoubleStream().reduce(1, (x, y) -> x * y);
    if (product > LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "a rank's %.0f elements do not fit a Java array; use smaller sizes or more ranks"
              .formatted(product));
    }
    return (int) product;
  }
}
