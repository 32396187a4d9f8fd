package dev.weft.comm.threads;

import dev.weft.comm.engine.Condition;
import dev.weft.comm.engine.Waiter;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The copy of a long message, cut into chunks so that both ranks' cores can work on it. The side
/// that begins it keeps taking chunks until none is left, so it never depends on the other.
final class SharedCopy implements Condition {
  private static final long LEAST_CHUNK_BYTES = 32 << 10;
  private static final int CHUNKS = 16;

  private final Region from;
  private final Region to;
  private final long bytes;
  private final long chunk;
  private final Waiter receiver;
  private final Waiter sender;
  private final AtomicLong taken = new AtomicLong();
  private final AtomicLong copied = new AtomicLong();
  private volatile @Nullable RuntimeException failure;

  SharedCopy(Region from, Region to, Waiter receiver, Waiter sender) {
    this.from = from;
    this.to = to;
    this.receiver = receiver;
    this.sender = sender;
    bytes = Math.min(from.size(), to.size());
    long best = Math.max(Mover.bestChunk(from.layout()), Mover.bestChunk(to.layout()));
    chunk = Math.max(best, Math.ceilDiv(bytes, CHUNKS * LEAST_CHUNK_BYTES) * LEAST_CHUNK_BYTES);
  }

  static boolean suits(Region from, Region to) {
    return Math.min(from.size(), to.size()) >= 2 * LEAST_CHUNK_BYTES
        && from.reachableFromAnyThread()
        && to.reachableFromAnyThread();
  }

  void work() {
    for (long at = taken.getAndAdd(chunk); at < bytes; at = taken.getAndAdd(chunk)) {
      long length = Math.min(chunk, bytes - at);
      try {
        Mover.forThisThread().copy(from, at, to, at, length);
      } catch (RuntimeException e) {
        failure = e;
      }
      if (copied.addAndGet(length) == bytes) {
        wakeBoth();
      }
    }
  }

  void wakeBoth() {
    receiver.wake();
    sender.wake();
  }

  @Nullable RuntimeException failure() {
    return failure;
  }

  @Override
  public boolean holds() {
    return copied.get() == bytes;
  }

  @Override
  public String describe() {
    return "a copy of " + bytes + " bytes";
  }
}
