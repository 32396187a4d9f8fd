package dev.weft.datatype.copy;

import dev.weft.datatype.type.BasicType;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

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
  private static final boolean SWAP_SOURCE = Conversion.Swap.NEEDED && !VARIANT.encoding();
  private static final boolean SWAP_TARGET = Conversion.Swap.NEEDED && VARIANT.encoding();
  private static final boolean FROM_FLOATING = Numbers.isFloating(FROM);
  private static final boolean TO_FLOATING = Numbers.isFloating(TO);
  private static final long FROM_MASK =
      Numbers.isUnsigned(FROM) ? -1L >>> (64 - 8 * FROM_WIDTH) : -1;
  private static final long LEAST = FROM == BasicType.ULONG ? 0 : Numbers.least(TO);
  private static final long GREATEST = Numbers.greatest(TO);
  private static final double GREATEST_DOUBLE = Numbers.greatestDouble(TO);

  @Override
  int convert(
      MemorySegment anySource,
      long from,
      MemorySegment anyTarget,
      long to,
      int count,
      long replacement) {
    MemorySegment source = SOURCE.cast(anySource);
    MemorySegment target = TARGET.cast(anyTarget);
    int outOfRange = 0;
    for (int i = 0; i < count; i++) {
      long bits =
          Words.get(source, from + (long) i * FROM_WIDTH, FROM_WIDTH, SWAP_SOURCE) & FROM_MASK;
      if (fits(bits)) {
        bits = converted(bits);
      } else {
        bits = replacement;
        outOfRange++;
      }
      Words.set(target, to + (long) i * TO_WIDTH, TO_WIDTH, SWAP_TARGET, bits);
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
