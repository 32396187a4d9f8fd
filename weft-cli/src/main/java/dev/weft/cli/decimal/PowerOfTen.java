package dev.weft.cli.decimal;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/// The leading 128 bits of a power of ten, cut off and not rounded.
///
/// @param high the first 64 bits; the top one is set
/// @param low the next 64 bits
/// @param exponent the power of two that the top bit stands for
record PowerOfTen(long high, long low, int exponent) {
  /// No double needs a power beyond this, in either direction.
  static final int LIMIT = 350;

  // Filled on demand, so that a short run pays for few. Threads may race: a record is immutable.
  private static final @Nullable PowerOfTen[] KNOWN = new PowerOfTen[2 * LIMIT + 1];

  static PowerOfTen of(int power) {
    PowerOfTen known = KNOWN[power + LIMIT];
    if (known == null) {
      known = compute(power);
      KNOWN[power + LIMIT] = known;
    }
    return known;
  }

  private static PowerOfTen compute(int power) {
    BigInteger whole = BigInteger.TEN.pow(Math.abs(power));
    int length = whole.bitLength();
    BigInteger bits =
        power >= 0
            ? whole.shiftLeft(128 - length)
            : BigInteger.ONE.shiftLeft(127 + length).divide(whole);
    return new PowerOfTen(
        bits.shiftRight(64).longValue(), bits.longValue(), power >= 0 ? length - 1 : -length);
  }

  /// The first 64 bits of this times `factor`.
  long productHigh(long factor) {
    boolean carry = Long.compareUnsigned(productLow(factor), factor * high) < 0;
    return Math.unsignedMultiplyHigh(factor, high) + (carry ? 1 : 0);
  }

  /// The second 64 bits of this times `factor`; less than 2 below those of the true product.
  long productLow(long factor) {
    return factor * high + Math.unsignedMultiplyHigh(factor, low);
  }
}
