package dev.weft.netcdf.select;

import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcVariable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// All that a selection needs to know of a variable. Variables of equal shapes share their plans.
public final class Shape {
  final List<NcDimension> dimensions;
  final int width;
  final boolean record;

  /// The elements of one record, or of a fixed variable.
  final long elements;

  /// The bytes from one index to the next, for each dimension.
  final long[] steps;

  private final long[] lengths;

  public Shape(NcVariable variable, long recordSize) {
    this(variable.dimensions(), variable.type().size(), recordSize);
  }

  private Shape(List<NcDimension> dimensions, int width, long recordSize) {
    this.dimensions = dimensions;
    this.width = width;
    record = !dimensions.isEmpty() && dimensions.getFirst().unlimited();
    steps = new long[dimensions.size()];
    lengths = new long[steps.length];
    long inner = 1;
    for (int d = steps.length - 1; d >= 0; d--) {
      boolean unlimited = record && d == 0;
      steps[d] = unlimited ? recordSize : inner * width;
      lengths[d] = unlimited ? Long.MAX_VALUE / 2 / recordSize : dimensions.get(d).length();
      inner *= unlimited ? 1 : lengths[d];
    }
    elements = inner;
  }

  /// The elements of one record, or of a fixed variable.
  public long elementsPerRecord() {
    return elements;
  }

  /// The length of a dimension; for the records, a limit that keeps offsets from overflowing.
  long length(int dimension) {
    return lengths[dimension];
  }

  long recordSize() {
    return record ? steps[0] : 0;
  }

  /// The shape of one record.
  Shape withoutRecords() {
    return new Shape(dimensions.subList(1, dimensions.size()), width, 0);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Shape that
            && width == that.width
            && record == that.record
            && Arrays.equals(steps, that.steps)
            && Arrays.equals(lengths, that.lengths));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(steps);
  }
}
