package dev.weft.netcdf.format;

import java.io.IOException;
import java.nio.ByteBuffer;

/// Where a header's bytes come from.
@FunctionalInterface
public interface ByteSource {
  /// Reads bytes from `offset` on into the heap buffer `into`, and advances its position.
  ///
  /// @return how many were read, which may be fewer than fit; 0 or less at the end of the file
  int read(long offset, ByteBuffer into) throws IOException;
}
