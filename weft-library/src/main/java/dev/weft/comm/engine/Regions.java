package dev.weft.comm.engine;

import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import java.lang.foreign.MemorySegment;

/// Shorthands for plain runs of bytes.
public final class Regions {
  /// No bytes.
  public static final Region EMPTY = of(MemorySegment.NULL);

  private Regions() {}

  public static Region of(MemorySegment bytes) {
    return Region.of(bytes, 0, Layout.run(0, bytes.byteSize()));
  }

  public static Region of(byte[] bytes) {
    return of(MemorySegment.ofArray(bytes));
  }

  /// Copies the first `bytes` of one region to the start of another.
  public static void copy(Region from, Region to, long bytes) {
    if (bytes > 0) {
      Mover.forThisThread().copy(from, 0, to, 0, bytes);
    }
  }
}
