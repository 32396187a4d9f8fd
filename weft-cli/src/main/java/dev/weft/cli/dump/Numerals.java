package dev.weft.cli.dump;

import dev.weft.cli.decimal.Decimals;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Writes numbers as C's `%d`, `%u` and `%g` do, without allocating.
final class Numerals {
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /// The longest number, and the bytes that writing eight at a time may touch after it.
  private static final int ROOM = 40;

  private static final long[] POWERS = new long[19];

  static {
    POWERS[0] = 1;
    for (int i = 1; i < POWERS.length; i++) {
      POWERS[i] = POWERS[i - 1] * 10;
    }
  }

  private Numerals() {}

  static void signed(Text out, long value) {
    byte[] bytes = out.reserve(ROOM);
    int at = out.length();
    bytes[at] = '-';
    out.setLength(at + (value < 0 ? 1 : 0));
    unsigned(out, value < 0 ? -value : value);
  }

  static void unsigned(Text out, long value) {
    if (value < 0) {
      unsigned(out, Long.divideUnsigned(value, 10));
      out.add('0' + (int) Long.remainderUnsigned(value, 10));
      return;
    }
    int guess = ((64 - Long.numberOfLeadingZeros(value | 1)) * 1233) >>> 12; // times log10(2)
    int count = (value | 1) >= POWERS[guess] ? guess + 1 : guess;
    out.setLength(putDigits(out.reserve(ROOM), out.length(), value, count));
  }

  /// Writes a finite `value` with up to `precision` significant digits and no trailing zeros.
  ///
  /// @param keepPoint whether a point stays when no digit follows it
  static void general(Text out, double value, int precision, boolean keepPoint) {
    if (precision > Decimals.MAX_DIGITS) {
      out.add(Double.doubleToRawLongBits(value) < 0 ? "-" : "");
      out.add(RealNotation.general(Math.abs(value), precision, keepPoint, false));
      return;
    }
    byte[] bytes = out.reserve(ROOM);
    int at = out.length();
    bytes[at] = '-';
    at += (int) (Double.doubleToRawLongBits(value) >>> 63);

    int exponent = 0;
    long digits = 0;
    if (value != 0) {
      exponent = Decimals.exponent(Math.abs(value));
      digits = Decimals.scale(Math.abs(value), precision - 1 - exponent);
      if (digits == POWERS[precision]) {
        digits = POWERS[precision - 1];
        exponent++;
      }
    }
    boolean scientific = exponent < -4 || exponent >= precision;
    int end = putPointed(bytes, at, digits, precision, scientific ? 1 : exponent + 1);
    while (bytes[end - 1] == '0') {
      end--;
    }
    if (bytes[end - 1] == '.' && !keepPoint) {
      end--;
    }
    out.setLength(scientific ? putExponent(bytes, end, exponent) : end);
  }

  /// Writes `count` digits with a point after the first `whole` of them, which may be down to -3.
  private static int putPointed(byte[] bytes, int at, long digits, int count, int whole) {
    if (whole <= 0) {
      EIGHT_BYTES.set(bytes, at, 0x3030_3030_3030_2E30L); // "0.000000"
      return putDigits(bytes, at + 2 - whole, digits, count);
    }
    int end = putDigits(bytes, at + 1, digits, count);
    for (int i = at; i < at + whole; i++) {
      bytes[i] = bytes[i + 1];
    }
    bytes[at + whole] = '.';
    return end;
  }

  private static int putExponent(byte[] bytes, int at, int exponent) {
    bytes[at] = 'e';
    bytes[at + 1] = (byte) (exponent < 0 ? '-' : '+');
    int size = Math.abs(exponent);
    return putUpToEight(bytes, at + 2, size, size < 100 ? 2 : 3);
  }

  private static int putDigits(byte[] bytes, int at, long value, int count) {
    if (count > 16) {
      at = putUpToEight(bytes, at, value / 10_000_000_000_000_000L, count - 16);
      value %= 10_000_000_000_000_000L;
      count = 16;
    }
    if (count > 8) {
      at = putUpToEight(bytes, at, value / 100_000_000, count - 8);
      value %= 100_000_000;
      count = 8;
    }
    return putUpToEight(bytes, at, value, count);
  }

  /// Splits the value into halves, quarters and single digits, side by side in one long.
  private static int putUpToEight(byte[] bytes, int at, long value, int count) {
    long fours = value / 10_000 | (value % 10_000) << 32;
    long hundreds = ((fours * 10_486) >>> 20) & 0x0000_007F_0000_007FL;
    long twos = hundreds | (fours - hundreds * 100) << 16;
    long tens = ((twos * 103) >>> 10) & 0x000F_000F_000F_000FL;
    long ones = tens | (twos - tens * 10) << 8;
    EIGHT_BYTES.set(bytes, at, (ones | 0x3030_3030_3030_3030L) >>> (64 - 8 * count));
    return at + count;
  }
}
