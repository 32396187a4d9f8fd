package dev.weft.io.transfer;

import dev.weft.comm.engine.Regions;
import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import dev.weft.io.plan.Footprint;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Bytes of a file, and the memory that they come from or go to. Every read and write is a list of
/// these, in which a later piece wins over an earlier one.
public final class Piece extends Footprint {
  /// The request that a piece is part of.
  public interface Origin {
    /// Pieces with the same key share one entry in [Extents].
    int key();

    /// Notes that values were out of range, and says so. Called on any rank's thread.
    RuntimeException outOfRange();
  }

  private final Region memory;
  private final long skip;
  private final Conversion conversion;
  private final @Nullable Origin origin;

  /// The positions `[from, to)` of `layout` hold the stored form of `memory`, from its stored byte
  /// `skip` on.
  public Piece(
      Layout layout,
      long base,
      long from,
      long to,
      Region memory,
      long skip,
      Conversion conversion,
      @Nullable Origin origin) {
    super(layout, base, from, to, conversion.storedWidth());
    this.memory = memory;
    this.skip = skip;
    this.conversion = conversion;
    this.origin = origin;
  }

  /// A piece whose memory holds the bytes as they are stored, from position `skip` on.
  public static Piece stored(Footprint file, Region memory, long skip) {
    return new Piece(
        file.layout(), file.base(), file.from(), file.to(), memory, skip, Conversion.NONE, null);
  }

  /// A piece that is one run of the file.
  public static Piece of(long offset, MemorySegment bytes) {
    Region memory = Regions.of(bytes);
    return new Piece(memory.layout(), offset, 0, memory.size(), memory, 0, Conversion.NONE, null);
  }

  /// Refuses memory that a transfer could only fail on, before it has begun.
  public static void requireUsable(Region memory, boolean writing) {
    if (!memory.reachableNow() && memory.size() > 0) {
      throw new IllegalStateException(
          "the buffer's arena is closed, or confined to another thread");
    }
    if (!writing && !memory.writable() && memory.size() > 0) {
      throw new IllegalArgumentException("cannot read into a read-only buffer");
    }
  }

  /// Whether other threads can use the memory of all these.
  public static boolean reachable(List<Piece> pieces) {
    for (int i = 0; i < pieces.size(); i++) {
      if (!pieces.get(i).memory.reachableFromAnyThread()) {
        return false;
      }
    }
    return true;
  }

  /// How much of the file a window should cover for these to be copied at full speed.
  static long windowWish(List<Piece> pieces) {
    long wish = 0;
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      long chunk = Mover.bestChunk(piece.memory.layout());
      if (chunk > 0) {
        double spread = (double) (piece.high() - piece.low()) / piece.bytes();
        wish = Math.max(wish, (long) (piece.conversion.storedBytes(chunk) * spread));
      }
    }
    return wish;
  }

  @Override
  public Piece slice(long from, long to) {
    return new Piece(layout(), base(), from, to, memory, skip + from - from(), conversion, origin);
  }

  /// The part that lies in `[low, high)`, or null.
  public @Nullable Piece within(long low, long high) {
    long from = positionAt(low);
    long to = positionAt(high);
    return from >= to ? null : to - from == bytes() ? this : slice(from, to);
  }

  /// The same bytes of the file, from a stored copy of what the memory holds now.
  public Piece snapshot() {
    Region copy = Regions.allocate(bytes());
    encode(Mover.forThisThread(), copy, 0);
    return new Piece(layout(), base(), from(), to(), copy, 0, Conversion.NONE, origin);
  }

  public @Nullable Origin origin() {
    return origin;
  }

  /// Puts the stored form at `position` of `target`. Returns the complaint if values were out of
  /// range; they are then replaced.
  public @Nullable RuntimeException encode(Mover mover, Region target, long position) {
    return complaint(mover.encode(memory, skip, target, position, bytes(), conversion));
  }

  /// The reverse of [#encode].
  public @Nullable RuntimeException decode(Mover mover, Region source, long position) {
    return complaint(mover.decode(source, position, memory, skip, bytes(), conversion));
  }

  /// The caller's own memory, if the system can read or write it as it is.
  @Nullable MemorySegment asIs() {
    if (conversion != Conversion.NONE || !contiguous()) {
      return null;
    }
    MemorySegment whole = memory.contiguousNative();
    return whole == null ? null : whole.asSlice(skip, bytes());
  }

  private @Nullable RuntimeException complaint(long outOfRange) {
    return outOfRange == 0 || origin == null ? null : origin.outOfRange();
  }
}
