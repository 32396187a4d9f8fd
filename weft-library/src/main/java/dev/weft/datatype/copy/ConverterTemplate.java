package dev.weft.datatype.copy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.weft.datatype.type.BasicType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;

/// The code of every [Converter]. Only the copies that [Specializer] makes of it are run.
final class ConverterTemplate extends Converter {
  private static final Variant VARIANT =
      Specializer.constants(MethodHandles.lookup(), Variant.class);
  private static final Class<? extends MemorySegment> SOURCE =
      Specializer.segmentClass(VARIANT.sourceKind());
  private static final Class<? extends MemorySegment> TARGET =
      Specializer.segmentClass(VARIANT.targetKind());
  private static final BasicType FROM = VARIANT.from();
  private static final BasicType TO = VARIANT.to();
  private static final int FROM_WIDTH = FROM.size();
  private static final int TO_WIDTH = TO.size();
  private static final ByteOrder SOURCE_ORDER =
      VARIANT.encoding() ? ByteOrder.nativeOrder() : ByteOrder.BIG_ENDIAN;
  private static final ValueLayout.OfShort SOURCE_SHORT =
      JAVA_SHORT_UNALIGNED.withOrder(SOURCE_ORDER);
  private static final ValueLayout.OfInt SOURCE_INT = JAVA_INT_UNALIGNED.withOrder(SOURCE_ORDER);
  private static final ValueLayout.OfLong SOURCE_LONG = JAVA_LONG_UNALIGNED.withOrder(SOURCE_ORDER);
  private static final ByteOrder TARGET_ORDER =
      VARIANT.encoding() ? ByteOrder.BIG_ENDIAN : ByteOrder.nativeOrder();
  private static final ValueLayout.OfShort TARGET_SHORT =
      JAVA_SHORT_UNALIGNED.withOrder(TARGET_ORDER);
  private static final ValueLayout.OfInt TARGET_INT = JAVA_INT_UNALIGNED.withOrder(TARGET_ORDER);
  private static final ValueLayout.OfLong TARGET_LONG = JAVA_LONG_UNALIGNED.withOrder(TARGET_ORDER);
  private static final boolean FROM_FLOATING = Numbers.isFloating(FROM);
  private static final boolean TO_FLOATING = Numbers.isFloating(TO);
  private static final long FROM_MASK =
      Numbers.isUnsigned(FROM) ? -1L >>> (64 - 8 * FROM_WIDTH) : -1;
  private static final long LEAST = FROM == BasicType.ULONG ? 0 : Numbers.least(TO);
  private static final long GREATEST = Numbers.greatest(TO);
  private static final double GREATEST_DOUBLE = Numbers.greatestDouble(TO);

  @Override
  int convert(
      MemorySegment source, long from, MemorySegment target, long to, int count, long replacement) {
    MemorySegment in = SOURCE.cast(source);
    MemorySegment out = TARGET.cast(target);
    int outOfRange = 0;
    for (int i = 0; i < count; i++) {
      long a = from + (long) i * FROM_WIDTH;
      long bits =
          FROM_MASK
              & switch (FROM_WIDTH) {
                case 1 -> in.get(JAVA_BYTE, a);
                case 2 -> in.get(SOURCE_SHORT, a);
                case 4 -> in.get(SOURCE_INT, a);
                default -> in.get(SOURCE_LONG, a);
              };
      if (fits(bits)) {
        bits = converted(bits);
      } else {
        bits = replacement;
        outOfRange++;
      }
      long b = to + (long) i * TO_WIDTH;
      switch (TO_WIDTH) {
        case 1 -> out.set(JAVA_BYTE, b, (byte) bits);
        case 2 -> out.set(TARGET_SHORT, b, (short) bits);
        case 4 -> out.set(TARGET_INT, b, (int) bits);
        default -> out.set(TARGET_LONG, b, bits);
      }
    }
    return outOfRange;
  }

  private static boolean fits(long bits) {
    if (TO_FLOATING) {
      return FROM != BasicType.DOUBLE || !(Math.abs(floating(bits)) > Float.MAX_VALUE);
    }
    if (FROM_FLOATING) {
      return floating(bits) >= (double) LEAST && floating(bits) <= GREATEST_DOUBLE;
    }
    return bits >= LEAST && bits <= GREATEST;
  }

  private static long converted(long bits) {
    // Halving an unsigned long keeps its lowest bit, so that it rounds as the whole would.
    boolean huge = FROM == BasicType.ULONG && bits < 0;
    long half = (bits >>> 1) | (bits & 1);
    if (TO == BasicType.FLOAT) {
      return Float.floatToRawIntBits(
          FROM_FLOATING ? (float) floating(bits) : huge ? 2f * (float) half : (float) bits);
    }
    if (TO == BasicType.DOUBLE) {
      return Double.doubleToRawLongBits(
          FROM_FLOATING ? floating(bits) : huge ? 2d * (double) half : (double) bits);
    }
    if (!FROM_FLOATING) {
      return bits;
    }
    double value = floating(bits);
    return TO == BasicType.ULONG && value >= 0x1p63
        ? (long) (value - 0x1p63) | Long.MIN_VALUE
        : (long) value;
  }

  private static double floating(long bits) {
    return FROM == BasicType.FLOAT
        ? Float.intBitsToFloat((int) bits)
        : Double.longBitsToDouble(bits);
  }
}
