package dev.weft.cli.plot;

import java.util.List;
import java.util.stream.LongStream;
import org.jfree.data.Range;

/// Chooses round places along an axis, and their labels.
@FunctionalInterface
interface Ticks {
  /// Enough for any tick, and few enough to hide the rounding in its position.
  int DIGITS = 14;

  record Tick(double position, String label) {}

  /// Ticks within `range` that lie at least about `leastStep` apart.
  List<Tick> within(Range range, double leastStep);

  /// Multiples of 1, 2 or 5 times a power of ten.
  static List<Tick> numbers(Range range, double leastStep) {
    return multiples(range, roundUp(leastStep));
  }

  /// The same, but multiples of 15, 30 or 60 degrees on a wide map.
  static List<Tick> angles(Range range, double leastStep) {
    return leastStep <= 10 || leastStep > 60
        ? numbers(range, leastStep)
        : multiples(range, leastStep <= 15 ? 15 : leastStep <= 30 ? 30 : 60);
  }

  private static List<Tick> multiples(Range range, double step) {
    return LongStream.rangeClosed(
            (long) Math.ceil(range.getLowerBound() / step),
            (long) Math.floor(range.getUpperBound() / step))
        .mapToObj(i -> new Tick(i * step, Numbers.text(i * step, DIGITS).replace('-', '−')))
        .toList();
  }

  /// The same, but only whole numbers.
  static List<Tick> indices(Range range, double leastStep) {
    return numbers(range, Math.max(1, leastStep));
  }

  /// The next number that is 1, 2 or 5 times a power of ten.
  static double roundUp(double value) {
    double power = Math.pow(10, Math.floor(Math.log10(value)));
    double digits = value / power;
    return power * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
  }
}
