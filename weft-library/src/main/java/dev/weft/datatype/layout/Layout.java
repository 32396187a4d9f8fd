package dev.weft.datatype.layout;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// An ordered list of byte runs, held as a small immutable tree.
///
/// A *position* counts data bytes in order; an *offset* says where a byte lies. Every node keeps
/// its content relative to its first byte, the *origin*, so shifting is free and two layouts that
/// differ only by a shift are equal once shifted to the same place.
public abstract sealed class Layout permits Run, Repeat, Table, Concat {
  @SuppressWarnings("ClassInitializationDeadlock") // No Run is made but through this class.
  public static final Layout EMPTY = new Run(0, 0);

  final long origin;
  private final long size;
  private final long low;
  private final long high;
  private final long runCount;
  private final int grain;
  private final boolean ascending;
  final int shapeHash;

  /// `below` and `above` are the bounds relative to `origin`.
  Layout(
      long origin,
      long size,
      long below,
      long above,
      long runCount,
      int grain,
      boolean ascending,
      int shapeHash) {
    Checked.subtract(above, below);
    this.origin = origin;
    this.size = size;
    this.low = Checked.add(origin, below);
    this.high = Checked.add(origin, above);
    this.runCount = runCount;
    this.grain = grain;
    this.ascending = ascending;
    this.shapeHash = shapeHash;
  }

  /// The measures of `shape`, moved to `origin`.
  Layout(long origin, Layout shape) {
    this(
        origin,
        shape.size,
        shape.low - shape.origin,
        shape.high - shape.origin,
        shape.runCount,
        shape.grain,
        shape.ascending,
        shape.shapeHash);
  }

  public static Layout run(long offset, long length) {
    return Checked.notNegative("run length", length) == 0 ? EMPTY : new Run(offset, length);
  }

  /// The first `count` runs, in the given order. The arrays are not kept.
  public static Layout runs(long[] offsets, long[] lengths, int count) {
    var builder = new LayoutBuilder(count);
    for (int i = 0; i < count; i++) {
      builder.add(offsets[i], lengths[i]);
    }
    return builder.build();
  }

  public static Layout concat(List<Layout> parts) {
    if (parts.size() == 1) {
      return parts.getFirst();
    }
    var builder = new LayoutBuilder(0);
    for (Layout part : parts) {
      builder.add(part);
    }
    return builder.build();
  }

  /// `count` copies, each `stride` bytes after the one before. Any stride is allowed.
  public final Layout repeat(long count, long stride) {
    if (Checked.notNegative("count", count) == 1) {
      return this;
    }
    if (count == 0 || size == 0) {
      return EMPTY;
    }
    if (this instanceof Run && stride == size) {
      return new Run(origin, Checked.multiply(size, count));
    }
    if (this instanceof Repeat inner && inner.continuesAt(stride)) {
      return new Repeat(origin, inner.item, Checked.multiply(inner.count, count), inner.stride);
    }
    return new Repeat(origin, origin == 0 ? this : at(0), count, stride);
  }

  public final Layout shift(long bytes) {
    return bytes == 0 || size == 0 ? this : at(Checked.add(origin, bytes));
  }

  /// The number of data bytes.
  public final long size() {
    return size;
  }

  /// The lowest offset; 0 if empty.
  public final long low() {
    return low;
  }

  /// One past the highest offset; 0 if empty.
  public final long high() {
    return high;
  }

  /// An upper bound on the number of runs.
  public final long runCount() {
    return runCount;
  }

  /// The data bytes of a run, on average. The layout must not be empty.
  public final long averageRun() {
    return size / runCount;
  }

  /// The largest of 1, 2, 4 and 8 that divides the length of every run.
  public final int grain() {
    return grain;
  }

  /// Whether this is one run, or empty.
  public final boolean contiguous() {
    return this instanceof Run;
  }

  /// Whether every byte lies after the one before it.
  public final boolean ascending() {
    return ascending;
  }

  /// The transposition that this layout makes, if it makes one.
  public final @Nullable Lanes lanes() {
    return this instanceof Repeat repeat ? repeat.lanes : null;
  }

  /// The distance between runs, if this is one run repeated in ascending order; else 0.
  public final long evenStride() {
    return this instanceof Repeat repeat && repeat.item instanceof Run && ascending()
        ? repeat.stride
        : 0;
  }

  /// Whether this is one run or nested repeats of one, with every run starting and ending at a
  /// multiple of `width`, which is a power of two.
  public final boolean regularIn(int width) {
    long bits = origin;
    Layout level = this;
    for (; level instanceof Repeat repeat; level = repeat.item) {
      bits |= repeat.stride;
    }
    return level instanceof Run && ((bits | level.size) & (width - 1)) == 0;
  }

  /// Where the data byte at `position` lies.
  public final long offsetAt(long position) {
    return origin + locate(Objects.checkIndex(position, size));
  }

  /// How many data bytes from `position` on are known to be adjacent; at least 1.
  public final long adjacentFrom(long position) {
    return restOfRun(Objects.checkIndex(position, size));
  }

  /// How many data bytes lie below `offset`. The layout must be ascending.
  public final long positionAt(long offset) {
    if (!ascending) {
      throw new IllegalStateException("cannot seek by offset in a layout that does not ascend");
    }
    if (offset <= low) {
      return 0;
    }
    return offset >= high ? size : countBelow(offset - origin);
  }

  /// Gives `sink` the runs of positions `from` (inclusive) to `to`, in order, moved by `base`.
  public final void walk(long base, long from, long to, RunSink sink) {
    Objects.checkFromToIndex(from, to, size);
    if (from < to) {
      emit(base + origin, from, to, sink);
    }
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Layout that && origin == that.origin && sameShape(that);
  }

  /// Whether the two are equal but for a shift.
  @SuppressWarnings("ReferenceEquality") // It only saves comparing the content.
  public final boolean sameShape(Layout other) {
    return this == other
        || (shapeHash == other.shapeHash && size == other.size && sameContent(other));
  }

  @Override
  public final int hashCode() {
    return mix(shapeHash, origin);
  }

  @Override
  public final String toString() {
    return "%s[%d bytes in %d runs within %d..%d]"
        .formatted(getClass().getSimpleName(), size, runCount, low, high);
  }

  /// The same shape with its first byte at `newOrigin`.
  abstract Layout at(long newOrigin);

  /// The offset of a valid position, from the origin.
  abstract long locate(long position);

  /// The bytes from a valid position to the end of its run.
  abstract long restOfRun(long position);

  /// The data bytes below an offset from the origin that lies strictly inside the bounds.
  abstract long countBelow(long offset);

  /// Walks a valid range that is not empty, with the layout's first byte at `start`.
  abstract void emit(long start, long from, long to, RunSink sink);

  abstract boolean sameContent(Layout other);

  static int mix(int hash, long value) {
    return Long.hashCode((hash + value) * 0x9E3779B97F4A7C15L + hash);
  }

  static int grainOf(long lengthBits) {
    return (int) Long.lowestOneBit(lengthBits | Long.BYTES);
  }

  /// The index of the last of the first `count` ascending values that is at most `key`.
  static int floorIndex(long[] values, int count, long key) {
    int index = Arrays.binarySearch(values, 0, count, key);
    return index >= 0 ? index : -index - 2;
  }
}
