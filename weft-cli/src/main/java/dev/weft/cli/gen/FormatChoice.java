package dev.weft.cli.gen;

import dev.weft.cli.support.Kinds;
import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcType;
import org.jspecify.annotations.Nullable;

/// Picks the format of the file: the user's flag, or else the `_Format` attribute, or else the
/// oldest that has all the types in use.
final class FormatChoice {
  private final @Nullable NcFormat flagged;
  private @Nullable NcFormat declared;
  private @Nullable Use firstNewType;

  private record Use(NcType type, Place place) {}

  FormatChoice(@Nullable NcFormat flagged) {
    this.flagged = flagged;
  }

  void declare(String kind, Place place) throws CdlException {
    if (flagged == null) {
      try {
        declared = Kinds.parse(kind);
      } catch (IllegalArgumentException e) {
        throw place.error("_Format: " + e.getMessage() + "; -k overrides the attribute");
      }
    }
  }

  void use(NcType type, Place place) {
    if (firstNewType == null && !NcFormat.CDF1.supports(type)) {
      firstNewType = new Use(type, place);
    }
  }

  NcFormat decide() throws CdlException {
    NcFormat asked = flagged != null ? flagged : declared;
    if (firstNewType == null) {
      return asked == null ? NcFormat.CDF1 : asked;
    }
    if (asked != null && asked != NcFormat.CDF5) {
      String type = firstNewType.type().cdlName();
      throw firstNewType.place().error(asked + " has no type " + type + "; use -k cdf5");
    }
    return NcFormat.CDF5;
  }
}
