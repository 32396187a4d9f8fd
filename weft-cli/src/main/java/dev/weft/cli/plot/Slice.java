package dev.weft.cli.plot;

import dev.weft.cli.support.Progress;
import dev.weft.cli.support.Span;
import dev.weft.cli.support.Subset;
import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Selection;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// The part of a variable that one picture shows, read in memory that does not depend on its size.
///
/// The last two dimensions that have more than one chosen index become the axes. Of the others, the
/// first chosen index is taken.
final class Slice {
  /// The most cells along an axis of a map, and the most stretches that a line is cut into.
  private static final int RESOLUTION = 2048;

  private static final int CHUNK = 1 << 18;

  private final NcFile file;
  private final Variable variable;
  private final List<Span> spans;

  /// The dimensions that are drawn: y and x, or only x.
  private final int[] drawn;

  private final List<String> notes = new ArrayList<>();
  private final List<Axis> axes = new ArrayList<>();
  private final double[] values;

  Slice(NcFile file, Variable variable, Subset subset) throws IOException {
    this.file = file;
    this.variable = variable;
    spans = new ArrayList<>(subset.spans(variable.definition()));
    requireSomethingToDraw();
    int[] varying =
        IntStream.range(0, spans.size()).filter(d -> spans.get(d).count() > 1).toArray();
    drawn =
        varying.length == 0
            ? new int[] {spans.size() - 1}
            : Arrays.copyOfRange(varying, Math.max(0, varying.length - 2), varying.length);
    for (int d = 0; d < spans.size(); d++) {
      if (Arrays.binarySearch(drawn, d) < 0) {
        spans.set(d, new Span(spans.get(d).first(), 1, 1));
        notes.add(Axis.of(file, dimension(d), spans.get(d)).describeFirst());
      }
    }
    values = drawn.length == 2 ? readMap() : readLine(drawn[0]);
    var found = Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
    if (found.getCount() == 0) {
      notes.add("all values are missing");
    } else if (found.getMin() == found.getMax() && isMap()) {
      notes.add("all values shown are " + Numbers.text(found.getMin(), Numbers.NOTE_DIGITS));
    }
  }

  private void requireSomethingToDraw() {
    String obstacle = null;
    if (variable.type() == NcType.CHAR) {
      obstacle = "holds text";
    } else if (spans.isEmpty()) {
      obstacle = "is a scalar";
    } else if (spans.getFirst().count() == 0) {
      obstacle = "has no records";
    }
    if (obstacle != null) {
      throw new IllegalArgumentException(
          "variable '%s' %s, so there is nothing to draw".formatted(variable.name(), obstacle));
    }
  }

  private NcDimension dimension(int index) {
    return variable.definition().dimensions().get(index);
  }

  private double[] readMap() throws IOException {
    for (int d : drawn) {
      Span span = spans.get(d);
      long step = Math.ceilDiv(span.count(), RESOLUTION);
      if (step > 1) {
        spans.set(
            d, new Span(span.first(), Math.ceilDiv(span.count(), step), span.stride() * step));
        notes.add("1 in " + step + " along " + dimension(d).name());
      }
      axes.add(Axis.of(file, dimension(d), spans.get(d)));
    }
    return read(spans);
  }

  /// Keeps the lowest and the highest point of each stretch, so that no spike is lost.
  private double[] readLine(int d) throws IOException {
    Span span = spans.get(d);
    var outline = new Outline(Math.ceilDiv(span.count(), RESOLUTION));
    var chunk = new ArrayList<>(spans);
    int width = variable.type().size();
    try (Progress progress = Progress.of("plot", span.count() * width)) {
      for (long done = 0; done < span.count(); done += CHUNK) {
        chunk.set(
            d, new Span(span.index(done), Math.min(CHUNK, span.count() - done), span.stride()));
        for (double value : read(chunk)) {
          outline.add(value);
        }
        progress.advance((long) CHUNK * width);
      }
    }
    List<Outline.Point> points = outline.finish();
    LongStream indices = points.stream().mapToLong(point -> span.index(point.index()));
    axes.add(Axis.of(file, dimension(d), indices.toArray()));
    return points.stream().mapToDouble(Outline.Point::value).toArray();
  }

  private double[] read(List<Span> box) throws IOException {
    long[] counts = box.stream().mapToLong(Span::count).toArray();
    Selection selection =
        Selection.at(box.stream().mapToLong(Span::first).toArray())
            .count(counts)
            .stride(box.stream().mapToLong(Span::stride).toArray());
    return Quantity.read(variable, selection);
  }

  boolean isMap() {
    return axes.size() == 2;
  }

  Axis x() {
    return axes.getLast();
  }

  Axis y() {
    return axes.getFirst();
  }

  /// The values, with x changing fastest and NaN for missing ones.
  double[] values() {
    return values;
  }

  /// What a reader must know about the picture, such as which time it shows.
  List<String> notes() {
    return notes;
  }

  String valueLabel() {
    return Quantity.withUnits(variable.name(), variable.definition());
  }
}
