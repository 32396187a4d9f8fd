package dev.weft.cli.plot;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.RenderingHints;
import java.awt.geom.Ellipse2D;
import java.awt.image.BufferedImage;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.title.PaintScaleLegend;
import org.jfree.chart.title.TextTitle;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.Range;
import org.jfree.data.xy.DefaultXYDataset;

/// Draws a slice as a map with a colour bar, or as a line.
final class Picture {
  private static final Color INK = new Color(0x222222);
  private static final Color FAINT_INK = new Color(0x666666);
  private static final Color GRID = new Color(0xE6E6E6);
  private static final Color LINE = new Color(0x2A788E);

  /// The points of a line are marked if there are at most this many.
  private static final int FEW_POINTS = 60;

  private final Fonts fonts;
  private final Slice slice;
  private final XYPlot plot = new XYPlot();
  private final JFreeChart chart;

  /// A line takes the range of its vertical axis from `colours`.
  Picture(Fonts fonts, Slice slice, String title, String subtitle, ColourScale colours) {
    this.fonts = fonts;
    this.slice = slice;
    chart = new JFreeChart(title, fonts.title(), plot, false);
    chart.setBackgroundPaint(Color.WHITE);
    chart.setPadding(new RectangleInsets(12, 10, 8, slice.isMap() ? 10 : 40));
    chart.setTextAntiAlias(true);
    chart
        .getRenderingHints()
        .put(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
    chart.getTitle().setPaint(INK);
    chart.getTitle().setMaximumLinesToDisplay(2);
    var notes = new TextTitle(subtitle, fonts.small());
    notes.setPaint(FAINT_INK);
    notes.setMargin(2, 0, 6, 0);
    chart.addSubtitle(notes);
    plot.setOutlinePaint(FAINT_INK);
    if (slice.isMap()) {
      drawMap(colours);
    } else {
      drawLine(colours.range());
    }
  }

  BufferedImage render(int width, int height) {
    return chart.createBufferedImage(width, height, BufferedImage.TYPE_INT_RGB, null);
  }

  private void drawMap(ColourScale colours) {
    plot.setDomainAxis(axis(slice.x(), slice.x().extent()));
    plot.setRangeAxis(axis(slice.y(), slice.y().extent()));
    plot.getRangeAxis().setInverted(slice.y().pointsDown());
    plot.addAnnotation(new Cells(slice.x(), slice.y(), slice.values(), colours));

    var bar = new PaintScaleLegend(colours, valueAxis(colours.range()));
    bar.setPosition(RectangleEdge.RIGHT);
    bar.setAxisLocation(AxisLocation.BOTTOM_OR_RIGHT);
    bar.setSubdivisionCount(128);
    bar.setStripWidth(20);
    // Lines the bar up with the map, above the labels of the horizontal axis.
    bar.setMargin(4, 10, 54, 4);
    chart.addSubtitle(bar);
  }

  private void drawLine(Range range) {
    double[] values = slice.values();
    var positions = new double[values.length];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = slice.x().position(i);
    }
    var series = new DefaultXYDataset();
    series.addSeries("values", new double[][] {positions, values});
    plot.setDataset(series);
    plot.setRenderer(new Line(values));
    plot.setDomainAxis(axis(slice.x(), Range.expand(Numbers.rangeOf(positions), 0.01, 0.01)));
    plot.setRangeAxis(valueAxis(range));
    plot.setDomainGridlinePaint(GRID);
    plot.setRangeGridlinePaint(GRID);
    plot.setDomainGridlineStroke(new BasicStroke(1));
    plot.setRangeGridlineStroke(new BasicStroke(1));
  }

  private TickAxis valueAxis(Range range) {
    return styled(new TickAxis(slice.valueLabel(), range, Ticks::numbers));
  }

  private TickAxis axis(Axis axis, Range range) {
    return styled(axis.over(range));
  }

  private TickAxis styled(TickAxis axis) {
    axis.setLabelFont(fonts.label());
    axis.setLabelPaint(INK);
    axis.setLabelInsets(new RectangleInsets(4, 4, 4, 4));
    axis.setTickLabelFont(fonts.small());
    axis.setTickLabelPaint(INK);
    axis.setTickLabelInsets(new RectangleInsets(5, 7, 3, 7));
    axis.setTickMarkOutsideLength(4);
    axis.setTickMarkPaint(FAINT_INK);
    axis.setAxisLineVisible(false);
    return axis;
  }

  /// Marks a point where there are few, and where no line would show it.
  @SuppressWarnings("serial") // Never serialised.
  private static final class Line extends XYLineAndShapeRenderer {
    private final double[] values;

    Line(double[] values) {
      this.values = values;
      setSeriesPaint(0, LINE);
      setSeriesStroke(0, new BasicStroke(1.6f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
      setSeriesShape(0, new Ellipse2D.Double(-2.5, -2.5, 5, 5));
    }

    @Override
    public boolean getItemShapeVisible(int series, int item) {
      return values.length <= FEW_POINTS || (isGap(item - 1) && isGap(item + 1));
    }

    private boolean isGap(int item) {
      return item < 0 || item >= values.length || Double.isNaN(values[item]);
    }
  }
}
