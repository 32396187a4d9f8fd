package dev.weft.datatype.copy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/// Reads and writes integers of 1, 2, 4 or 8 bytes.
final class Words {
  private Words() {}

  static long get(MemorySegment memory, long offset, int width, boolean swap) {
    long bits =
        switch (width) {
          case 1 -> memory.get(JAVA_BYTE, offset);
          case 2 -> memory.get(JAVA_SHORT_UNALIGNED, offset);
          case 4 -> memory.get(JAVA_INT_UNALIGNED, offset);
          default -> memory.get(JAVA_LONG_UNALIGNED, offset);
        };
    return swap ? Long.reverseBytes(bits) >> (64 - 8 * width) : bits;
  }

  static void set(MemorySegment memory, long offset, int width, boolean swap, long value) {
    long bits = swap ? Long.reverseBytes(value) >> (64 - 8 * width) : value;
    switch (width) {
      case 1 -> memory.set(JAVA_BYTE, offset, (byte) bits);
      case 2 -> memory.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
      case 4 -> memory.set(JAVA_INT_UNALIGNED, offset, (int) bits);
      default -> memory.set(JAVA_LONG_UNALIGNED, offset, bits);
    }
  }
}
