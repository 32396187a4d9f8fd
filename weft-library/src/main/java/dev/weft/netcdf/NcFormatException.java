package dev.weft.netcdf;

import java.io.IOException;
import java.nio.file.Path;

/// A file is not classic netCDF, is damaged, or ends before the data that was asked for.
public final class NcFormatException extends IOException {
  private static final long serialVersionUID = 1;

  /// Where the fault lies.
  private final long offset;

  /// What is wrong.
  private final String problem;

  /// Reports `problem`, found `offset` bytes into the file.
  public NcFormatException(String problem, long offset) {
    this("", problem, offset);
  }

  private NcFormatException(String prefix, String problem, long offset) {
    super(prefix + problem + (offset > 0 ? " (at byte " + offset + ")" : ""));
    this.problem = problem;
    this.offset = offset;
  }

  /// Returns the byte offset of the fault; 0 if the file as a whole is of the wrong kind.
  public long offset() {
    return offset;
  }

  /// Returns what is wrong, without the file's name and the offset.
  public String problem() {
    return problem;
  }

  /// Returns the same fault with a message that starts with the name of `file`.
  public NcFormatException in(Path file) {
    var named = new NcFormatException(file + ": ", problem, offset);
    named.setStackTrace(getStackTrace());
    return named;
  }
}
