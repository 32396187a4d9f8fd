/// Classic netCDF files (CDF-1, CDF-2 and CDF-5), read and written by any number of ranks.
///
/// A [dev.weft.netcdf.Schema] describes a file. This package may depend on `dev.weft.io`,
/// `dev.weft.comm` and `dev.weft.datatype`.
@NullMarked
package dev.weft.netcdf;

import org.jspecify.annotations.NullMarked;
