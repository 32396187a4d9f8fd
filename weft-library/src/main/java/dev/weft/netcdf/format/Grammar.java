package dev.weft.netcdf.format;

import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcType;
import java.util.List;

/// The constants of the header's encoding, which its reader and writer share.
final class Grammar {
  static final int MAGIC = 'C' << 24 | 'D' << 16 | 'F' << 8;
  static final int DIMENSIONS = 10;
  static final int VARIABLES = 11;
  static final int ATTRIBUTES = 12;

  /// A type's code is one more than its position here.
  static final List<NcType> TYPES = List.of(NcType.values());

  private Grammar() {}

  /// Returns the width of counts, lengths and ids.
  static int countWidth(NcFormat format) {
    return format == NcFormat.CDF5 ? 8 : 4;
  }

  static int offsetWidth(NcFormat format) {
    return format == NcFormat.CDF1 ? 4 : 8;
  }

  /// Returns the `vsize` field of a variable, which saturates in the 32-bit formats.
  static long storedSize(long dataBytes, NcFormat format) {
    long size = Sizes.padded(dataBytes);
    return format == NcFormat.CDF5 ? size : Math.min(size, Limits.UINT_MAX);
  }
}
