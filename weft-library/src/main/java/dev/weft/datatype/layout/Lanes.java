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

  /// With fewer cells, or with all of them this close, a lane's cache lines stay for the next one.
  private static final int FEWEST_CELLS = 33;

  private static final int SHORTEST_SPAN = 32 * 1024;

  static @Nullable Lanes find(Repeat lane, long count, long stride) {
    long distance = Math.abs(stride);
    boolean sideBySide = lane.cell > 0 && distance >= lane.cell && distance <= WIDEST_STRIDE;
    boolean scattered =
        lane.runCount() >= FEWEST_CELLS && lane.high() - lane.low() >= SHORTEST_SPAN;
    return sideBySide && scattered ? new Lanes(lane, (int) lane.cell, count, stride) : null;
  }
}
