package dev.weft.comm.collective;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.weft.comm.Op.Combiner;
import dev.weft.datatype.type.BasicType;
import java.lang.foreign.MemorySegment;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/// Loops that combine packed elements. Sums, which most reductions are, have a loop for each type,
/// which the compiler can vectorise; the rest widen each element to `long` or `double`.
public final class Kernels {
  private Kernels() {}

  /// A number inside a pair.
  record Field(int offset, int bytes, boolean real) {
    /// Orders two pairs by this field. `nan` is the result where only the first is not a number.
    int compare(MemorySegment one, MemorySegment other, long pair, int nan) {
      long at = pair + offset;
      if (!real) {
        return Integer.signum(Long.compare(integer(one, at, bytes), integer(other, at, bytes)));
      }
      double a = Kernels.real(one, at, bytes);
      double b = Kernels.real(other, at, bytes);
      return a < b
          ? -1
          : a > b ? 1 : nan * Integer.signum(Boolean.compare(Double.isNaN(a), Double.isNaN(b)));
    }
  }

  public static Combiner integers(int bytes, LongBinaryOperator operator) {
    return (in, inOut, count) -> {
      for (long at = 0; at < count * bytes; at += bytes) {
        long value = operator.applyAsLong(integer(in, at, bytes), integer(inOut, at, bytes));
        switch (bytes) {
          case Byte.BYTES -> inOut.set(JAVA_BYTE, at, (byte) value);
          case Short.BYTES -> inOut.set(JAVA_SHORT_UNALIGNED, at, (short) value);
          case Integer.BYTES -> inOut.set(JAVA_INT_UNALIGNED, at, (int) value);
          default -> inOut.set(JAVA_LONG_UNALIGNED, at, value);
        }
      }
    };
  }

  public static Combiner reals(int bytes, DoubleBinaryOperator operator) {
    return (in, inOut, count) -> {
      for (long at = 0; at < count * bytes; at += bytes) {
        setReal(
            inOut, at, bytes, operator.applyAsDouble(real(in, at, bytes), real(inOut, at, bytes)));
      }
    };
  }

  static @Nullable Combiner sum(BasicType type) {
    return switch (type) {
      case INT, UINT -> Kernels::sumInts;
      case LONG, ULONG -> Kernels::sumLongs;
      case FLOAT -> Kernels::sumFloats;
      case DOUBLE -> Kernels::sumDoubles;
      case FLOAT_COMPLEX -> (in, inOut, count) -> sumFloats(in, inOut, 2 * count);
      case DOUBLE_COMPLEX -> (in, inOut, count) -> sumDoubles(in, inOut, 2 * count);
      default -> null;
    };
  }

  static Combiner complexProduct(int partBytes) {
    return (in, inOut, count) -> {
      for (long at = 0; at < 2 * count * partBytes; at += 2L * partBytes) {
        double a = real(in, at, partBytes);
        double b = real(in, at + partBytes, partBytes);
        double c = real(inOut, at, partBytes);
        double d = real(inOut, at + partBytes, partBytes);
        setReal(inOut, at, partBytes, a * c - b * d);
        setReal(inOut, at + partBytes, partBytes, a * d + b * c);
      }
    };
  }

  /// Keeps the pair with the extreme value, and of equal ones that with the least index. NaN wins,
  /// as it does for the plain minimum and maximum.
  static Combiner locate(Field value, Field index, boolean greatest) {
    int pairBytes = value.bytes + index.bytes;
    int better = greatest ? 1 : -1;
    return (in, inOut, count) -> {
      for (long at = 0; at < count * pairBytes; at += pairBytes) {
        int order = value.compare(in, inOut, at, better);
        if (order == better || (order == 0 && index.compare(in, inOut, at, 1) < 0)) {
          MemorySegment.copy(in, at, inOut, at, pairBytes);
        }
      }
    };
  }

  private static void sumInts(MemorySegment in, MemorySegment inOut, long count) {
    var type = JAVA_INT_UNALIGNED;
    for (int i = 0, n = (int) count; i < n; i++) {
      inOut.setAtIndex(type, i, in.getAtIndex(type, i) + inOut.getAtIndex(type, i));
    }
  }

  private static void sumLongs(MemorySegment in, MemorySegment inOut, long count) {
    var type = JAVA_LONG_UNALIGNED;
    for (int i = 0, n = (int) count; i < n; i++) {
      inOut.setAtIndex(type, i, in.getAtIndex(type, i) + inOut.getAtIndex(type, i));
    }
  }

  private static void sumFloats(MemorySegment in, MemorySegment inOut, long count) {
    var type = JAVA_FLOAT_UNALIGNED;
    for (int i = 0, n = (int) count; i < n; i++) {
      inOut.setAtIndex(type, i, in.getAtIndex(type, i) + inOut.getAtIndex(type, i));
    }
  }

  private static void sumDoubles(MemorySegment in, MemorySegment inOut, long count) {
    var type = JAVA_DOUBLE_UNALIGNED;
    for (int i = 0, n = (int) count; i < n; i++) {
      inOut.setAtIndex(type, i, in.getAtIndex(type, i) + inOut.getAtIndex(type, i));
    }
  }

  private static long integer(MemorySegment memory, long at, int bytes) {
    return switch (bytes) {
      case Byte.BYTES -> memory.get(JAVA_BYTE, at);
      case Short.BYTES -> memory.get(JAVA_SHORT_UNALIGNED, at);
      case Integer.BYTES -> memory.get(JAVA_INT_UNALIGNED, at);
      default -> memory.get(JAVA_LONG_UNALIGNED, at);
    };
  }

  private static double real(MemorySegment memory, long at, int bytes) {
    return bytes == Float.BYTES
        ? memory.get(JAVA_FLOAT_UNALIGNED, at)
        : memory.get(JAVA_DOUBLE_UNALIGNED, at);
  }

  private static void setReal(MemorySegment memory, long at, int bytes, double value) {
    if (bytes == Float.BYTES) {
      memory.set(JAVA_FLOAT_UNALIGNED, at, (float) value);
    } else {
      memory.set(JAVA_DOUBLE_UNALIGNED, at, value);
    }
  }
}
