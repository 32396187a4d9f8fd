package dev.weft.cli.dump;

import dev.weft.netcdf.NcType;
import java.util.OptionalInt;

/// The significant digits that the user asked for.
record Precision(OptionalInt floats, OptionalInt doubles) {
  static final Precision DEFAULT = new Precision(OptionalInt.empty(), OptionalInt.empty());

  private static final int MAX_DIGITS = 20;

  /// Reads `F` or `F,D`.
  static Precision parse(String text) {
    int comma = text.indexOf(',');
    return comma < 0
        ? new Precision(count(text), OptionalInt.empty())
        : new Precision(count(text.substring(0, comma)), count(text.substring(comma + 1)));
  }

  private static OptionalInt count(String text) {
    int digits = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (digits < 1 || digits > MAX_DIGITS) {
      throw new IllegalArgumentException(
          "'%s' is not a number of digits from 1 to %d".formatted(text, MAX_DIGITS));
    }
    return OptionalInt.of(digits);
  }

  int digits(NcType type) {
    return type == NcType.FLOAT ? floats.orElse(7) : doubles.orElse(15);
  }

  /// Whether the user's choice takes the place of `C_format` for this type.
  boolean overrides(NcType type) {
    return (type == NcType.FLOAT && floats.isPresent())
        || (type == NcType.DOUBLE && doubles.isPresent());
  }
}
