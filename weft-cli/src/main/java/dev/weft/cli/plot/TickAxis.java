package dev.weft.cli.plot;

import dev.weft.cli.plot.Ticks.Tick;
import java.awt.FontMetrics;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.Range;

/// An axis with a few round ticks. JFreeChart's own ticks are crowded, know only one calendar, and
/// are missing for very small or very large ranges.
@SuppressWarnings("serial") // Never serialised.
final class TickAxis extends NumberAxis {
  private static final double LEAST_SPACING = 44;
  private static final double LABEL_GAP = 24;

  private final Ticks ticks;

  TickAxis(String label, Range range, Ticks ticks) {
    super(label);
    this.ticks = ticks;
    setRange(range);
  }

  @Override
  public List<NumberTick> refreshTicks(
      Graphics2D graphics, AxisState state, Rectangle2D area, RectangleEdge edge) {
    boolean horizontal = RectangleEdge.isTopOrBottom(edge);
    double pixels = Math.max(LEAST_SPACING, horizontal ? area.getWidth() : area.getHeight());
    double perPixel = getRange().getLength() / pixels;
    FontMetrics metrics = graphics.getFontMetrics(getTickLabelFont());
    double spacing = LEAST_SPACING;
    List<Tick> chosen = ticks.within(getRange(), spacing * perPixel);
    while (horizontal && spacing < pixels && isCrowded(chosen, perPixel, metrics)) {
      spacing *= 1.25;
      chosen = ticks.within(getRange(), spacing * perPixel);
    }
    TextAnchor anchor =
        horizontal
            ? TextAnchor.TOP_CENTER
            : edge.equals(RectangleEdge.LEFT) ? TextAnchor.CENTER_RIGHT : TextAnchor.CENTER_LEFT;
    return chosen.stream()
        .map(tick -> new NumberTick(tick.position(), tick.label(), anchor, anchor, 0))
        .toList();
  }

  private static boolean isCrowded(List<Tick> ticks, double perPixel, FontMetrics metrics) {
    for (int i = 1; i < ticks.size(); i++) {
      Tick left = ticks.get(i - 1);
      Tick right = ticks.get(i);
      double labels =
          (metrics.stringWidth(left.label()) + metrics.stringWidth(right.label())) / 2.0;
      if ((right.position() - left.position()) / perPixel < labels + LABEL_GAP) {
        return true;
      }
    }
    return false;
  }
}
