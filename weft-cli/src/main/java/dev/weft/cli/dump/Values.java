package dev.weft.cli.dump;

import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/// Reads single values out of data and attributes.
final class Values {
  private Values() {}

  /// The bits of element `index` of `stored`, read in that buffer's byte order.
  static long at(NcType type, ByteBuffer stored, int index) {
    return switch (type.size()) {
      case 1 -> stored.get(index);
      case 2 -> stored.getShort(2 * index);
      case 4 -> stored.getInt(4 * index);
      default -> stored.getLong(8 * index);
    };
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
