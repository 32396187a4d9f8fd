package dev.weft.cli.dump;

import dev.weft.cli.decimal.Decimals;
import java.math.BigDecimal;

/// C's `%f`, `%e` and `%g` at any precision, for finite values without a sign. Java's formatter
/// will not do: it rounds the shortest decimal form and not the value itself.
final class RealNotation {
  private RealNotation() {}

  static String fixed(double value, int decimals, boolean keepPoint) {
    return pointed(Decimals.digits(value, decimals), decimals, keepPoint);
  }

  static String scientific(double value, int decimals, boolean keepPoint) {
    int exponent = roundedExponent(value, decimals + 1);
    String digits = Decimals.digits(value, decimals - exponent);
    return pointed(digits, decimals, keepPoint) + suffix(exponent);
  }

  static String general(double value, int precision, boolean keepPoint, boolean keepZeros) {
    int exponent = roundedExponent(value, precision);
    boolean scientific = exponent < -4 || exponent >= precision;
    String digits = Decimals.digits(value, precision - 1 - exponent);
    String number = pointed(digits, precision - 1 - (scientific ? 0 : exponent), true);
    int end = number.length();
    while (!keepZeros && number.charAt(end - 1) == '0') {
      end--;
    }
    if (!keepPoint && number.charAt(end - 1) == '.') {
      end--;
    }
    return number.substring(0, end) + (scientific ? suffix(exponent) : "");
  }

  /// Puts zeros in front of `digits` until there are `count`.
  static String zeroPadded(String digits, int count) {
    return digits.length() >= count ? digits : "0".repeat(count - digits.length()) + digits;
  }

  private static int roundedExponent(double value, int precision) {
    if (value == 0) {
      return 0;
    }
    int exponent;
    if (precision <= Decimals.MAX_DIGITS) {
      exponent = Decimals.exponent(value);
    } else {
      BigDecimal exact = new BigDecimal(value);
      exponent = exact.precision() - exact.scale() - 1;
    }
    boolean carries = Decimals.digits(value, precision - 1 - exponent).length() > precision;
    return carries ? exponent + 1 : exponent;
  }

  private static String pointed(String digits, int decimals, boolean keepPoint) {
    if (decimals == 0 && !keepPoint) {
      return digits;
    }
    String padded = zeroPadded(digits, decimals + 1);
    int point = padded.length() - decimals;
    return padded.substring(0, point) + "." + padded.substring(point);
  }

  private static String suffix(int exponent) {
    return (exponent < 0 ? "e-" : "e+") + zeroPadded(Integer.toString(Math.abs(exponent)), 2);
  }
}
