package dev.weft.cli.dump;

import dev.weft.datatype.Datatype;
import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;

/// Reads values for printing. Any number is handled in a *wide form*: an integer as a long, and a
/// float or double as the bits of a double.
final class Values {
  private Values() {}

  /// The type to read elements as, for their wide form.
  static Datatype wideType(NcType type) {
    return type.isFloating()
        ? Datatype.DOUBLE
        : type == NcType.UINT64 ? Datatype.ULONG : Datatype.LONG;
  }

  /// The wide form of the element that has these bits.
  static long widen(NcType type, long bits) {
    return type.isFloating() ? Double.doubleToRawLongBits(type.toDouble(bits)) : type.toLong(bits);
  }

  /// The values of a numeric attribute in their wide form.
  static long[] wide(NcAttribute attribute) {
    return attribute.type().isFloating()
        ? Arrays.stream(attribute.doubles()).mapToLong(Double::doubleToRawLongBits).toArray()
        : attribute.longs();
  }

  static double toDouble(NcType type, long wide) {
    return type.isFloating() ? Double.longBitsToDouble(wide) : type.toDouble(wide);
  }

  /// A text attribute as a C program sees it: up to the first NUL.
  static Optional<String> text(NcVariable variable, String name) {
    return variable.attribute(name).flatMap(Values::text);
  }

  static Optional<String> text(NcAttribute attribute) {
    if (attribute.type() != NcType.CHAR) {
      return Optional.empty();
    }
    String text = new String(attribute.bytes(), StandardCharsets.UTF_8);
    int nul = text.indexOf(0);
    return Optional.of(nul < 0 ? text : text.substring(0, nul));
  }
}
