package dev.weft.netcdf.format;

import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import java.util.ArrayList;
import java.util.List;

/// Puts the first differences between two schemas into words.
public final class SchemaDifference {
  private static final int SHOWN = 3;

  private final List<String> found = new ArrayList<>();

  private SchemaDifference() {}

  /// Returns, on one line, how `a` differs from `b`, or nothing if they are equal. For example:
  /// `dimension 1 is [x = 10] against [x = 12]`.
  public static String describe(Schema a, Schema b) {
    var difference = new SchemaDifference();
    difference.compare("dimension", a.dimensions(), b.dimensions());
    difference.compare("global attribute", a.attributes(), b.attributes());
    difference.compare("variable", declarations(a), declarations(b));
    for (NcVariable first : a.variables()) {
      b.variable(first.name()).ifPresent(second -> difference.compareDetails(first, second));
    }
    List<String> found = difference.found;
    return found.size() > SHOWN
        ? String.join("; ", found.subList(0, SHOWN)) + "; and more"
        : String.join("; ", found);
  }

  private static List<String> declarations(Schema schema) {
    return schema.variables().stream().map(NcVariable::toString).toList();
  }

  private void compareDetails(NcVariable a, NcVariable b) {
    String owner = "variable '" + a.name() + "'";
    compare(owner + ": attribute", a.attributes(), b.attributes());
    if (a.filled() != b.filled() && found.size() <= SHOWN) {
      found.add(
          owner + (a.filled() ? " is [fill] against [no fill]" : " is [no fill] against [fill]"));
    }
  }

  private void compare(String kind, List<?> a, List<?> b) {
    for (int i = 0; i < Math.max(a.size(), b.size()) && found.size() <= SHOWN; i++) {
      if (i >= a.size() || i >= b.size() || !a.get(i).equals(b.get(i))) {
        String first = show(a, i);
        String second = show(b, i);
        String contrast = first.equals(second) ? "one with other bytes" : second;
        found.add(kind + " " + i + " is " + first + " against " + contrast);
      }
    }
  }

  private static String show(List<?> items, int index) {
    return index < items.size() ? "[" + items.get(index) + "]" : "missing";
  }
}
