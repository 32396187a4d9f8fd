package dev.weft.cli.dump;

import dev.weft.cli.decimal.Decimals;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Writes numbers as C's `%d`, `%u` and `%g` do, without allocating.
///
/// Each method writes at `at` and returns where the number ends. Digits go eight at a time, so
/// bytes after that end are overwritten too, within [ValueFormat#ROOM].
final class Numerals {
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final long ZEROS = 0x3030_3030_3030_3030L; // "00000000"
  private static final long ZERO_POINT = 0x3030_3030_3030_2E30L; // "0.000000"
  private static final int EIGHT_DIGITS = 100_000_000;
  private static final long[] POWERS = new long[Decimals.MAX_DIGITS + 1];

  static {
    POWERS[0] = 1;
    for (int i = 1; i < POWERS.length; i++) {
      POWERS[i] = POWERS[i - 1] * 10;
    }
  }

  private Numerals() {}

  static int signed(byte[] out, int at, long value) {
    out[at] = '-';
    long sign = value >> 63;
    return unsigned(out, at - (int) sign, (value ^ sign) - sign);
  }

  static int unsigned(byte[] out, int at, long value) {
    if (value < 0 || value >= EIGHT_DIGITS) {
      return moreThanEight(out, at, value);
    }
    long digits = spread(value);
    int leadingZeros = Long.numberOfTrailingZeros(digits | (1L << 56)) >>> 3;
    put(out, at, digits >>> (8 * leadingZeros));
    return at + 8 - leadingZeros;
  }

  private static int moreThanEight(byte[] out, int at, long value) {
    long first = (value >>> 1) / (EIGHT_DIGITS / 2);
    int end = unsigned(out, at, first);
    put(out, end, spread(value - first * EIGHT_DIGITS));
    return end + 8;
  }

  /// Writes a finite `value` with up to `precision` significant digits and no trailing zeros.
  ///
  /// @param keepPoint whether a point stays when no digit follows it
  static int general(byte[] out, int at, double value, int precision, boolean keepPoint) {
    out[at] = '-';
    at += (int) (Double.doubleToRawLongBits(value) >>> 63);
    double size = Math.abs(value);
    if (precision > Decimals.MAX_DIGITS) {
      return Text.put(out, at, RealNotation.general(size, precision, keepPoint, false));
    }
    int exponent = 0;
    long digits = 0;
    if (size != 0) {
      exponent = Decimals.exponent(size);
      digits = Decimals.scale(size, precision - 1 - exponent);
      if (digits == POWERS[precision]) {
        digits = POWERS[precision - 1];
        exponent++;
      }
    }
    boolean scientific = exponent < -4 || exponent >= precision;
    int end = pointed(out, at, digits, precision, scientific ? 1 : exponent + 1, keepPoint);
    return scientific ? exponent(out, end, exponent) : end;
  }

  /// Writes `count` digits with a point after the first `whole` of them, which may be down to -3.
  /// They are handled as one digit, eight in the middle and eight at the end.
  private static int pointed(
      byte[] out, int at, long digits, int count, int whole, boolean keepPoint) {
    long nine;
    long last = 0;
    if (count <= 9) {
      nine = digits * POWERS[9 - count];
    } else {
      long seventeen = digits * POWERS[17 - count];
      nine = seventeen / EIGHT_DIGITS;
      last = spread(seventeen - nine * EIGHT_DIGITS);
    }
    long first = nine / EIGHT_DIGITS;
    long middle = spread(nine - first * EIGHT_DIGITS);
    int significant =
        last != 0
            ? 17 - (Long.numberOfLeadingZeros(last) >>> 3)
            : 9 - (Long.numberOfLeadingZeros(middle) >>> 3);

    if (whole <= 0) {
      EIGHT_BYTES.set(out, at, ZERO_POINT);
      at += 2 - whole;
    }
    out[at] = (byte) ('0' + first);
    put(out, at + 1, middle);
    if (whole <= 0) {
      put(out, at + 9, last);
      return at + significant;
    }
    // The digits after the point are written again, one place further on.
    if (whole <= 8) {
      put(out, at + whole + 1, middle >>> (8 * (whole - 1)));
      put(out, at + 10, last);
    } else {
      put(out, at + 9, last);
      put(out, at + whole + 1, last >>> (8 * (whole - 9)));
    }
    out[at + whole] = '.';
    return at + (significant > whole ? significant + 1 : keepPoint ? whole + 1 : whole);
  }

  private static int exponent(byte[] out, int at, int exponent) {
    out[at] = 'e';
    out[at + 1] = (byte) (exponent < 0 ? '-' : '+');
    int size = Math.abs(exponent);
    int count = size < 100 ? 2 : 3;
    put(out, at + 2, spread(size) >>> (8 * (8 - count)));
    return at + 2 + count;
  }

  /// The eight digits of `value`, one in each byte and the first in the lowest. It splits the value
  /// into halves, quarters and single digits, side by side in one long.
  private static long spread(long value) {
    long high = (value * 109_951_163) >>> 40; // divided by 10,000
    long fours = high | ((value - high * 10_000) << 32);
    long hundreds = ((fours * 10_486) >>> 20) & 0x0000_007F_0000_007FL;
    long twos = hundreds | ((fours - hundreds * 100) << 16);
    long tens = ((twos * 103) >>> 10) & 0x000F_000F_000F_000FL;
    return tens | ((twos - tens * 10) << 8);
  }

  private static void put(byte[] out, int at, long digits) {
    EIGHT_BYTES.set(out, at, digits | ZEROS);
  }
}
