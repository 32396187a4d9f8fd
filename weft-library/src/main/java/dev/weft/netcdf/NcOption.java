package dev.weft.netcdf;

import java.nio.file.OpenOption;

/// Options for creating a netCDF file, beside [NcFormat].
public enum NcOption implements OpenOption {
  /// Leaves the elements that nobody writes undefined, in all of the variables that the file is
  /// created with, as PnetCDF does.
  NO_FILL
}
