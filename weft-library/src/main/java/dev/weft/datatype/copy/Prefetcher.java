package dev.weft.datatype.copy;

import dev.weft.datatype.layout.Layout;

/// Brings data into the cache just before it is read in short runs. A loop over those has too few
/// reads in flight to fetch them at the memory's speed.
final class Prefetcher {
  /// The data to fetch and then move at a time.
  static final int CHUNK = 64 << 10;

  /// Scattered data must stay in the last-level cache until all of it has been read.
  private static final int WIDEST_SPAN = 4 << 20;

  static final int FEWEST_BYTES = 4 << 10;

  private final Scratch waste = new Scratch(1);

  /// Fetches positions of a region whose layout ascends.
  void fetch(Region source, long position, long bytes) {
    Layout layout = source.layout();
    long low = layout.offsetAt(position);
    fetch(source, source.base() + low, layout.offsetAt(position + bytes - 1) + 1 - low, bytes);
  }

  /// Fetches `span` bytes of the region's memory, unless the `wanted` ones are too few of them.
  void fetch(Region source, long offset, long span, long wanted) {
    boolean pays = wanted >= FEWEST_BYTES && span <= Math.min(wanted * 5 / 2, WIDEST_SPAN);
    if (pays && offset >= 0 && offset <= source.memory.byteSize() - span) {
      Region target = waste.region();
      Copier.of(source, target, 1).touch(source.memory, offset, (int) span, target.memory);
    }
  }
}
