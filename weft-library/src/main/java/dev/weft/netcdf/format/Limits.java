package dev.weft.netcdf.format;

import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import org.jspecify.annotations.Nullable;

/// What each format can hold, and Weft's own limits.
public final class Limits {
  /// The most dimensions in one variable, as in netCDF-C.
  public static final int DIMENSIONS_PER_VARIABLE = 1024;

  /// The longest header that Weft reads or writes.
  public static final long HEADER_BYTES = 1L << 30;

  static final long UINT_MAX = 0xFFFF_FFFFL;

  private Limits() {}

  static long variableBytes(NcFormat format) {
    return switch (format) {
      case CDF1 -> Integer.MAX_VALUE - 3;
      case CDF2 -> UINT_MAX - 3;
      case CDF5 -> Long.MAX_VALUE - 3;
    };
  }

  /// Refuses types and dimension lengths that `format` lacks.
  static void checkDefinitions(Schema schema, NcFormat format) {
    if (format == NcFormat.CDF5) {
      return;
    }
    long longest = format == NcFormat.CDF1 ? Integer.MAX_VALUE : UINT_MAX - 3;
    for (NcDimension dimension : schema.dimensions()) {
      if (dimension.length() > longest) {
        throw new IllegalArgumentException(
            "%sdimension '%s' has length %d, but %s allows at most %d; use CDF-5"
                .formatted(
                    firstUser(schema, dimension),
                    dimension.name(),
                    dimension.length(),
                    format,
                    longest));
      }
    }
    for (NcAttribute attribute : schema.attributes()) {
      if (!format.supports(attribute.type())) {
        throw lacksType("global attribute '" + attribute.name(), attribute.type(), format);
      }
    }
    for (NcVariable variable : schema.variables()) {
      if (!format.supports(variable.type())) {
        throw lacksType("variable '" + variable.name(), variable.type(), format);
      }
      for (NcAttribute attribute : variable.attributes()) {
        if (!format.supports(attribute.type())) {
          String what = "attribute '" + variable.name() + ":" + attribute.name();
          throw lacksType(what, attribute.type(), format);
        }
      }
    }
  }

  private static IllegalArgumentException lacksType(String what, NcType type, NcFormat format) {
    return new IllegalArgumentException(
        "%s' has type %s, which %s lacks; use CDF-5".formatted(what, type.cdlName(), format));
  }

  /// Says why a variable is too large for `format`, or returns null. Only the variable that lies
  /// last may exceed the limit, because no offset depends on its size.
  static @Nullable String sizeFault(Sizes sizes, int variable, NcFormat format) {
    if (sizes.dataBytes(variable) <= variableBytes(format) || variable == sizes.last()) {
      return null;
    }
    return "variable '%s' takes %d bytes%s, but %s allows more than %d only in the last variable; use CDF-5"
        .formatted(
            sizes.name(variable),
            sizes.dataBytes(variable),
            sizes.isRecord(variable) ? " a record" : "",
            format,
            variableBytes(format));
  }

  private static String firstUser(Schema schema, NcDimension dimension) {
    return schema.variables().stream()
        .filter(variable -> variable.dimensions().contains(dimension))
        .map(variable -> "variable '" + variable.name() + "': ")
        .findFirst()
        .orElse("");
  }
}
