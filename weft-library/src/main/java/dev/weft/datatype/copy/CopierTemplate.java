package dev.weft.datatype.copy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;

/// The code of every [Copier]. Only the copies that [Specializer] makes of it are run.
///
/// Each loop spells out its own accesses. A helper would be compiled first, on its own, and the
/// result is then too large for the JIT compiler to inline, which makes the loop five times slower.
///
/// A short run is covered by steps of one size, the last of which overlaps the one before. Such a
/// loop has no remainder, and gets no prologue from the compiler that would cost more than the run.
final class CopierTemplate extends Copier {
  private static final Variant VARIANT =
      Specializer.constants(MethodHandles.lookup(), Variant.class);
  private static final Class<? extends MemorySegment> SOURCE =
      Specializer.segmentClass(VARIANT.sourceKind());
  private static final Class<? extends MemorySegment> TARGET =
      Specializer.segmentClass(VARIANT.targetKind());
  private static final int SWAP = VARIANT.swap();
  private static final int CELL = VARIANT.cell();
  private static final int LONG_RUN = longRun(SWAP);

  private static final ValueLayout.OfShort SHORT = ValueLayout.JAVA_SHORT_UNALIGNED;
  private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED;
  private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED;
  private static final long LOW_BYTES = 0x00FF00FF00FF00FFL;

  CopierTemplate() {
    super(VARIANT);
  }

  @Override
  void bytes(MemorySegment source, long from, MemorySegment target, long to, long length) {
    MemorySegment.copy(SOURCE.cast(source), from, TARGET.cast(target), to, length);
  }

  @Override
  void numbers(MemorySegment source, long from, MemorySegment target, long to, int count) {
    MemorySegment in = SOURCE.cast(source);
    MemorySegment out = TARGET.cast(target);
    for (int i = 0; i < count; i++) {
      long at = (long) i * SWAP;
      switch (SWAP) {
        case 2 -> out.set(SHORT, to + at, Short.reverseBytes(in.get(SHORT, from + at)));
        case 4 -> out.set(INT, to + at, Integer.reverseBytes(in.get(INT, from + at)));
        default -> out.set(LONG, to + at, Long.reverseBytes(in.get(LONG, from + at)));
      }
    }
  }

  @Override
  void numbersInPlace(MemorySegment target, long to, int count) {
    MemorySegment memory = TARGET.cast(target);
    for (int i = 0; i < count; i++) {
      long at = to + (long) i * SWAP;
      switch (SWAP) {
        case 2 -> memory.set(SHORT, at, Short.reverseBytes(memory.get(SHORT, at)));
        case 4 -> memory.set(INT, at, Integer.reverseBytes(memory.get(INT, at)));
        default -> memory.set(LONG, at, Long.reverseBytes(memory.get(LONG, at)));
      }
    }
  }

  @Override
  void rows(
      MemorySegment source,
      long from,
      long fromStride,
      MemorySegment target,
      long to,
      long toStride,
      long length,
      int count) {
    MemorySegment in = SOURCE.cast(source);
    MemorySegment out = TARGET.cast(target);
    long last = length - CELL;
    long rowFrom = from;
    long rowTo = to;
    for (int row = 0; row < count; row++, rowFrom += fromStride, rowTo += toStride) {
      for (long step = 0; ; step = Math.min(step + CELL, last)) {
        long a = rowFrom + step;
        long b = rowTo + step;
        switch (CELL) {
          case 1 -> out.set(JAVA_BYTE, b, in.get(JAVA_BYTE, a));
          case 2 -> out.set(SHORT, b, swapShort(in.get(SHORT, a)));
          case 4 -> out.set(INT, b, swapInt(in.get(INT, a)));
          default -> out.set(LONG, b, swapLong(in.get(LONG, a)));
        }
        if (CELL >= 16) {
          out.set(LONG, b + 8, swapLong(in.get(LONG, a + 8)));
        }
        if (CELL == 32) {
          out.set(LONG, b + 16, swapLong(in.get(LONG, a + 16)));
          out.set(LONG, b + 24, swapLong(in.get(LONG, a + 24)));
        }
        if (step == last) {
          break;
        }
      }
    }
  }

  @Override
  void table(
      MemorySegment source,
      long from,
      long[] sources,
      MemorySegment target,
      long to,
      long[] targets,
      long[] positions,
      int first,
      int end) {
    MemorySegment in = SOURCE.cast(source);
    MemorySegment out = TARGET.cast(target);
    for (int i = first; i < end; i++) {
      long a = from + sources[i];
      long b = to + targets[i];
      long length = positions[i + 1] - positions[i];
      if (length == CELL) {
        switch (CELL) {
          case 1 -> out.set(JAVA_BYTE, b, in.get(JAVA_BYTE, a));
          case 2 -> out.set(SHORT, b, swapShort(in.get(SHORT, a)));
          case 4 -> out.set(INT, b, swapInt(in.get(INT, a)));
          default -> out.set(LONG, b, swapLong(in.get(LONG, a)));
        }
      } else if (length < Long.BYTES || length >= LONG_RUN) {
        run(source, a, target, b, length);
      } else {
        // Steps past the end repeat the last one, which is cheaper than a mispredicted branch.
        long last = length - Long.BYTES;
        long step = 0;
        do {
          long one = Math.min(step, last);
          long two = Math.min(step + 8, last);
          long three = Math.min(step + 16, last);
          step = Math.min(step + 24, last);
          out.set(LONG, b + one, swapLong(in.get(LONG, a + one)));
          out.set(LONG, b + two, swapLong(in.get(LONG, a + two)));
          out.set(LONG, b + three, swapLong(in.get(LONG, a + three)));
          out.set(LONG, b + step, swapLong(in.get(LONG, a + step)));
          step += 8;
        } while (step < length);
      }
    }
  }

  private static short swapShort(short bits) {
    return SWAP == 2 ? Short.reverseBytes(bits) : bits;
  }

  private static int swapInt(int bits) {
    return switch (SWAP) {
      case 1 -> bits;
      case 2 -> Integer.rotateLeft(Integer.reverseBytes(bits), 16);
      default -> Integer.reverseBytes(bits);
    };
  }

  private static long swapLong(long bits) {
    return switch (SWAP) {
      case 1 -> bits;
      case 2 -> ((bits & LOW_BYTES) << 8) | ((bits >>> 8) & LOW_BYTES);
      case 4 -> Long.rotateLeft(Long.reverseBytes(bits), 32);
      default -> Long.reverseBytes(bits);
    };
  }
}
