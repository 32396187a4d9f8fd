package dev.weft.datatype.copy;

import static dev.weft.datatype.copy.CopyLoops.GIVEN;
import static dev.weft.datatype.copy.CopyLoops.IN_PLACE;
import static dev.weft.datatype.copy.CopyLoops.LISTED;
import static dev.weft.datatype.copy.CopyLoops.TABLE;
import static dev.weft.datatype.copy.CopyLoops.WHOLE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.weft.datatype.copy.CopyLoops.Variant;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/// Copies runs between two kinds of segment, and can reverse the bytes of each number on the way.
///
/// Lengths must be multiples of the numbers' width. This class picks the [Kernel] for a shape, cuts
/// the work into calls of a bounded size, and stands in for kernels that are not ready.
final class Copier {
  /// The length from which a run is best swapped with vector code, and not in cells.
  static final int LONG_RUN = 1024;

  private static final int LARGEST_CELL = 64;

  /// The cell for longer runs. A larger one gains little, and takes twice as long to compile.
  private static final int LARGEST_REPEATED_CELL = 32;

  private static final int CACHE_LINE = 64;
  private static final int SWAPS = 4;

  /// Strides of up to this many cells are compiled in, for at least [#FEWEST_STEPPED] runs.
  private static final int LARGEST_STEP = 4;

  private static final int FEWEST_STEPPED = 64;

  /// For fewer runs than this, no kernel is made to fit their length.
  private static final int FEWEST_FITTED = 4;

  private static final int STEPS = LARGEST_STEP - IN_PLACE + 1;
  private static final int RUNS_PER_CALL = 8192;
  private static final int PLAIN_RUNS_PER_CALL = 64;

  /// The bytes of a long run that are copied and then swapped while they are in the cache.
  private static final int BLOCK = 16 << 10;

  private static final int PLAIN_BLOCK = 64 << 10;

  private static final int[] NO_LIST = {};

  // Threads fill this and `kernels` without a lock. At worst one makes a spare.
  private static final @Nullable Copier[] MADE =
      new Copier[Specializer.KINDS * Specializer.KINDS * SWAPS];

  private final int sourceKind;
  private final int targetKind;
  private final int swap;
  private final ValueLayout number;
  private final ValueLayout swapped;

  /// By cell, and then by the rest of the variant.
  private final @Nullable Kernel[] @Nullable [] kernels = new Kernel[LARGEST_CELL + 1][];

  private final Kernel longRuns;
  private final Kernel touches;

  Copier(int sourceKind, int targetKind, int swap) {
    this.sourceKind = sourceKind;
    this.targetKind = targetKind;
    this.swap = swap;
    ValueLayout layout =
        switch (swap) {
          case 1 -> JAVA_BYTE;
          case 2 -> JAVA_SHORT_UNALIGNED;
          case 4 -> JAVA_INT_UNALIGNED;
          default -> JAVA_LONG_UNALIGNED;
        };
    number = layout.withOrder(ByteOrder.LITTLE_ENDIAN);
    swapped = layout.withOrder(ByteOrder.BIG_ENDIAN);
    // The compiler makes no vector code for two pointers that might overlap.
    longRuns = kernel(swap, true, 1, sourceKind == targetKind ? IN_PLACE : 1);
    touches = new Kernel(new Variant(sourceKind, targetKind, 1, 1, true, CACHE_LINE, GIVEN));
  }

  /// `swap` is the width of the numbers, or 1 to copy the bytes as they are.
  static Copier of(Region source, Region target, int swap) {
    int index =
        (source.kind * Specializer.KINDS + target.kind) * SWAPS
            + Integer.numberOfTrailingZeros(swap);
    Copier copier = MADE[index];
    if (copier == null) {
      copier = new Copier(source.kind, target.kind, swap);
      MADE[index] = copier;
    }
    return copier;
  }

  /// A run that is all there is to move. No kernel would beat the JDK, unless it swaps a long one.
  static void single(Region source, long from, Region target, long to, long length, int swap) {
    if (swap == 1) {
      MemorySegment.copy(source.memory, from, target.memory, to, length);
    } else if (length < LONG_RUN) {
      of(source, target, swap).plain(source.memory, from, target.memory, to, length);
    } else {
      of(source, target, swap).swapRun(source.memory, from, target.memory, to, length);
    }
  }

  void run(MemorySegment source, long from, MemorySegment target, long to, long length) {
    rows(source, from, 0, target, to, 0, length, 1);
  }

  /// Reverses the bytes of each number in `count` runs, `stride` apart.
  void swapInPlace(MemorySegment memory, long offset, long length, long count, long stride) {
    if (length < count * swap) {
      for (long at = offset; at < offset + length; at += swap) {
        swapEach(memory, at, count, stride);
      }
      return;
    }
    for (long i = 0, at = offset; i < count; i++, at += stride) {
      if (length >= LONG_RUN) {
        swapRun(memory, at, memory, at, length);
      } else {
        swapEach(memory, at, length / swap, swap);
      }
    }
  }

