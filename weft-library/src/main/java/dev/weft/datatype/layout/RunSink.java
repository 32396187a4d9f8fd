package dev.weft.datatype.layout;

/// Receives the runs of a [Layout] in order. Only [#strided] need be written: the other forms are
/// chances to handle many runs at once. No call is for zero bytes.
public interface RunSink {
  /// `count` runs of `length` bytes, each `stride` after the one before.
  void strided(long offset, long length, long count, long stride);

  /// For each `i` from `first` up to `end`, a run of `positions[i + 1] - positions[i]` bytes at
  /// `base + offsets[i]`. The arrays belong to the layout and must not be changed.
  default void table(long base, long[] offsets, long[] positions, int first, int end) {
    for (int i = first; i < end; i++) {
      long length = positions[i + 1] - positions[i];
      strided(base + offsets[i], length, 1, length);
    }
  }

  /// As [#table], for a table that can also be seen as `cells`.
  default void shortRuns(
      long base, long[] offsets, long[] positions, int first, int end, Cells cells) {
    table(base, offsets, positions, first, end);
  }

  /// `count` whole copies of `item`, which has several runs, the first moved by `base`.
  default void repeated(long base, Layout item, long count, long stride) {
    for (long i = 0; i < count; i++) {
      item.walk(base + i * stride, 0, item.size(), this);
    }
  }
}
