package dev.weft.datatype.copy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/// The code of all [CopyLoops]. Only the copies that [Specializer] makes of it are run.
///
/// Each loop spells out its own accesses. A helper would be compiled first, on its own, and the
/// result is then too large for the JIT compiler to inline, which makes the loop five times slower.
///
/// The methods must also stay above 325 bytes of bytecode, the most that the compiler inlines. It
/// would otherwise compile them again inside each caller, which has been seen to take seconds.
///
/// A short run is covered by steps of one size, the last of which overlaps the one before. Such a
/// loop has no remainder, and gets no prologue from the compiler that would cost more than the run.
final class CopyTemplate implements CopyLoops {
  private static final Variant VARIANT =
      Specializer.constants(MethodHandles.lookup(), Variant.class);
  private static final Class<? extends MemorySegment> SOURCE =
      Specializer.segmentClass(VARIANT.sourceKind());
  private static final Class<? extends MemorySegment> TARGET =
      Specializer.segmentClass(VARIANT.targetKind());
  private static final int SWAP = VARIANT.swap();
  private static final int CELL = VARIANT.cell();
  private static final int WORDS = Math.ceilDiv(CELL, Long.BYTES);
  private static final boolean SINGLE = VARIANT.single();
  private static final int SOURCE_STEP = VARIANT.sourceStep();
  private static final int TARGET_STEP = VARIANT.targetStep();
  private static final boolean GATHERS = SOURCE_STEP == TABLE;

  private static final ValueLayout.OfShort SHORT = ValueLayout.JAVA_SHORT_UNALIGNED;
  private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED;
  private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED;
  private static final int LONG_COPY = 128;
  private static final long LOW_BYTES = 0x00FF00FF00FF00FFL;

  // The longs of a wide cell. Each handle checks the bounds of the whole cell, so the compiler
  // keeps one check for all of them.
  private static final VarHandle WORD_0 = word(0);
  private static final VarHandle WORD_1 = word(1);
  private static final VarHandle WORD_2 = word(2);
  private static final VarHandle WORD_3 = word(3);
  private static final VarHandle WORD_4 = word(4);
  private static final VarHandle WORD_5 = word(5);
  private static final VarHandle WORD_6 = word(6);
  private static final VarHandle WORD_7 = word(7);

  private static VarHandle word(int index) {
    int size = Math.max(CELL, Long.BYTES);
    int before = Math.min(index * Long.BYTES, size - Long.BYTES);
    MemoryLayout cell =
        MemoryLayout.structLayout(
            MemoryLayout.sequenceLayout(before, JAVA_BYTE),
            LONG,
            MemoryLayout.sequenceLayout(size - before - Long.BYTES, JAVA_BYTE));
    return cell.varHandle(MemoryLayout.PathElement.groupElement(1));
  }

  @Override
  public void rows(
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
    MemorySegment in = SOURCE.cast(source);
    MemorySegment out = TARGET_STEP == IN_PLACE ? in : TARGET.cast(target);
    long last = length - CELL;
    long rowFrom = from;
    long rowTo = to;
    for (int row = 0; row < count; row++) {
      for (long step = 0; ; step = step + CELL < last ? step + CELL : last) {
        // With a constant stride, the compiler checks that side's bounds once, before the loop.
        long a =
            switch (SOURCE_STEP) {
              case GIVEN -> rowFrom + step;
              case LISTED -> from + list[first + row];
              default -> from + row * ((long) SOURCE_STEP * CELL);
            };
        long b =
            switch (TARGET_STEP) {
              case GIVEN -> rowTo + step;
              case LISTED -> to + list[first + row];
              case IN_PLACE -> a;
              default -> to + row * ((long) TARGET_STEP * CELL);
            };
        switch (CELL) {
          case 1 -> out.set(JAVA_BYTE, b, in.get(JAVA_BYTE, a));
          case 2 -> out.set(SHORT, b, swapShort(in.get(SHORT, a)));
          case 4 -> out.set(INT, b, swapInt(in.get(INT, a)));
          case WHOLE -> MemorySegment.copy(in, a, out, b, length);
          default -> {
            WORD_0.set(out, b, swapLong((long) WORD_0.get(in, a)));
            if (WORDS > 1) {
              WORD_1.set(out, b, swapLong((long) WORD_1.get(in, a)));
            }
            if (WORDS > 2) {
              WORD_2.set(out, b, swapLong((long) WORD_2.get(in, a)));
            }
            if (WORDS > 3) {
              WORD_3.set(out, b, swapLong((long) WORD_3.get(in, a)));
            }
            if (WORDS > 4) {
              WORD_4.set(out, b, swapLong((long) WORD_4.get(in, a)));
            }
            if (WORDS > 5) {
              WORD_5.set(out, b, swapLong((long) WORD_5.get(in, a)));
            }
            if (WORDS > 6) {
              WORD_6.set(out, b, swapLong((long) WORD_6.get(in, a)));
            }
            if (WORDS > 7) {
              WORD_7.set(out, b, swapLong((long) WORD_7.get(in, a)));
            }
          }
        }
        if (SINGLE || step == last) {
          break;
        }
      }
      rowFrom += SOURCE_STEP == GIVEN ? fromStride : 0;
      rowTo += TARGET_STEP == GIVEN ? toStride : 0;
    }
  }

  @Override
  public int table(
      MemorySegment source,
      long from,
      MemorySegment target,
      long to,
      long[] offsets,
      long[] positions,
      int first,
      int end) {
    MemorySegment in = SOURCE.cast(source);
    MemorySegment out = TARGET.cast(target);
    for (int i = first; i < end; i++) {
      long length = positions[i + 1] - positions[i];
      long a = from + (GATHERS ? offsets[i] : positions[i]);
      long b = to + (GATHERS ? positions[i] : offsets[i]);
      if (length == CELL) {
        switch (CELL) {
          case 1 -> out.set(JAVA_BYTE, b, in.get(JAVA_BYTE, a));
          case 2 -> out.set(SHORT, b, swapShort(in.get(SHORT, a)));
          case 4 -> out.set(INT, b, swapInt(in.get(INT, a)));
          default -> out.set(LONG, b, swapLong(in.get(LONG, a)));
        }
      } else if (SINGLE
          || length < Long.BYTES
          || length >= (SWAP == 1 ? LONG_COPY : Copier.LONG_RUN)) {
        return i;
      } else {
        // Steps past the end repeat the last one, which is cheaper than a mispredicted branch.
        int last = (int) length - Long.BYTES;
        int step = 0;
        do {
          int one = Math.min(step, last);
          int two = Math.min(step + 8, last);
          int three = Math.min(step + 16, last);
          step = Math.min(step + 24, last);
          out.set(LONG, b + one, swapLong(in.get(LONG, a + one)));
          out.set(LONG, b + two, swapLong(in.get(LONG, a + two)));
          out.set(LONG, b + three, swapLong(in.get(LONG, a + three)));
          out.set(LONG, b + step, swapLong(in.get(LONG, a + step)));
          step += 8;
        } while (step < length);
      }
    }
    return end;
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
