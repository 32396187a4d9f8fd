package dev.weft.cli.plot;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import org.jfree.data.Range;

/// Numbers as a chart shows them.
final class Numbers {
  /// Values that agree to this share of their size are drawn as one.
  private static final double FLAT = 1e-11;

  /// Leaves room to add and subtract bounds without overflow.
  static final double LARGEST = 1e307;

  /// What a float holds.
  static final int NOTE_DIGITS = 7;

  private Numbers() {}

  /// Writes a finite value to at most `digits` digits, with an exponent only if it is very large or
  /// very small.
  static String text(double value, int digits) {
    BigDecimal rounded = new BigDecimal(value, new MathContext(digits)).stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    return exponent >= -4 && exponent < Math.max(7, rounded.precision())
        ? rounded.toPlainString()
        : rounded.movePointLeft(exponent).stripTrailingZeros().toPlainString() + "e" + exponent;
  }

  /// A range that is not empty and holds all `values` but NaNs.
  static Range rangeOf(double[] values) {
    DoubleSummaryStatistics found =
        Arrays.stream(values).filter(Double::isFinite).summaryStatistics();

    if (found.getCount() == 0) {
      return new Range(0, 1);
    }
    double size = Math.max(Math.abs(found.getMin()), Math.abs(found.getMax()));
    double margin =
        size < 1 / LARGEST ? 1 : found.getMax() - found.getMin() > FLAT * size ? 0 : size / 10;
    return new Range(found.getMin() - margin, found.getMax() + margin);
  }
}
