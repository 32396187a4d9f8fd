package dev.weft.cli.plot;

import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Selection;
import dev.weft.netcdf.Variable;
import java.io.IOException;

/// What the CF conventions say about a variable: its name for people, its units and its values.
final class Quantity {
  private Quantity() {}

  /// The attribute's text on one line, or nothing.
  static String text(NcVariable variable, String attribute) {
    return variable
        .attribute(attribute)
        .filter(found -> found.type() == NcType.CHAR)
        .map(NcAttribute::text)
        .map(text -> text.replaceAll("[\\s\\p{Cntrl}]+", " ").strip())
        .orElse("");
  }

  static String title(NcVariable variable) {
    String longName = text(variable, "long_name");
    String standardName = text(variable, "standard_name").replace('_', ' ');
    return !longName.isEmpty()
        ? longName
        : !standardName.isEmpty() ? standardName : variable.name();
  }

  static String withUnits(String name, NcVariable variable) {
    String units = text(variable, "units");
    return units.isEmpty() || units.equals("1") ? name : name + " (" + units + ")";
  }

  /// Reads values with CF packing applied, and NaN for those that are missing or infinite.
  static double[] read(Variable variable, Selection selection) throws IOException {
    double[] values = variable.readUnpacked(selection);
    for (int i = 0; i < values.length; i++) {
      values[i] =
          Double.isInfinite(values[i])
              ? Double.NaN
              : Math.clamp(values[i], -Numbers.LARGEST, Numbers.LARGEST);
    }
    return values;
  }
}
