package dev.weft.cli.plot;

import java.util.ArrayList;
import java.util.List;

/// Thins a long series to the lowest and the highest point of each stretch, which draw the same
/// line. A stretch of nothing but NaN leaves one NaN, so that the gap shows.
final class Outline {
  record Point(long index, double value) {}

  private final long stretch;
  private final List<Point> points = new ArrayList<>();
  private long next;
  private long left;
  private double low = Double.NaN;
  private double high = Double.NaN;
  private long lowAt;
  private long highAt;

  Outline(long stretch) {
    this.stretch = stretch;
    left = stretch;
  }

  void add(double value) {
    if (value < low || Double.isNaN(low)) {
      low = value;
      lowAt = next;
    }
    if (value > high || Double.isNaN(high)) {
      high = value;
      highAt = next;
    }
    next++;
    if (--left == 0) {
      endStretch();
    }
  }

  /// The points that are kept, in order.
  List<Point> finish() {
    if (left < stretch) {
      endStretch();
    }
    return points;
  }

  private void endStretch() {
    points.add(lowAt < highAt ? new Point(lowAt, low) : new Point(highAt, high));
    if (lowAt != highAt) {
      points.add(lowAt < highAt ? new Point(highAt, high) : new Point(lowAt, low));
    }
    low = Double.NaN;
    high = Double.NaN;
    left = stretch;
  }
}
