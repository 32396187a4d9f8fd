package dev.weft.datatype.copy;

import dev.weft.datatype.layout.Layout;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/// Native working memory, allocated on first use because most threads never need it.
final class Scratch {
  private static final int CACHE_LINE = 64;

  private final int bytes;
  private @Nullable Region region;

  Scratch(int bytes) {
    this.bytes = bytes;
  }

  Region region() {
    if (region == null) {
      region = Region.of(Arena.ofAuto().allocate(bytes, CACHE_LINE), 0, Layout.run(0, bytes));
    }
    return region;
  }
}
