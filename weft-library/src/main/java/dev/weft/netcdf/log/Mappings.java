package dev.weft.netcdf.log;

import dev.weft.comm.engine.Regions;
import dev.weft.datatype.copy.Region;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/// Segments as memory that any rank's thread can read, so that draining needs no buffer of its own.
final class Mappings implements AutoCloseable {
  private final Arena arena = Arena.ofShared();
  private final Map<Path, Region> mapped = new HashMap<>();

  /// All that the segment held when it was first asked for.
  Region of(Path segment) throws IOException {
    Region region = mapped.get(segment);
    if (region == null) {
      try (FileChannel channel = FileChannel.open(segment)) {
        region = Regions.of(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
      }
      mapped.put(segment, region);
    }
    return region;
  }

  @Override
  public void close() {
    arena.close();
  }
}
