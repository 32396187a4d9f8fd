package dev.weft.datatype.copy;

import dev.weft.datatype.type.BasicType;
import java.lang.invoke.MethodHandles;

/// The code of every [Converter]. Only the copies that [Specializer] makes of it are run.
///
/// Each loop spells out its own stores. A helper is now and then not inlined, which makes the loop
/// four times slower.
final class ConverterTemplate extends Converter {
  private static final Variant VARIANT =
      Specializer.constants(MethodHandles.lookup(), Variant.class);
  private static final BasicType FROM = VARIANT.from();
  private static final BasicType TO = VARIANT.to();
  private static final int FROM_WIDTH = FROM.size();
  private static final int TO_WIDTH = TO.size();
  private static final boolean FROM_FLOATING = Numbers.isFloating(FROM);
  private static final boolean TO_FLOATING = Numbers.isFloating(TO);

  /// Vector loops take longer than plain ones to start and to end.
  private static final int LONG_ROW = 256;

  /// The compiler makes vector code for casts from `int`, but not from `long`.
  private static final boolean FITS_INT = FROM_WIDTH < Integer.BYTES || FROM == BasicType.INT;

  private static final long FROM_MASK =
      Numbers.isUnsigned(FROM) ? -1L >>> (64 - 8 * FROM_WIDTH) : -1;
  private static final long LEAST = FROM == BasicType.ULONG ? 0 : Numbers.least(TO);
  private static final long GREATEST = Numbers.greatest(TO);
  private static final boolean ALWAYS_FITS = FROM_WIDTH < TO_WIDTH && Numbers.least(FROM) >= LEAST;
  private static final double GREATEST_DOUBLE = Numbers.greatestDouble(TO);

  @Override
  int convert(
      Object source,
      int from,
      int fromStride,
      Object target,
      int to,
      int toStride,
      int length,
      int rows,
      long replacementBits) {
    int outOfRange = 0;
    for (int row = 0; row < rows; row++) {
      int a = from + row * fromStride;
      int b = to + row * toStride;
      if (!FROM_FLOATING) {
        outOfRange += fromIntegers(source, a, target, b, length, replacementBits);
      } else if (!TO_FLOATING) {
        outOfRange += toIntegers(source, a, target, b, length, replacementBits);
      } else if (TO == BasicType.DOUBLE) {
        widen((float[]) source, a, (double[]) target, b, length);
      } else if (length < LONG_ROW
          || !narrowIfSafe((double[]) source, a, (float[]) target, b, length)) {
        outOfRange += narrow((double[]) source, a, (float[]) target, b, length, replacementBits);
      }
    }
    return outOfRange;
  }

  private static void widen(float[] source, int from, double[] target, int to, int count) {
    for (int i = 0; i < count; i++) {
      target[to + i] = source[from + i];
    }
  }

  /// Returns false if a magnitude reaches 2^127. Written with no branch, to get vector code.
  private static boolean narrowIfSafe(
      double[] source, int from, float[] target, int to, int count) {
    for (int i = 0; i < count; i++) {
      target[to + i] = (float) source[from + i];
    }
    int huge = 0;
    for (int i = 0; i < count; i++) {
      // The sum swallows small values, whose product would be subnormal, and so slow.
      huge |= (int) ((Math.abs(target[to + i]) + 0x1p64f) * 0x1p-64f * 0x1p-63f);
    }
    return huge == 0;
  }

  private static int narrow(
      double[] source, int from, float[] target, int to, int count, long replacement) {
    int outOfRange = 0;
    for (int i = 0; i < count; i++) {
      double value = source[from + i];
      if (Math.abs(value) > Float.MAX_VALUE) {
        target[to + i] = Float.intBitsToFloat((int) replacement);
        outOfRange++;
      } else {
        target[to + i] = (float) value;
      }
    }
    return outOfRange;
  }

  private static int toIntegers(
      Object source, int from, Object target, int to, int count, long replacement) {
    int outOfRange = 0;
    for (int i = 0; i < count; i++) {
      double value =
          FROM == BasicType.FLOAT ? ((float[]) source)[from + i] : ((double[]) source)[from + i];
      long result = replacement;
      if (value >= (double) LEAST && value <= GREATEST_DOUBLE) {
        boolean huge = TO == BasicType.ULONG && value >= 0x1p63;
        result = huge ? (long) (value - 0x1p63) | Long.MIN_VALUE : (long) value;
      } else {
        outOfRange++;
      }
      switch (TO_WIDTH) {
        case 1 -> ((byte[]) target)[to + i] = (byte) result;
        case 2 -> ((short[]) target)[to + i] = (short) result;
        case 4 -> ((int[]) target)[to + i] = (int) result;
        default -> ((long[]) target)[to + i] = result;
      }
    }
    return outOfRange;
  }

  private static int fromIntegers(
      Object source, int from, Object target, int to, int count, long replacement) {
    int outOfRange = 0;
    for (int i = 0; i < count; i++) {
      long value =
          FROM_MASK
              & switch (FROM_WIDTH) {
                case 1 -> ((byte[]) source)[from + i];
                case 2 -> ((short[]) source)[from + i];
                case 4 -> ((int[]) source)[from + i];
                default -> ((long[]) source)[from + i];
              };
      // Halving an unsigned long keeps its lowest bit, so that it rounds as the whole would.
      boolean huge = FROM == BasicType.ULONG && value < 0;
      long half = (value >>> 1) | (value & 1);
      if (TO == BasicType.FLOAT) {
        ((float[]) target)[to + i] =
            FITS_INT ? (float) (int) value : huge ? 2f * (float) half : (float) value;
      } else if (TO == BasicType.DOUBLE) {
        ((double[]) target)[to + i] =
            FITS_INT ? (int) value : huge ? 2d * (double) half : (double) value;
      } else {
        long result = value;
        if (!ALWAYS_FITS && (value < LEAST || value > GREATEST)) {
          result = replacement;
          outOfRange++;
        }
        switch (TO_WIDTH) {
          case 1 -> ((byte[]) target)[to + i] = (byte) result;
          case 2 -> ((short[]) target)[to + i] = (short) result;
          case 4 -> ((int[]) target)[to + i] = (int) result;
          default -> ((long[]) target)[to + i] = result;
        }
      }
    }
    return outOfRange;
  }
}