  private void swapEach(MemorySegment memory, long offset, long count, long stride) {
    Kernel kernel = kernel(swap, true, GIVEN, IN_PLACE);
    drive(kernel, memory, offset, stride, memory, offset, stride, swap, count, NO_LIST, 0);
  }

  /// One long run, with vector code. It may have the same place on both sides.
  private void swapRun(
      MemorySegment source, long from, MemorySegment target, long to, long length) {
    int shift = Integer.numberOfTrailingZeros(swap);
    for (long done = 0, bytes; done < length; done += bytes) {
      long a = from + done;
      long b = to + done;
      boolean ready = longRuns.ready();
      bytes = Math.min(length - done, ready ? BLOCK : PLAIN_BLOCK);
      int count = ready ? (int) bytes >> shift : longRuns.trialRuns(bytes >> shift, 1);
      if (count == 0) {
        plain(source, a, target, b, bytes);
        longRuns.bypassed(1, bytes);
        continue;
      }
      bytes = (long) count << shift;
      if (sourceKind == targetKind && (from != to || !source.equals(target))) {
        MemorySegment.copy(source, a, target, b, bytes);
      }
      MemorySegment in = sourceKind == targetKind ? target : source;
      long at = sourceKind == targetKind ? b : a;
      if (ready) {
        longRuns.loops().rows(in, at, swap, target, b, swap, swap, count, NO_LIST, 0);
      } else {
        // Another thread may have put the trial off meanwhile, and then fewer are moved.
        bytes =
            (long) warmUp(longRuns, in, at, swap, target, b, swap, swap, count, NO_LIST, 0)
                << shift;
        longRuns.rest();
      }
    }
  }

  /// `count` runs of `length` bytes, with a stride on each side.
  void rows(
      MemorySegment source,
      long from,
      long fromStride,
      MemorySegment target,
      long to,
      long toStride,
      long length,
      long count) {
    if (swap > 1 && length >= LONG_RUN) {
      for (long i = 0; i < count; i++) {
        swapRun(source, from + i * fromStride, target, to + i * toStride, length);
      }
      return;
    }
    Kernel kernel = kernelForRows(length, count, fromStride, toStride);
    drive(kernel, source, from, fromStride, target, to, toStride, length, count, NO_LIST, 0);
  }

  /// `count` cells of `width` bytes. They lie in a row on the flat side, which is the target if
  /// `gathering`, and on the other at the offsets from `list[first]` on.
  void cells(
      MemorySegment source,
      long from,
      MemorySegment target,
      long to,
      int width,
      int count,
      int[] list,
      int first,
      boolean gathering) {
    if (gathering) {
      drive(
          kernel(width, true, LISTED, 1),
          source,
          from,
          0,
          target,
          to,
          width,
          width,
          count,
          list,
          first);
    } else {
      drive(
          kernel(width, true, 1, LISTED),
          source,
          from,
          width,
          target,
          to,
          0,
          width,
          count,
          list,
          first);
    }
  }

  /// Brings a range of the source into the cache, by copying one byte of each line to `waste`.
  void touch(MemorySegment source, long from, int length, MemorySegment waste) {
    int lines = length / CACHE_LINE;
    if (touches.ready()) {
      touches.loops().rows(source, from, CACHE_LINE, waste, 0, 0, 1, lines, NO_LIST, 0);
      return;
    }
    touches.bypassed(0, length);
    if (touches.trialRuns(lines, 1) > 0) {
      warmUp(touches, source, from, CACHE_LINE, waste, 0, 0, 1, lines, NO_LIST, 0);
    }
  }

  /// Runs `first` up to `end` of a table. Run `i` has `positions[i + 1] - positions[i]` bytes, a
  /// multiple of `grain`. It lies at `positions[i]` on the flat side, which is the target if
  /// `gathering`, and at `offsets[i]` on the other.
  void table(
      MemorySegment source,
      long from,
      MemorySegment target,
      long to,
      long[] offsets,
      long[] positions,
      int first,
      int end,
      int grain,
      boolean gathering) {
    long runs = offsets.length;
    boolean single = positions[offsets.length] <= (runs + runs / 16) * grain;
    Kernel kernel = gathering ? kernel(grain, single, TABLE, 1) : kernel(grain, single, 1, TABLE);
    for (int i = first; i < end; i++) {
      boolean ready = kernel.ready();
      int count = ready ? Math.min(end - i, RUNS_PER_CALL) : kernel.trialRuns(end - i, 2);
      if (count > 0) {
        long start = ready ? 0 : System.nanoTime();
        int next = kernel.loops().table(source, from, target, to, offsets, positions, i, i + count);
        if (!ready) {
          kernel.tried(2L * (next - i), System.nanoTime() - start);
        }
        if ((i = next) == end) {
          return;
        }
      }
      long a = from + (gathering ? offsets[i] : positions[i]);
      long b = to + (gathering ? positions[i] : offsets[i]);
      long length = positions[i + 1] - positions[i];
      if (ready || length >= LONG_RUN) {
        run(source, a, target, b, length);
      } else {
        plain(source, a, target, b, length);
        kernel.bypassed(1, length);
      }
    }
  }

