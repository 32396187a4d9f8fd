package dev.weft.cli.decimal;

import java.math.BigDecimal;
import java.math.RoundingMode;

/// Exact decimal rounding of doubles, and its inverse.
///
/// Where a product of doubles will not do, both multiply by 128 bits of a power of ten. That
/// settles the rounding unless the product lies next to a half; only then do they use arbitrary
/// precision.
public final class Decimals {
  /// The most digits that [#scale] can return.
  public static final int MAX_DIGITS = 17;

  private static final long HALF = Long.MIN_VALUE;
  private static final int FRACTION_BITS = 52;
  private static final double[] EXACT_POWERS = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22
  };

  private Decimals() {}

  /// The power of ten of the first digit of a positive, finite `value`. A value that rounds up to a
  /// power of ten even at [#MAX_DIGITS] digits may count as that power.
  public static int exponent(double value) {
    int binary = binaryExponent(value);
    int atLeast = (binary * 315_653) >> 20; // times log10(2), rounded down
    PowerOfTen next = PowerOfTen.of(atLeast + 1);
    boolean reachesNext =
        next.exponent() == binary && Long.compareUnsigned(significand(value), next.high()) >= 0;
    return reachesNext ? atLeast + 1 : atLeast;
  }

  /// A positive, finite `value` times ten to the `power`, rounded to the nearest integer, or to the
  /// even one from halfway. Before rounding it must have at most [#MAX_DIGITS] whole digits.
  public static long scale(double value, int power) {
    if (Math.abs(power) < EXACT_POWERS.length) {
      // One rounding moves a product of up to twelve digits by far less than a thousandth.
      double product = timesExactPower(value, power);
      double nearest = Math.rint(product);
      if (product < 1e12 && Math.abs(product - nearest) < 0.499) {
        return (long) nearest;
      }
    }
    return scaleWidely(value, power);
  }

  private static long scaleWidely(double value, int power) {
    PowerOfTen ten = PowerOfTen.of(power);
    long significand = significand(value);
    int binary = binaryExponent(value);
    int shift = 62 - binary - ten.exponent();
    if (shift > 65) {
      return 0;
    }
    if (shift < 64) {
      long high = ten.productHigh(significand);
      long whole = high >>> shift;
      long aboveHalf = (high << (64 - shift) | ten.productLow(significand) >>> shift) - HALF;
      if (aboveHalf < -2 || aboveHalf > 2) {
        return whole + (aboveHalf > 0 ? 1 : 0);
      }
      int lowestBit = binary - 63 + Long.numberOfTrailingZeros(significand);
      if (lowestBit + power == -1) { // twice the product is an odd integer
        return whole + (whole & 1);
      }
    }
    return scaleSlowly(value, power).longValueExact();
  }

  /// The digits of what [#scale] returns, for any finite `value` from zero up and any length.
  public static String digits(double value, int power) {
    if (value == 0) {
      return "0";
    }
    return power <= PowerOfTen.LIMIT && exponent(value) + power < MAX_DIGITS
        ? Long.toString(scale(value, power))
        : scaleSlowly(value, power).toPlainString();
  }

  /// The double nearest to the unsigned `digits` times ten to the `power`.
  public static double toDouble(long digits, int power) {
    if (digits == 0) {
      return 0;
    }
    if (digits >>> 53 == 0 && Math.abs(power) < EXACT_POWERS.length) {
      return timesExactPower((double) digits, power);
    }
    if (Math.abs(power) <= PowerOfTen.LIMIT) {
      PowerOfTen ten = PowerOfTen.of(power);
      int zeros = Long.numberOfLeadingZeros(digits);
      long high = ten.productHigh(digits << zeros);
      int shift = high < 0 ? 11 : 10;
      int binary = ten.exponent() - zeros + 53 + shift;
      long aboveHalf = (high << (64 - shift) | ten.productLow(digits << zeros) >>> shift) - HALF;
      boolean normal = binary >= Double.MIN_EXPONENT && binary <= Double.MAX_EXPONENT;
      if (normal && (aboveHalf < -2 || aboveHalf > 2)) {
        // The significand's leading one, and a carry out of it, add to the exponent field.
        long rounded = (high >>> shift) + (aboveHalf > 0 ? 1 : 0);
        return Double.longBitsToDouble(((binary + 1022L) << FRACTION_BITS) + rounded);
      }
    }
    return Double.parseDouble(Long.toUnsignedString(digits) + "e" + power);
  }

  private static double timesExactPower(double value, int power) {
    return power < 0 ? value / EXACT_POWERS[-power] : value * EXACT_POWERS[power];
  }

  private static BigDecimal scaleSlowly(double value, int power) {
    return new BigDecimal(value).scaleByPowerOfTen(power).setScale(0, RoundingMode.HALF_EVEN);
  }

  /// The value's bits, moved up until the first one is the top bit.
  private static long significand(double value) {
    long bits = Double.doubleToRawLongBits(value);
    return bits >>> FRACTION_BITS != 0
        ? bits << 11 | Long.MIN_VALUE
        : bits << Long.numberOfLeadingZeros(bits);
  }

  private static int binaryExponent(double value) {
    long bits = Double.doubleToRawLongBits(value);
    return bits >>> FRACTION_BITS != 0
        ? (int) (bits >>> FRACTION_BITS) - 1023
        : -1011 - Long.numberOfLeadingZeros(bits);
  }
}
