package dev.weft.comm.threads;

import dev.weft.comm.engine.Chute;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/// The chute into each [Mailbox] of a channel. Each is made for its first message, since most
/// mailboxes never get one.
final class Chutes {
  private static final int ALIGNMENT = 128;

  private final AtomicReferenceArray<@Nullable Chute> made;

  Chutes(int ranks) {
    made = new AtomicReferenceArray<>(ranks);
  }

  @Nullable Chute find(int rank) {
    return made.get(rank);
  }

  Chute to(int rank) {
    Chute chute = made.get(rank);
    return chute != null ? chute : make(rank);
  }

  private Chute make(int rank) {
    MemorySegment zeros = Arena.ofAuto().allocate(Chute.bytes(Send.SMALL_BYTES), ALIGNMENT);
    made.compareAndSet(rank, null, new Chute(zeros, 0, Send.SMALL_BYTES));
    return to(rank);
  }
}
