package dev.weft.netcdf.select;

import dev.weft.datatype.layout.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A start, a count and a stride in each dimension. A missing count or stride is 1.
public final class Box extends Selector {
  private final long[] start;
  private final long @Nullable [] count;
  private final long @Nullable [] stride;

  /// Keeps the arrays.
  public Box(long[] start, long @Nullable [] count, long @Nullable [] stride) {
    this.start = start;
    this.count = count;
    this.stride = stride;
  }

  public Box withCount(long[] count) {
    return new Box(start, count, stride);
  }

  public Box withStride(long[] stride) {
    return new Box(start, count, stride);
  }

  @Override
  Layout layout(Shape shape, long records) {
    int rank = start.length;
    // As in C, a scalar may be treated as one element along one dimension.
    boolean scalar = shape.steps.length == 0 && rank == 1;
    if ((rank != shape.steps.length && !scalar)
        || (count != null && count.length != rank)
        || (stride != null && stride.length != rank)) {
      throw new IllegalArgumentException(
          "it has %d dimensions, but the selection is %s".formatted(shape.steps.length, this));
    }
    Layout layout = Layout.run(0, shape.width);
    long offset = 0;
    for (int d = rank - 1; d >= 0; d--) {
      long many = count == null ? 1 : count[d];
      long apart = stride == null ? 1 : stride[d];
      long step = scalar ? shape.width : shape.steps[d];
      check(shape, d, many, apart, scalar ? 1 : shape.length(d));
      layout = layout.repeat(many, many > 1 ? apart * step : 0);
      offset += start[d] * step;
    }
    return layout.shift(offset);
  }

  @Override
  boolean quickToPlan() {
    return true;
  }

  private void check(Shape shape, int d, long many, long apart, long length) {
    if (many < 0 || apart < 1) {
      throw new IllegalArgumentException(
          name(shape, d)
              + (many < 0
                  ? "count " + many + " is negative"
                  : "stride " + apart + " is less than 1"));
    }
    long room = length - start[d];
    if (start[d] < 0 || room < many || (apart > 1 && many > 1 && many - 1 > (room - 1) / apart)) {
      String limit =
          shape.record && d == 0 && length == shape.length(0)
              ? " exceeds what any file can hold"
              : " exceeds length " + length;
      String reach = "start %d + count %d".formatted(start[d], many);
      throw new IndexOutOfBoundsException(
          name(shape, d)
              + (start[d] < 0
                  ? "start " + start[d] + " is negative"
                  : reach + (apart > 1 ? " at stride " + apart : "") + limit));
    }
  }

  private static String name(Shape shape, int d) {
    return shape.steps.length == 0 ? "" : "dimension '" + shape.dimensions.get(d).name() + "': ";
  }

  @Override
  public String toString() {
    return "start "
        + Arrays.toString(start)
        + (count == null ? "" : ", count " + Arrays.toString(count))
        + (stride == null ? "" : ", stride " + Arrays.toString(stride));
  }
}
