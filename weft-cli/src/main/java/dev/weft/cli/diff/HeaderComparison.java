package dev.weft.cli.diff;

import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/// Lists how the definitions in two files differ. Things match by name, in whatever order.
final class HeaderComparison {
  private final NcFile a;
  private final NcFile b;
  private final List<String> differences = new ArrayList<>();

  private HeaderComparison(NcFile a, NcFile b) {
    this.a = a;
    this.b = b;
    if (a.format() != b.format()) {
      differ("the format", a.format(), b.format());
    }
  }

  /// Compares the formats, dimensions, variables and attributes.
  static List<String> whole(NcFile a, NcFile b) {
    var comparison = new HeaderComparison(a, b);
    if (a.recordCount() != b.recordCount() || !a.schema().equals(b.schema())) {
      comparison.everything(a.schema(), b.schema());
    }
    return comparison.differences;
  }

  /// Compares the formats, and the types and shapes of some variables.
  static List<String> variables(NcFile a, NcFile b, List<String> names) {
    var comparison = new HeaderComparison(a, b);
    comparison.match(
        "variable '", names, a.schema()::variable, b.schema()::variable, comparison::shapes);
    return comparison.differences;
  }

  private void everything(Schema x, Schema y) {
    var dimensions = names(x.dimensions(), y.dimensions(), NcDimension::name);
    match("dimension '", dimensions, x::dimension, y::dimension, this::dimensions);
    var attributes = names(x.attributes(), y.attributes(), NcAttribute::name);
    String kind = "global attribute '";
    match(kind, attributes, x::attribute, y::attribute, (p, q) -> attributes(kind, p, q));
    var variables = names(x.variables(), y.variables(), NcVariable::name);
    match("variable '", variables, x::variable, y::variable, this::definitions);
  }

  private static <T> List<String> names(List<T> x, List<T> y, Function<T, String> name) {
    return Stream.concat(x.stream(), y.stream()).map(name).distinct().toList();
  }

  /// Reports the names that only one file has, and compares the rest. `kind` opens a quotation.
  private <T> void match(
      String kind,
      List<String> names,
      Function<String, Optional<T>> inA,
      Function<String, Optional<T>> inB,
      BiConsumer<T, T> compare) {
    for (String name : names) {
      Optional<T> x = inA.apply(name);
      Optional<T> y = inB.apply(name);
      if (x.isPresent() && y.isPresent()) {
        compare.accept(x.get(), y.get());
      } else {
        differences.add(kind + name + "' is only in " + (x.isPresent() ? a : b).path());
      }
    }
  }

  private void dimensions(NcDimension x, NcDimension y) {
    if (!length(x, a).equals(length(y, b))) {
      differ("dimension '" + x.name() + "'", length(x, a), length(y, b));
    }
  }

  private static String length(NcDimension dimension, NcFile file) {
    return dimension.unlimited()
        ? "unlimited (" + file.recordCount() + ")"
        : Long.toString(dimension.length());
  }

  private void definitions(NcVariable x, NcVariable y) {
    shapes(x, y);
    String kind = "attribute '" + x.name() + ":";
    var names = names(x.attributes(), y.attributes(), NcAttribute::name);
    match(kind, names, x::attribute, y::attribute, (p, q) -> attributes(kind, p, q));
  }

  private void shapes(NcVariable x, NcVariable y) {
    if (!shape(x, a).equals(shape(y, b))) {
      String what = DataComparison.comparable(x, a, y, b) ? "'" : "', whose data is not compared";
      differ("variable '" + x.name() + what, shape(x, a), shape(y, b));
    }
  }

  private static String shape(NcVariable variable, NcFile file) {
    var shape = new StringBuilder(variable.type().cdlName());
    for (NcDimension dimension : variable.dimensions()) {
      long length = dimension.unlimited() ? file.recordCount() : dimension.length();
      shape.append('[').append(dimension.name()).append('=').append(length).append(']');
    }
    return shape.toString();
  }

  private void attributes(String kind, NcAttribute x, NcAttribute y) {
    String what = kind + x.name() + "'";
    if (x.type() != y.type()) {
      differ(what, x, y);
      return;
    }
    int first = firstDifference(x, y);
    if (first >= 0) {
      String unit = x.type() == NcType.CHAR ? "byte" : "element";
      differ(what + ", from " + unit + " " + first + " on", x, y);
    }
  }

  private static int firstDifference(NcAttribute x, NcAttribute y) {
    if (x.type().isFloating()) {
      // Adding 0 turns -0 into 0, and the comparison holds all NaNs equal.
      return Arrays.mismatch(
          Arrays.stream(x.doubles()).map(value -> value + 0.0).toArray(),
          Arrays.stream(y.doubles()).map(value -> value + 0.0).toArray());
    }
    return Math.floorDiv(Arrays.mismatch(x.bytes(), y.bytes()), x.type().size());
  }

  private void differ(String what, Object x, Object y) {
    differences.add(what + ": " + x + " != " + y);
  }
}
