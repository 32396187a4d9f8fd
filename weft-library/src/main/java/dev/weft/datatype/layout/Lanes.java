package dev.weft.datatype.layout;

import org.jspecify.annotations.Nullable;

/// A transposition: `count` copies of a widely scattered lane, which lie side by side in memory.
///
/// Walking one lane after another would fetch each cache line once for every lane in it. The whole
/// layout is one or more such groups of `count` lanes.
///
/// @param lane the cells of one lane, the first at offset 0
/// @param cell the bytes in each cell
/// @param stride the distance from a cell to its neighbour in the next lane
public record Lanes(Layout lane, int cell, long count, long stride) {
  /// At least two lanes must share a cache line.
  private static final int WIDEST_STRIDE = 32;

  /// Where a lane's cells are this close, reading the memory once for each lane costs less than
  /// tiles do.
  private static final int DENSE_STRIDE = 16;

  private static final int CACHE_LINE = 64;
  private static final int PAGE = 4096;

  /// The lines of a lane that needs less cache than this stay there for the next one.
  private static final int CACHE = 256 << 10;

  static @Nullable Lanes find(Repeat lane, long count, long stride) {
    long distance = Math.abs(stride);
    boolean sideBySide = lane.cell > 0 && distance >= lane.cell && distance <= WIDEST_STRIDE;
    boolean scattered = (lane.high() - lane.low()) / DENSE_STRIDE > lane.runCount();
    return sideBySide && scattered && overflowsCache(lane)
        ? new Lanes(lane, (int) lane.cell, count, stride)
        : null;
  }

  /// Cells that are a multiple of a power of two apart can use only some of the cache's sets.
  private static boolean overflowsCache(Repeat lane) {
    long strides = PAGE;
    for (Layout level = lane; level instanceof Repeat repeat; level = repeat.item) {
      strides |= repeat.stride;
    }
    long cellCost = Math.max(Long.lowestOneBit(strides), CACHE_LINE);
    return lane.runCount() > CACHE / cellCost && lane.high() - lane.low() > CACHE;
  }
}
