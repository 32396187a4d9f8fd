package dev.weft.datatype;

/// How a multidimensional array lies in memory or in a file.
public enum ArrayOrder {
  /// The last index varies fastest, as in C and netCDF (`MPI_ORDER_C`).
  ROW_MAJOR,
  /// The first index varies fastest, as in Fortran (`MPI_ORDER_FORTRAN`).
  COLUMN_MAJOR
}
