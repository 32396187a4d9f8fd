package dev.weft.netcdf.format;

import dev.weft.netcdf.NcFormatException;
import java.io.IOException;
import java.util.Arrays;

/// What must hold for any bytes at all: they are refused as a bad file, or give a sound header.
///
/// `scripts/fuzz dev.weft.netcdf.format.HeaderFuzzTarget` runs this under Jazzer.
public final class HeaderFuzzTarget {
  private HeaderFuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] file) throws IOException {
    Header header;
    try {
      header = HeaderReader.check(Headers.source(file), file.length, _ -> {});
    } catch (NcFormatException e) {
      require(e.offset() >= 0 && e.offset() <= file.length, "the fault lies within the file");
      return;
    }
    Header again = HeaderReader.read(header.encode(header.recordCount()), file.length);
    require(again.schema().equals(header.schema()), "the schema survives encoding");
    require(again.recordCount() == header.recordCount(), "the record count survives encoding");
    require(Arrays.equals(Headers.begins(again), Headers.begins(header)), "offsets survive");
    require(header.size() <= header.dataStart(), "data follows the header");
    require(header.fileLength(header.maxRecords()) >= header.dataStart(), "no length overflows");
    require(header.schema().toBuilder().build().equals(header.schema()), "it can be rebuilt");
  }

  private static void require(boolean holds, String claim) {
    if (!holds) {
      throw new AssertionError("not so: " + claim);
    }
  }
}
