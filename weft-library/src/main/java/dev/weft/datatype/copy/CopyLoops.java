package dev.weft.datatype.copy;

import java.lang.foreign.MemorySegment;

/// The inner loops of a [Copier], for one [Variant]. [CopyTemplate] has their code.
interface CopyLoops {
  /// A step that means: this side's stride is an argument.
  int GIVEN = 0;

  /// A step that means: this side's offsets come from a list.
  int LISTED = -1;

  /// A step that means: this side's offsets come from a table.
  int TABLE = -2;

  /// A step that means: the target is the source.
  int IN_PLACE = -3;

  /// A cell that means: each run is one call of the JVM's own copy, which has vector code.
  int WHOLE = 0;

  /// What one copy of the template is for.
  ///
  /// @param swap the width of the numbers; 1 copies the bytes as they are
  /// @param cell the bytes that move at once: 1, 2, 4, any number from 8 to 64, or [#WHOLE]
  /// @param single whether each run is exactly one cell; in a table, nearly each
  /// @param sourceStep the source's stride in cells, or one of the constants above
  /// @param targetStep the same for the target
  record Variant(
      int sourceKind,
      int targetKind,
      int swap,
      int cell,
      boolean single,
      int sourceStep,
      int targetStep) {}

  /// `count` runs of `length` bytes. A listed side's offsets start at `list[first]`.
  void rows(
      MemorySegment source,
      long from,
      long fromStride,
      MemorySegment target,
      long to,
      long toStride,
      long length,
      int count,
      int[] list,
      int first);

  /// As [Copier#table], but stops at a run that does not suit the loop.
  ///
  /// @return the first run that was not moved
  int table(
      MemorySegment source,
      long from,
      MemorySegment target,
      long to,
      long[] offsets,
      long[] positions,
      int first,
      int end);
}
