package dev.weft.netcdf;

import java.nio.file.OpenOption;

/// A classic netCDF format. As an option, it chooses the format of a new file.
public enum NcFormat implements OpenOption {
  /// "Classic": six types, and every variable starts within the first 2 GiB.
  CDF1(1),
  /// "64-bit offset": six types, and variables of up to 4 GiB, or 4 GiB a record.
  CDF2(2),
  /// "64-bit data": eleven types, and variables of any size.
  CDF5(5);

  private final int version;

  NcFormat(int version) {
    this.version = version;
  }

  /// Returns the byte that follows `CDF` at the start of a file: 1, 2 or 5.
  public int version() {
    return version;
  }

  /// Returns whether files of this format can hold elements of `type`.
  public boolean supports(NcType type) {
    return this == CDF5 || type.compareTo(NcType.DOUBLE) <= 0;
  }

  /// Returns `CDF-1`, `CDF-2` or `CDF-5`.
  @Override
  public String toString() {
    return "CDF-" + version;
  }
}
