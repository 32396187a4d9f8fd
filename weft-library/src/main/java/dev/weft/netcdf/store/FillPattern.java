package dev.weft.netcdf.store;

import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// A fill value as files store it, repeated so that filling is a few plain copies.
record FillPattern(long bits, int width, Region block) {
  private static final int BLOCK_BYTES = 4096;

  /// Most variables have one of a few fill values, and share its block.
  private static final @Nullable FillPattern[] RECENT = new FillPattern[61];

  static FillPattern of(long bits, int width) {
    int place = Math.floorMod(31 * Long.hashCode(bits) + width, RECENT.length);
    FillPattern pattern = RECENT[place];
    if (pattern == null || pattern.bits != bits || pattern.width != width) {
      byte[] block = new byte[BLOCK_BYTES];
      for (int i = 0; i < block.length; i++) {
        block[i] = (byte) (bits >>> (Byte.SIZE * (width - 1 - i % width)));
      }
      pattern =
          new FillPattern(
              bits, width, Region.of(MemorySegment.ofArray(block), 0, Layout.run(0, BLOCK_BYTES)));
      RECENT[place] = pattern;
    }
    return pattern;
  }

  /// Memory that holds at least that many bytes of the pattern.
  Region repeatedTo(long bytes) {
    return bytes <= BLOCK_BYTES
        ? block
        : block.withLayout(block.layout().repeat(Math.ceilDiv(bytes, BLOCK_BYTES), 0));
  }
}
