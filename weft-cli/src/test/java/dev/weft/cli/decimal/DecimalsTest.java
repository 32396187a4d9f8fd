package dev.weft.cli.decimal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalsTest {
  private final Random random = new Random(1);

  @Test
  void roundsAnyDoubleAsArbitraryPrecisionDoes() {
    for (int i = 0; i < 20_000; i++) {
      double value = Double.longBitsToDouble(random.nextLong(1, 0x7FF0_0000_0000_0000L));
      assertRoundsExactly(value, 1 + i % Decimals.MAX_DIGITS);
    }
  }

  @Test
  void roundsHalvesToEven() {
    for (int i = 0; i < 5_000; i++) {
      double value = Math.scalb((double) random.nextInt(1, 1 << (1 + i % 30)), -random.nextInt(12));
      for (int digits = 1; digits <= Decimals.MAX_DIGITS; digits++) {
        assertRoundsExactly(value, digits);
        assertRoundsExactly(value * 1e6, digits);
      }
    }
  }

  @Test
  void roundsAroundEveryPowerOfTenAndOfTwo() {
    for (int digits : new int[] {1, 7, 15, 17}) {
      for (int power = -322; power <= 308; power++) {
        double ten = Double.parseDouble("1e" + power);
        assertRoundsExactly(Math.nextDown(ten), digits);
        assertRoundsExactly(ten, digits);
        assertRoundsExactly(Math.nextUp(ten), digits);
      }
      for (int power = -1074; power <= 1023; power++) {
        assertRoundsExactly(Math.scalb(1.0, power), digits);
      }
    }
  }

  @Test
  void roundsValuesBelowOne() {
    for (double value : new double[] {1e-300, 0.1, 0.25, 0.49999, 0.5, 0.50001, 0.99}) {
      assertEquals(value > 0.5 ? 1 : 0, Decimals.scale(value, 0));
    }
  }

  @Test
  void readsDigitsAsTheJdkDoes() {
    for (int i = 0; i < 100_000; i++) {
      assertReads(random.nextLong() >>> random.nextInt(64), random.nextInt(-360, 330));
      assertReads(random.nextLong() >>> random.nextInt(16), random.nextInt(-25, 5));
    }
    assertReads(9_007_199_254_740_993L, 0);
    assertReads(90_071_992_547_409_950L, -1);
    assertReads(17_976_931_348_623_157L, 292);
    assertReads(17_976_931_348_623_159L, 292);
    assertReads(22_250_738_585_072_011L, -324);
  }

  private static void assertRoundsExactly(double value, int digits) {
    BigDecimal exact = new BigDecimal(value);
    int power = digits - 1 - Decimals.exponent(value);
    BigDecimal expected =
        exact.setScale(digits - exact.precision() + exact.scale(), RoundingMode.HALF_EVEN);
    BigDecimal actual = BigDecimal.valueOf(Decimals.scale(value, power), power);
    assertEquals(0, expected.compareTo(actual), () -> value + " to " + digits + ": " + actual);
  }

  private static void assertReads(long digits, int power) {
    String text = Long.toUnsignedString(digits) + "e" + power;
    assertEquals(Double.parseDouble(text), Decimals.toDouble(digits, power), text);
  }
}
