package dev.weft.comm.engine;

import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Native memory on loan, which any thread may use. Fresh pages cost more than copying into them,
/// so returned buffers are kept, a bounded number of each power of two.
public final class Scratch implements AutoCloseable {
  private static final int SMALLEST_SHIFT = 8;
  private static final int LARGEST_SHIFT = 26;
  private static final long KEPT_BYTES_PER_SIZE = 4 << 20;
  private static final int FEWEST_KEPT = 2;
  private static final int ALIGNMENT = 64;
  private static final List<ArrayDeque<Scratch>> SHELVES =
      Stream.generate(ArrayDeque<Scratch>::new).limit(LARGEST_SHIFT + 1).toList();

  private final MemorySegment memory;

  /// Set where the buffer is too large to keep, or to leave to the collector.
  private final @Nullable Arena owner;

  /// The parts last asked for, at the start and elsewhere. Small calls ask for the same ones again.
  private @Nullable Part first;

  private @Nullable Part other;

  private record Part(long offset, MemorySegment bytes, Region region) {}

  private Scratch(MemorySegment memory, @Nullable Arena owner) {
    this.memory = memory;
    this.owner = owner;
  }

  /// At least `bytes` of memory, with any content.
  @SuppressWarnings("MustBeClosedChecker") // The result owns the arena.
  public static Scratch take(long bytes) {
    int shift = Math.max(SMALLEST_SHIFT, 64 - Long.numberOfLeadingZeros(Math.max(bytes, 1) - 1));
    if (shift > LARGEST_SHIFT) {
      Arena owner = Arena.ofShared();
      return new Scratch(owner.allocate(bytes, ALIGNMENT), owner);
    }
    ArrayDeque<Scratch> shelf = SHELVES.get(shift);
    Scratch kept;
    synchronized (shelf) {
      kept = shelf.pollLast();
    }
    return kept != null ? kept : new Scratch(Arena.ofAuto().allocate(1L << shift, ALIGNMENT), null);
  }

  /// A packed copy of `data`.
  public static Scratch copyOf(Region data) {
    long bytes = data.size();
    Scratch copy = take(bytes);
    Mover.forThisThread().copy(data, 0, copy.region(bytes), 0, bytes);
    return copy;
  }

  public MemorySegment memory() {
    return memory;
  }

  /// The first `bytes` of the memory.
  public Region region(long bytes) {
    return region(0, bytes);
  }

  public Region region(long offset, long bytes) {
    return part(offset, bytes).region;
  }

  public MemorySegment slice(long offset, long bytes) {
    return part(offset, bytes).bytes;
  }

  private Part part(long offset, long bytes) {
    Part part = offset == 0 ? first : other;
    if (part == null || part.offset != offset || part.bytes.byteSize() != bytes) {
      MemorySegment slice = memory.asSlice(offset, bytes);
      part = new Part(offset, slice, Regions.of(slice));
      if (offset == 0) {
        first = part;
      } else {
        other = part;
      }
    }
    return part;
  }

  /// Gives the memory back. Call it once, and only when no transfer can still touch the memory.
  @Override
  public void close() {
    if (owner != null) {
      owner.close();
      return;
    }
    int shift = Long.numberOfTrailingZeros(memory.byteSize());
    ArrayDeque<Scratch> shelf = SHELVES.get(shift);
    synchronized (shelf) {
      if (shelf.size() < Math.max(FEWEST_KEPT, KEPT_BYTES_PER_SIZE >> shift)) {
        shelf.addLast(this);
      }
    }
  }
}
