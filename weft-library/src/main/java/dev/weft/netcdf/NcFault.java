package dev.weft.netcdf;

/// One way in which a file departs from the classic netCDF format, as [NcCheck] reports it.
///
/// @param kind how serious it is
/// @param offset the byte at which it lies
/// @param length the number of bytes at fault, or 0 if it is not a matter of certain bytes
/// @param problem what is wrong, in words
public record NcFault(Kind kind, long offset, long length, String problem) {
  /// How serious a fault is.
  public enum Kind {
    /// The file is valid, but this may surprise its readers.
    WARNING,
    /// Padding in the header is not zero. Readers ignore it, and it is safe to repair.
    PADDING,
    /// The file breaks a rule of the format, but Weft can open it.
    ERROR,
    /// The file cannot be opened. What lies beyond this fault is not checked.
    FATAL
  }
}
