package dev.weft.cli.plot;

import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import org.jfree.chart.annotations.AbstractXYAnnotation;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jfree.chart.plot.XYPlot;

/// Paints a 2-D slice into a chart. JFreeChart's own block renderer needs cells of one size, and
/// leaves seams between them.
@SuppressWarnings("serial") // Never serialised.
final class Cells extends AbstractXYAnnotation {
  private final Axis x;
  private final Axis y;
  private final double[] values;
  private final ColourScale colours;

  /// Takes the values row by row, with `x` changing fastest.
  Cells(Axis x, Axis y, double[] values, ColourScale colours) {
    this.x = x;
    this.y = y;
    this.values = values;
    this.colours = colours;
  }

  @Override
  public void draw(
      Graphics2D graphics,
      XYPlot plot,
      Rectangle2D area,
      ValueAxis xAxis,
      ValueAxis yAxis,
      int rendererIndex,
      PlotRenderingInfo info) {
    Rectangle pixels = area.getBounds();
    if (pixels.isEmpty()) {
      return;
    }
    var columns = new int[pixels.width];
    for (int i = 0; i < columns.length; i++) {
      columns[i] =
          x.nearest(xAxis.java2DToValue(pixels.x + i + 0.5, area, plot.getDomainAxisEdge()));
    }
    var image = new BufferedImage(pixels.width, pixels.height, BufferedImage.TYPE_INT_RGB);
    for (int j = 0; j < pixels.height; j++) {
      int row = y.nearest(yAxis.java2DToValue(pixels.y + j + 0.5, area, plot.getRangeAxisEdge()));
      for (int i = 0; i < columns.length; i++) {
        image.setRGB(i, j, colours.rgb(values[row * x.size() + columns[i]]));
      }
    }
    graphics.drawImage(image, pixels.x, pixels.y, null);
  }
}