  /// Does what [CopyLoops#rows] does, for any count, and whether or not the kernel is ready.
  private void drive(
      Kernel kernel,
      MemorySegment source,
      long from,
      long fromStride,
      MemorySegment target,
      long to,
      long toStride,
      long length,
      long count,
      int[] list,
      int first) {
    for (long done = 0, runs; done < count; done += runs) {
      long a = from + done * fromStride;
      long b = to + done * toStride;
      runs = Math.min(count - done, RUNS_PER_CALL);
      if (kernel.ready()) {
        kernel
            .loops()
            .rows(
                source,
                a,
                fromStride,
                target,
                b,
                toStride,
                length,
                (int) runs,
                list,
                first + (int) done);
      } else {
        runs =
            warmUp(
                kernel,
                source,
                a,
                fromStride,
                target,
                b,
                toStride,
                length,
                (int) runs,
                list,
                first + (int) done);
      }
    }
  }

  /// Moves some of the runs, as a trial or with the plain copy, and returns how many.
  private int warmUp(
      Kernel kernel,
      MemorySegment source,
      long from,
      long fromStride,
      MemorySegment target,
      long to,
      long toStride,
      long length,
      int count,
      int[] list,
      int first) {
    Variant variant = kernel.variant;
    int turns =
        variant.cell() == WHOLE
            ? 1
            : Math.ceilDiv((int) length, Math.min(variant.cell(), 2 * Long.BYTES));
    int runs = kernel.trialRuns(count, turns);
    if (runs > 0) {
      long start = System.nanoTime();
      kernel
          .loops()
          .rows(source, from, fromStride, target, to, toStride, length, runs, list, first);
      kernel.tried((long) runs * turns, System.nanoTime() - start);
      return runs;
    }
    runs = Math.min(count, PLAIN_RUNS_PER_CALL);
    for (int i = 0; i < runs; i++) {
      long a = from + (variant.sourceStep() == LISTED ? list[first + i] : i * fromStride);
      long b = to + (variant.targetStep() == LISTED ? list[first + i] : i * toStride);
      plain(source, a, target, b, length);
    }
    kernel.bypassed(runs, runs * length);
    return runs;
  }

  private void plain(MemorySegment source, long from, MemorySegment target, long to, long length) {
    MemorySegment.copy(
        source, number, from, target, swapped, to, length >> Integer.numberOfTrailingZeros(swap));
  }

  private Kernel kernelForRows(long length, long count, long fromStride, long toStride) {
    if (swap == 1 && length > LARGEST_CELL) {
      return kernel(WHOLE, true, GIVEN, GIVEN);
    }
    int cell = (int) Math.min(length, LARGEST_CELL);
    boolean fits = cell == length && (cell >= Long.BYTES || Integer.bitCount(cell) == 1);
    if (!fits || count < FEWEST_FITTED) {
      return kernel(
          Integer.highestOneBit(Math.min(cell, LARGEST_REPEATED_CELL)), false, GIVEN, GIVEN);
    }
    return count < FEWEST_STEPPED
        ? kernel(cell, true, GIVEN, GIVEN)
        : kernel(cell, true, step(fromStride, cell), step(toStride, cell));
  }

  private static int step(long stride, int cell) {
    for (int step = 1; step <= LARGEST_STEP; step++) {
      if (stride == (long) step * cell) {
        return step;
      }
    }
    return GIVEN;
  }

  private Kernel kernel(int cell, boolean single, int sourceStep, int targetStep) {
    @Nullable Kernel[] ofCell = kernels[cell];
    if (ofCell == null) {
      ofCell = new Kernel[2 * STEPS * STEPS];
      kernels[cell] = ofCell;
    }
    int index = ((single ? STEPS : 0) + sourceStep - IN_PLACE) * STEPS + targetStep - IN_PLACE;
    Kernel kernel = ofCell[index];
    if (kernel == null) {
      kernel =
          new Kernel(
              new Variant(sourceKind, targetKind, swap, cell, single, sourceStep, targetStep));
      ofCell[index] = kernel;
    }
    return kernel;
  }
}
