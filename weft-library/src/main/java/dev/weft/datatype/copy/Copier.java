package dev.weft.datatype.copy;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReferenceArray;

/// Copies runs between two kinds of segment, and can reverse the bytes of each number on the way.
/// Lengths must be multiples of the numbers' width. [CopierTemplate] has the loops.
abstract class Copier {
  /// What one copy of the template is for.
  ///
  /// @param swap the width of the numbers; 1 copies the bytes as they are
  /// @param cell the bytes that the loops over short runs move in one step
  record Variant(int sourceKind, int targetKind, int swap, int cell) {}

  private static final int LARGEST_CELL = 32;
  private static final int SWAPS = 4;
  private static final int CELLS = 6;

  /// The most bytes that one call of a vector loop covers.
  private static final int BLOCK = 32 * 1024;

  private static final AtomicReferenceArray<Copier> MADE =
      new AtomicReferenceArray<>(Specializer.KINDS * Specializer.KINDS * SWAPS * CELLS);

  private final int sourceKind;
  private final int targetKind;
  private final int swap;

  Copier(Variant variant) {
    sourceKind = variant.sourceKind();
    targetKind = variant.targetKind();
    swap = variant.swap();
  }

  /// For [#rows] of `length` bytes, for a [#table] whose grain is `length`, and for any [#run].
  static Copier of(int sourceKind, int targetKind, int swap, long length) {
    int cell = Integer.highestOneBit((int) Math.min(length, LARGEST_CELL));
    int kinds = sourceKind * Specializer.KINDS + targetKind;
    int index =
        (kinds * SWAPS + Integer.numberOfTrailingZeros(swap)) * CELLS
            + Integer.numberOfTrailingZeros(cell);
    Copier known = MADE.get(index);
    return known != null
        ? known
        : Specializer.once(
            MADE, index, CopierTemplate.class, new Variant(sourceKind, targetKind, swap, cell));
  }

  /// The length from which a run is best moved by [#run], and not in small steps.
  static int longRun(int swap) {
    return swap == 1 ? 256 : 1024;
  }

  /// Reverses the bytes of each number in a run of at most 2 GiB.
  static void swapInPlace(Region region, long offset, int length, int width) {
    of(region.kind, region.kind, width, LARGEST_CELL)
        .numbersInPlace(region.memory, offset, length / width);
  }

  /// One run of any length above 0.
  final void run(MemorySegment source, long from, MemorySegment target, long to, long length) {
    Copier copier = of(sourceKind, targetKind, swap, length);
    if (length < longRun(swap)) {
      copier.rows(source, from, 0, target, to, 0, length, 1);
    } else if (swap == 1) {
      copier.bytes(source, from, target, to, length);
    } else {
      copier.swapLongRun(source, from, target, to, length);
    }
  }

  private void swapLongRun(
      MemorySegment source, long from, MemorySegment target, long to, long length) {
    for (long done = 0; done < length; done += BLOCK) {
      int block = (int) Math.min(BLOCK, length - done);
      if (sourceKind == targetKind) {
        // The compiler makes no vector code for two pointers that might overlap.
        bytes(source, from + done, target, to + done, block);
        numbersInPlace(target, to + done, block / swap);
      } else {
        numbers(source, from + done, target, to + done, block / swap);
      }
    }
  }

  /// `count` short runs of `length` bytes, with a stride on each side.
  abstract void rows(
      MemorySegment source,
      long from,
      long fromStride,
      MemorySegment target,
      long to,
      long toStride,
      long length,
      int count);

  /// Runs `first` up to `end` of a table. Run `i` starts at `from + sources[i]`, goes to `to +
  /// targets[i]`, and has `positions[i + 1] - positions[i]` bytes.
  abstract void table(
      MemorySegment source,
      long from,
      long[] sources,
      MemorySegment target,
      long to,
      long[] targets,
      long[] positions,
      int first,
      int end);

  abstract void bytes(MemorySegment source, long from, MemorySegment target, long to, long length);

  abstract void numbers(MemorySegment source, long from, MemorySegment target, long to, int count);

  abstract void numbersInPlace(MemorySegment target, long to, int count);
}
