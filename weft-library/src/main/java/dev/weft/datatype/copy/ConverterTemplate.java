package dev.weft.datatype.copy;

import dev.weft.datatype.type.BasicType;
import java.lang.invoke.MethodHandles;

/// The code of every [Converter]. Only the copies that [Specializer] makes of it are run.
final class ConverterTemplate extends Converter {
  private static final Variant VARIANT =
      Specializer.constants(MethodHandles.lookup(), Variant.class);
  private static final BasicType FROM = VARIANT.from();
  private static final BasicType TO = VARIANT.to();
  private static final int FROM_WIDTH = FROM.size();
  private static final int TO_WIDTH = TO.size();
  private static final boolean FROM_FLOATING = Numbers.isFloating(FROM);
  private static final boolean TO_FLOATING = Numbers.isFloating(TO);
  private static final long FROM_MASK =
      Numbers.isUnsigned(FROM) ? -1L >>> (64 - 8 * FROM_WIDTH) : -1;
  private static final long LEAST = FROM == BasicType.ULONG ? 0 : Numbers.least(TO);
  private static final long GREATEST = Numbers.greatest(TO);
  private static final double GREATEST_DOUBLE = Numbers.greatestDouble(TO);

  @Override
  int convert(Object source, Object target, int count, long replacementBits) {
    if (!FROM_FLOATING) {
      return fromIntegers(source, target, count, replacementBits);
    }
    if (!TO_FLOATING) {
      return toIntegers(source, target, count, replacementBits);
    }
    if (TO == BasicType.DOUBLE) {
      widen((float[]) source, (double[]) target, count);
      return 0;
    }
    var doubles = (double[]) source;
    var floats = (float[]) target;
    narrow(doubles, floats, count);
    return anyHuge(floats, count)
        ? replaceHuge(doubles, floats, count, Float.intBitsToFloat((int) replacementBits))
        : 0;
  }

  private static void widen(float[] source, double[] target, int count) {
    for (int i = 0; i < count; i++) {
      target[i] = source[i];
    }
  }

  private static void narrow(double[] source, float[] target, int count) {
    for (int i = 0; i < count; i++) {
      target[i] = (float) source[i];
    }
  }

  /// Whether a magnitude reaches 2^127. Written with no branch, to get vector code.
  private static boolean anyHuge(float[] values, int count) {
    int huge = 0;
    for (int i = 0; i < count; i++) {
      // The sum swallows small values, whose product would be subnormal, and so slow.
      huge |= (int) ((Math.abs(values[i]) + 0x1p64f) * 0x1p-64f * 0x1p-63f);
    }
    return huge != 0;
  }

  private static int replaceHuge(double[] source, float[] target, int count, float replacement) {
    int outOfRange = 0;
    for (int i = 0; i < count; i++) {
      if (Math.abs(source[i]) > Float.MAX_VALUE) {
        target[i] = replacement;
        outOfRange++;
      }
    }
    return outOfRange;
  }

  private static int toIntegers(Object source, Object target, int count, long replacement) {
    int outOfRange = 0;
    for (int i = 0; i < count; i++) {
      double value = FROM == BasicType.FLOAT ? ((float[]) source)[i] : ((double[]) source)[i];
      if (value >= (double) LEAST && value <= GREATEST_DOUBLE) {
        boolean huge = TO == BasicType.ULONG && value >= 0x1p63;
        store(target, i, huge ? (long) (value - 0x1p63) | Long.MIN_VALUE : (long) value);
      } else {
        store(target, i, replacement);
        outOfRange++;
      }
    }
    return outOfRange;
  }

  private static int fromIntegers(Object source, Object target, int count, long replacement) {
    int outOfRange = 0;
    for (int i = 0; i < count; i++) {
      long value =
          FROM_MASK
              & switch (FROM_WIDTH) {
                case 1 -> ((byte[]) source)[i];
                case 2 -> ((short[]) source)[i];
                case 4 -> ((int[]) source)[i];
                default -> ((long[]) source)[i];
              };
      // Halving an unsigned long keeps its lowest bit, so that it rounds as the whole would.
      boolean huge = FROM == BasicType.ULONG && value < 0;
      long half = (value >>> 1) | (value & 1);
      if (TO == BasicType.FLOAT) {
        ((float[]) target)[i] = huge ? 2f * (float) half : (float) value;
      } else if (TO == BasicType.DOUBLE) {
        ((double[]) target)[i] = huge ? 2d * (double) half : (double) value;
      } else if (value >= LEAST && value <= GREATEST) {
        store(target, i, value);
      } else {
        store(target, i, replacement);
        outOfRange++;
      }
    }
    return outOfRange;
  }

  private static void store(Object target, int index, long value) {
    switch (TO_WIDTH) {
      case 1 -> ((byte[]) target)[index] = (byte) value;
      case 2 -> ((short[]) target)[index] = (short) value;
      case 4 -> ((int[]) target)[index] = (int) value;
      default -> ((long[]) target)[index] = value;
    }
  }
}
