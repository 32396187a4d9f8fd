package dev.weft.netcdf.select;

import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.LayoutBuilder;
import org.jspecify.annotations.Nullable;

/// Runs of elements, numbered in row-major order across all dimensions.
public final class FlatRuns extends Selector {
  private final long[] starts;
  private final long @Nullable [] lengths;

  /// Keeps the arrays. Without lengths, each run is one element.
  public FlatRuns(long[] starts, long @Nullable [] lengths) {
    this.starts = starts;
    this.lengths = lengths;
  }

  @Override
  Layout layout(Shape shape, long records) {
    if (lengths != null && lengths.length != starts.length) {
      throw new IllegalArgumentException(
          "the selection has %d starts but %d lengths".formatted(starts.length, lengths.length));
    }
    long total = shape.record ? shape.length(0) * shape.elements : shape.elements;
    var builder = new LayoutBuilder(starts.length);
    for (int run = 0; run < starts.length; run++) {
      long start = starts[run];
      long length = lengths == null ? 1 : lengths[run];
      if (start < 0 || length < 0 || length > total - start) {
        throw new IndexOutOfBoundsException(
            "item %d of the selection, %d elements from %d on, lies outside %s"
                .formatted(
                    run,
                    length,
                    start,
                    shape.record ? "any record" : "its " + total + " elements"));
      }
      if (start + length <= shape.elements) {
        builder.add(start * shape.width, length * shape.width);
      } else {
        addAcrossRecords(builder, shape, start, length);
      }
    }
    return builder.build();
  }

  private static void addAcrossRecords(
      LayoutBuilder builder, Shape shape, long start, long length) {
    long size = shape.recordSize();
    long record = start / shape.elements;
    long within = start % shape.elements;
    long head = Math.min(length, shape.elements - within);
    builder.add(record * size + within * shape.width, head * shape.width);
    if (head < length) {
      long whole = (length - head) / shape.elements;
      if (whole > 0) {
        builder.add(
            Layout.run((record + 1) * size, shape.elements * shape.width).repeat(whole, size));
      }
      builder.add((record + 1 + whole) * size, (length - head) % shape.elements * shape.width);
    }
  }

  @Override
  public String toString() {
    return starts.length + (lengths == null ? " indices" : " runs");
  }
}
