package dev.weft.cli.support;

import dev.weft.netcdf.NcFormat;
import java.util.Locale;

/// The names that the netCDF tools have for the file formats.
public final class Kinds {
  private Kinds() {}

  /// The format that `kind` names, in any spelling that `ncgen` or `nccopy` takes.
  ///
  /// @throws IllegalArgumentException if it names none of the three classic formats
  public static NcFormat parse(String kind) {
    return switch (kind.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "")) {
      case "classic", "nc3", "cdf1", "1" -> NcFormat.CDF1;
      case "64bitoffset", "nc6", "cdf2", "2", "6" -> NcFormat.CDF2;
      case "64bitdata", "nc5", "cdf5", "5" -> NcFormat.CDF5;
      default ->
          throw new IllegalArgumentException(
              "cannot write the kind '%s'; the choices are classic, 64-bit offset and cdf5"
                  .formatted(kind));
    };
  }

  /// What `ncdump -k` calls `format`.
  public static String name(NcFormat format) {
    return switch (format) {
      case CDF1 -> "classic";
      case CDF2 -> "64-bit offset";
      case CDF5 -> "cdf5";
    };
  }
}
