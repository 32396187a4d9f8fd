package dev.weft.netcdf;

/// Some values did not fit the type that they were converted to: netCDF's `NC_ERANGE`.
///
/// All the other values have moved. In a file, each of these became the variable's fill value; in
/// memory, the default fill value of the buffer's type.
public final class NcRangeException extends ArithmeticException {
  private static final long serialVersionUID = 1;

  /// Makes one with a message that names the variable.
  public NcRangeException(String message) {
    super(message);
  }
}
