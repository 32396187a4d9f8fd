package dev.weft.comm.engine;

import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/// Shorthands for plain runs of bytes.
public final class Regions {
  /// No bytes.
  public static final Region EMPTY = of(MemorySegment.NULL);

  private static final int MOST_HEAP_BYTES = 1 << 20;

  private Regions() {}

  /// New memory that any thread can reach, left to the collector.
  public static Region allocate(long bytes) {
    return bytes <= MOST_HEAP_BYTES
        ? of(new byte[(int) bytes])
        : of(Arena.ofAuto().allocate(bytes));
  }

  /// A packed copy, in memory as from [#allocate].
  public static Region copyOf(Region data) {
    Region copy = allocate(data.size());
    copy(data, copy, data.size());
    return copy;
  }

  public static Region of(MemorySegment bytes) {
    return Region.of(bytes, 0, Layout.run(0, bytes.byteSize()));
  }

  public static Region of(byte[] bytes) {
    return of(MemorySegment.ofArray(bytes));
  }

  /// Copies the first `bytes` of one region to the start of another.
  public static void copy(Region from, Region to, long bytes) {
    copy(from, 0, to, 0, bytes);
  }

  public static void copy(Region from, long fromPosition, Region to, long toPosition, long bytes) {
    if (bytes > 0) {
      from.copyTo(fromPosition, to, toPosition, bytes);
    }
  }
}
