package dev.weft.netcdf.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcFormatException;
import java.io.IOException;

/// Tells a file's format from its first bytes, and for other kinds of file says what to do.
final class Magic {
  private static final String HDF5 = "\u0089HDF\r\n\u001a\n";

  private Magic() {}

  static NcFormat identify(ByteSource source, long fileLength) throws IOException {
    String start = text(source, 0, 4, fileLength);
    if (start.length() == 4 && start.startsWith("CDF")) {
      for (NcFormat format : NcFormat.values()) {
        if (start.charAt(3) == format.version()) {
          return format;
        }
      }
      throw new NcFormatException(
          "unknown netCDF version " + (int) start.charAt(3) + "; Weft reads 1, 2 and 5", 3);
    }
    throw new NcFormatException(describe(source, fileLength), 0);
  }

  private static String describe(ByteSource source, long fileLength) throws IOException {
    String start = text(source, 0, 256, fileLength);
    if (start.isEmpty()) {
      return "the file is empty, so it is not a netCDF file";
    }
    // An HDF5 file may start with a user block of 512, 1024, 2048... bytes.
    for (long at = 0; at >= 0 && at < fileLength; at = at == 0 ? 512 : 2 * at) {
      if (text(source, at, HDF5.length(), fileLength).equals(HDF5)) {
        return "this is a netCDF-4 (HDF5) file, and Weft reads only classic netCDF (CDF-1, CDF-2"
            + " and CDF-5); convert it with `nccopy -k cdf5 IN OUT`";
      }
    }
    if (start.startsWith("\u000e\u0003\u0013\u0001")) {
      return "this is an HDF4 file, not classic netCDF; convert it with `nccopy -k cdf5 IN OUT`,"
          + " from a netCDF-C built with HDF4 support";
    }
    if (start.startsWith("\u001f\u008b")) {
      return "this is a gzip file, not classic netCDF; unpack it with `gunzip`";
    }
    if (start.lines().anyMatch(line -> line.matches("(?:\u00ef\u00bb\u00bf)?\\s*netcdf\\s.*"))) {
      return "this is CDL text, not a netCDF file; make one from it with `weft gen -o OUT IN`";
    }
    return "this is not a classic netCDF file: it does not start with \"CDF\" and a version";
  }

  private static String text(ByteSource source, long offset, int length, long fileLength)
      throws IOException {
    var bytes = new byte[Math.clamp(fileLength - offset, 0, length)];
    return new String(bytes, 0, HeaderInput.fill(source, offset, bytes, bytes.length), ISO_8859_1);
  }
}
