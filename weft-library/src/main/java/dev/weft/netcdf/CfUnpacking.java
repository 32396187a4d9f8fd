package dev.weft.netcdf;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/// Turns a variable's stored numbers into the values that they mean, by the CF conventions (2.5.1
/// and 8.1): missing ones become NaN, and the rest are scaled.
final class CfUnpacking {
  private final NcVariable variable;

  /// What to add to a negative number of a signed type that `_Unsigned` marks as unsigned.
  private final double wrap;

  private final double[] missing;

  /// Whether doubles have markers that were rounded to floats, as `1e20f` is.
  private final boolean roughMarkers;

  private final Bounds valid;

  /// Real bounds on packed integers, which some files give in packed units and others in unpacked.
  private final Bounds doubtful;

  private final double scale;
  private final double offset;

  private record Bounds(double least, double most) {
    boolean exclude(double value, double slack) {
      return value < least - slack || value > most + slack;
    }
  }

  CfUnpacking(NcVariable variable) {
    this.variable = variable;
    NcType type = variable.type();
    boolean unsigned =
        variable
            .attribute("_Unsigned")
            .filter(mark -> mark.type() == NcType.CHAR && mark.text().equalsIgnoreCase("true"))
            .isPresent();
    wrap = unsigned && !type.isFloating() ? Math.scalb(1.0, Byte.SIZE * type.size()) : 0;
    // The default fill value of a byte, or of a type that is read as unsigned, is a plausible
    // value.
    double[] fill = stored(NcVariable.FILL_VALUE);
    if (fill.length == 0 && type.size() > 1 && wrap == 0) {
      fill = new double[] {type.toDouble(type.defaultFillBits())};
    }
    missing =
        DoubleStream.concat(Arrays.stream(fill), Arrays.stream(stored("missing_value"))).toArray();
    roughMarkers =
        type == NcType.DOUBLE
            && anyOfType(NcType.FLOAT::equals, NcVariable.FILL_VALUE, "missing_value");
    scale = first(numbers("scale_factor"), 1);
    offset = first(numbers("add_offset"), 0);
    boolean packed = (scale != 1 || offset != 0) && !type.isFloating();
    valid = bounds(given -> !packed || !given.isFloating());
    doubtful = bounds(given -> packed && given.isFloating());
  }

  void apply(double[] values) {
    for (int i = 0; i < values.length; i++) {
      double value = unwrap(values[i]);
      double unpacked = value * scale + offset;
      boolean absent =
          valid.exclude(value, 0)
              || (doubtful.exclude(value, 0) && doubtful.exclude(unpacked, Math.abs(scale)));
      for (double marker : missing) {
        absent |= value == marker || (roughMarkers && (float) value == marker);
      }
      values[i] = absent ? Double.NaN : unpacked;
    }
  }

  /// From those attributes that have a wanted type.
  private Bounds bounds(Predicate<NcType> wanted) {
    Function<String, double[]> given =
        name -> anyOfType(wanted, name) ? stored(name) : new double[0];
    double[] range = given.apply("valid_range");
    return range.length == 2
        ? new Bounds(range[0], range[1])
        : new Bounds(
            first(given.apply("valid_min"), Double.NEGATIVE_INFINITY),
            first(given.apply("valid_max"), Double.POSITIVE_INFINITY));
  }

  private boolean anyOfType(Predicate<NcType> wanted, String... names) {
    return Stream.of(names)
        .flatMap(name -> variable.attribute(name).stream())
        .map(NcAttribute::type)
        .anyMatch(wanted);
  }

  /// An attribute's numbers as the variable would hold them.
  private double[] stored(String name) {
    boolean single = variable.type() == NcType.FLOAT;
    return Arrays.stream(numbers(name))
        .map(value -> single ? (float) value : unwrap(value))
        .toArray();
  }

  private double[] numbers(String name) {
    return variable
        .attribute(name)
        .map(found -> found.type() == NcType.CHAR ? parse(found.text()) : found.doubles())
        .orElse(new double[0]);
  }

  /// Some programs write numbers as text.
  private static double[] parse(String text) {
    try {
      return new double[] {Double.parseDouble(text)};
    } catch (NumberFormatException _) {
      return new double[0];
    }
  }

  private double unwrap(double value) {
    return value < 0 ? value + wrap : value;
  }

  private static double first(double[] values, double otherwise) {
    return values.length == 0 ? otherwise : values[0];
  }
}
