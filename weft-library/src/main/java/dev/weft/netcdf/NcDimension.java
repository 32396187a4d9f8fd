package dev.weft.netcdf;

import java.util.Objects;

/// A named axis of one or more variables.
///
/// @param name the dimension's name
/// @param length the number of indices: at least 1, or 0 if the dimension is unlimited
/// @param unlimited whether this is the record dimension, whose length is the file's record count
public record NcDimension(String name, long length, boolean unlimited) {
  /// Checks that the length suits the kind of dimension.
  public NcDimension {
    Objects.requireNonNull(name, "name");
    if (unlimited ? length != 0 : length < 1) {
      throw new IllegalArgumentException(
          "dimension '%s' has length %d, but %s"
              .formatted(
                  name,
                  length,
                  unlimited
                      ? "an unlimited dimension has length 0"
                      : "only the unlimited dimension may be shorter than 1"));
    }
  }

  // Written out because the generated forms take tens of milliseconds to link on first use.
  @Override
  public boolean equals(Object other) {
    return other instanceof NcDimension that && length == that.length && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + Long.hashCode(length);
  }

  /// Returns the dimension as in CDL, such as `x = 10`.
  @Override
  public String toString() {
    return name + " = " + (unlimited ? "UNLIMITED" : Long.toString(length));
  }
}
