package dev.weft.comm.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import dev.weft.comm.mpi.binding.MemoryFile;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// Blocks of memory that the processes of one node share. Each process cuts blocks from a file of
/// its own, and everyone keeps what they have mapped, so a block's second use costs no system call.
///
/// A block counts its users in its first word. That is how its owner learns, with no message, that
/// it is free again.
final class NodeMemory {
  static final VarHandle LONGS = JAVA_LONG.varHandle();

  /// A multiple of every page size, as offsets of mappings must be.
  private static final long SMALLEST_BLOCK = 64 << 10;

  private static final long HEADER_BYTES = 4096;

  /// How many blocks in use to pass over before making a new one.
  private static final int MOST_LOOKS = 16;

  private final MemoryFile[] files;
  private final int self;
  private final boolean available;
  private final Map<Long, Queue<Block>> ownBySize = new HashMap<>();
  private final Map<Integer, Map<Long, Block>> mappedByOwner = new HashMap<>();
  private long end;

  /// A range of its owner's file.
  record Block(long offset, MemorySegment whole) {
    MemorySegment content() {
      return whole.asSlice(HEADER_BYTES);
    }

    /// Ends one user's use.
    void release() {
      long _ = (long) LONGS.getAndAdd(whole, 0L, -1L);
    }

    private boolean claim(int users) {
      return LONGS.compareAndSet(whole, 0L, 0L, (long) users);
    }
  }

  NodeMemory(MemoryFile[] files, int self, boolean available) {
    this.files = files;
    this.self = self;
    this.available = available;
  }

  /// Whether the processes of every node can map each other's blocks.
  boolean available() {
    return available;
  }

  /// A block of this process that holds at least `bytes`, or null if the system refuses.
  synchronized @Nullable Block take(long bytes, int users) {
    long size =
        Math.max(SMALLEST_BLOCK, Long.highestOneBit(Math.addExact(bytes, HEADER_BYTES) - 1) << 1);
    Queue<Block> own = ownBySize.computeIfAbsent(size, _ -> new ArrayDeque<>());
    for (int look = Math.min(own.size(), MOST_LOOKS); look > 0; look--) {
      if (own.element().claim(users)) {
        return own.element();
      }
      own.add(own.remove());
    }
    MemorySegment fresh = files[self].resize(end + size) ? files[self].map(end, size) : null;
    if (fresh == null) {
      return null;
    }
    Block block = new Block(end, fresh);
    end += size;
    own.add(block);
    block.claim(users);
    return block;
  }

  /// A block that another process took.
  synchronized Block find(int owner, long offset, long size) {
    Map<Long, Block> mapped = mappedByOwner.computeIfAbsent(owner, _ -> new HashMap<>());
    Block block = mapped.get(offset);
    if (block == null) {
      MemorySegment memory = files[owner].map(offset, size);
      if (memory == null) {
        throw new CommException(
            ErrorClass.OTHER,
            "cannot map %d bytes of rank %d's shared memory (rank %d)"
                .formatted(size, owner, self));
      }
      block = new Block(offset, memory);
      mapped.put(offset, block);
    }
    return block;
  }
}
