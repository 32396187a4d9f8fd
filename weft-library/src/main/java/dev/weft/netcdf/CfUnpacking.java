package dev.weft.netcdf;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/// Turns a variable's stored numbers into the values that they mean, by the CF conventions (2.5.1
/// and 8.1): missing ones become NaN, and the rest are scaled.
final class CfUnpacking {
  private final NcVariable variable;

  /// What to add to a negative number of a signed type that `_Unsigned` marks as unsigned.
  private final double wrap;

  private final double[] missing;

  /// Whether doubles have markers that were rounded to floats, as `1e20f` is.
  private final boolean roughMarkers;

  private final double least;
  private final double most;
  private final double scale;
  private final double offset;

  CfUnpacking(NcVariable variable) {
    this.variable = variable;
    NcType type = variable.type();
    boolean unsigned =
        variable
            .attribute("_Unsigned")
            .filter(mark -> mark.type() == NcType.CHAR && mark.text().equalsIgnoreCase("true"))
            .isPresent();
    wrap = unsigned && !type.isFloating() ? Math.scalb(1.0, Byte.SIZE * type.size()) : 0;
    // The default fill value of a byte, or of a type that is read as unsigned, is a plausible
    // value.
    double[] fill = stored(NcVariable.FILL_VALUE);
    if (fill.length == 0 && type.size() > 1 && wrap == 0) {
      fill = new double[] {type.toDouble(type.defaultFillBits())};
    }
    missing =
        DoubleStream.concat(Arrays.stream(fill), Arrays.stream(stored("missing_value"))).toArray();
    roughMarkers =
        type == NcType.DOUBLE
            && Stream.of(NcVariable.FILL_VALUE, "missing_value")
                .flatMap(name -> variable.attribute(name).stream())
                .anyMatch(marker -> marker.type() == NcType.FLOAT);
    scale = first(numbers("scale_factor"), 1);
    offset = first(numbers("add_offset"), 0);
    double[] range = bounds("valid_range");
    least = range.length == 2 ? range[0] : first(bounds("valid_min"), Double.NEGATIVE_INFINITY);
    most = range.length == 2 ? range[1] : first(bounds("valid_max"), Double.POSITIVE_INFINITY);
  }

  void apply(double[] values) {
    for (int i = 0; i < values.length; i++) {
      double value = unwrap(values[i]);
      boolean absent = value < least || value > most;
      for (double marker : missing) {
        absent |= value == marker || (roughMarkers && (float) value == marker);
      }
      values[i] = absent ? Double.NaN : value * scale + offset;
    }
  }

  /// Many packed files give their bounds in unpacked units, which shows in the attribute's type.
  /// Those say nothing of the stored numbers.
  private double[] bounds(String name) {
    boolean packed = scale != 1 || offset != 0;
    boolean unpackedUnits =
        packed
            && !variable.type().isFloating()
            && variable.attribute(name).filter(found -> found.type().isFloating()).isPresent();
    return unpackedUnits ? new double[0] : stored(name);
  }

  /// An attribute's numbers as the variable would hold them.
  private double[] stored(String name) {
    boolean single = variable.type() == NcType.FLOAT;
    return Arrays.stream(numbers(name))
        .map(value -> single ? (float) value : unwrap(value))
        .toArray();
  }

  private double[] numbers(String name) {
    return variable
        .attribute(name)
        .filter(found -> found.type() != NcType.CHAR)
        .map(NcAttribute::doubles)
        .orElse(new double[0]);
  }

  private double unwrap(double value) {
    return value < 0 ? value + wrap : value;
  }

  private static double first(double[] values, double otherwise) {
    return values.length == 0 ? otherwise : values[0];
  }
}
