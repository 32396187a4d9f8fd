package dev.weft.cli.plot;

import java.awt.Color;
import java.awt.Paint;
import org.jfree.chart.renderer.PaintScale;
import org.jfree.data.Range;

/// Spreads a palette over a range of values.
record ColourScale(Palette palette, Range range) implements PaintScale {
  /// The colour of `value`. Values outside the range take the colour of its nearer end.
  int rgb(double value) {
    return palette.rgb(Math.clamp((value - range.getLowerBound()) / range.getLength(), 0, 1));
  }

  @Override
  public double getLowerBound() {
    return range.getLowerBound();
  }

  @Override
  public double getUpperBound() {
    return range.getUpperBound();
  }

  @Override
  public Paint getPaint(double value) {
    return new Color(rgb(value));
  }
}
