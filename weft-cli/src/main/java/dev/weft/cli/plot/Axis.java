package dev.weft.cli.plot;

import dev.weft.cli.dump.Dates;
import dev.weft.cli.support.Span;
import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Selection;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jfree.data.Range;
import org.jspecify.annotations.Nullable;

/// Where some indices of a dimension lie: at the values of its coordinate variable, if that rises
/// or falls throughout, and otherwise at the indices themselves.
final class Axis {
  private static final Set<String> PRESSURE_UNITS =
      Set.of("pa", "hpa", "mb", "mbar", "millibar", "millibars", "bar", "dbar", "decibar");

  private final String name;
  private final double[] positions;
  private final @Nullable NcVariable coordinate;

  private Axis(String name, double[] positions, @Nullable NcVariable coordinate) {
    this.name = name;
    this.positions = positions;
    this.coordinate = coordinate;
  }

  static Axis of(NcFile file, NcDimension dimension, Span span) throws IOException {
    long[] indices = new long[Math.toIntExact(span.count())];
    Arrays.setAll(indices, span::index);
    return of(file, dimension, indices);
  }

  /// The axis through `indices`, which ascend.
  static Axis of(NcFile file, NcDimension dimension, long[] indices) throws IOException {
    Variable variable = file.findVariable(dimension.name()).orElse(null);
    if (variable != null
        && variable.type() != NcType.CHAR
        && variable.definition().dimensions().equals(List.of(dimension))) {
      double[] values = Quantity.read(variable, Selection.indices(indices));
      if (isMonotonic(values)) {
        return new Axis(dimension.name(), values, variable.definition());
      }
    }
    return new Axis(dimension.name(), Arrays.stream(indices).asDoubleStream().toArray(), null);
  }

  private static boolean isMonotonic(double[] values) {
    double direction = Math.signum(values[values.length - 1] - values[0]);
    return Arrays.stream(values).allMatch(value -> Math.abs(value) < Numbers.LARGEST)
        && IntStream.range(1, values.length)
            .allMatch(i -> direction * (values[i] - values[i - 1]) > 0);
  }

  int size() {
    return positions.length;
  }

  double position(int index) {
    return positions[index];
  }

  String units() {
    return coordinate == null ? "" : Quantity.text(coordinate, "units");
  }

  private Optional<Dates> dates() {
    return coordinate == null ? Optional.empty() : Dates.of(coordinate);
  }

  /// The chart's axis for `range`, with dates if the positions are times.
  TickAxis over(Range range) {
    if (coordinate == null) {
      return new TickAxis(name + " (index)", range, Ticks::indices);
    }
    Dates dates = dates().filter(found -> DateTicks.covers(found, range)).orElse(null);
    if (dates == null) {
      Ticks ticks = units().startsWith("degree") ? Ticks::angles : Ticks::numbers;
      return new TickAxis(Quantity.withUnits(name, coordinate), range, ticks);
    }
    String start =
        DateTicks.text(dates.at(Math.min(positions[0], positions[size() - 1])).orElseThrow());
    return new TickAxis(name + " (from " + start + ")", range, new DateTicks(dates));
  }

  /// Names the first position, as in `depth = 5 m`.
  String describeFirst() {
    if (coordinate == null) {
      return name + " index " + (long) positions[0];
    }
    String number = (Numbers.text(positions[0], Numbers.NOTE_DIGITS) + " " + units()).strip();
    Optional<String> date = dates().flatMap(dates -> dates.at(positions[0])).map(DateTicks::text);
    return name + " = " + date.orElse(number);
  }

  /// Whether higher values lie lower, as depths and pressures do.
  boolean pointsDown() {
    if (coordinate == null) {
      return false;
    }
    String positive = Quantity.text(coordinate, "positive");
    return positive.isEmpty()
        ? PRESSURE_UNITS.contains(units().toLowerCase(Locale.ROOT))
        : positive.equalsIgnoreCase("down");
  }

  /// From the outer edge of the first cell to that of the last. There are at least two cells.
  Range extent() {
    int last = positions.length - 1;
    double from = positions[0] - (positions[1] - positions[0]) / 2;
    double to = positions[last] + (positions[last] - positions[last - 1]) / 2;
    return new Range(Math.min(from, to), Math.max(from, to));
  }

  /// The cell whose centre is closest to `position`.
  int nearest(double position) {
    boolean rising = positions[0] < positions[positions.length - 1];
    int low = 0;
    int high = positions.length - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      double edge = (positions[middle] + positions[middle + 1]) / 2;
      if ((position > edge) == rising) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
