package dev.weft.comm.collective;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Condition;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Waiter;
import dev.weft.datatype.copy.Region;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/// One rank's end of the shared memory through which a few ranks on one node run their collectives.
/// Each has a ring of slots to every other, so a short message costs one cache line and no lock. A
/// long message takes a slot too, for its stamp and length, and its bytes go by the channel.
///
/// A slot is published by the volatile write of its number, and freed by the release of its ring's
/// count of slots taken.
final class Rings {
  /// The memory grows with the square of the ranks.
  private static final int MOST_RANKS = 16;

  private static final int SLOTS = 8;
  private static final int SLOT_BYTES = 128;

  /// Offsets in a slot.
  private static final int NUMBER = 0;

  private static final int STAMP = 4;
  private static final int LENGTH = 8;
  private static final int DATA = 16;

  /// Offsets in a ring of what its receiver writes.
  private static final int TAKEN = SLOTS * SLOT_BYTES;

  private static final int CLOSED = TAKEN + 4;
  private static final int RING_BYTES = TAKEN + SLOT_BYTES;

  /// The longest message that fits in a slot.
  static final int SHORT_BYTES = SLOT_BYTES - DATA;

  private static final VarHandle INTS = JAVA_INT.varHandle();

  private final Channel channel;
  private final Waiter waiter;
  private final MemorySegment memory;
  private final Region whole;
  private final Ring[] outgoing;
  private final Ring[] incoming;

  /// Is told of a message that nobody will take.
  interface Unmatched {
    void report(int from, int stamp, int to);
  }

  private Rings(Channel channel, Waiter waiter, MemorySegment memory) {
    this.channel = channel;
    this.waiter = waiter;
    this.memory = memory;
    whole = Regions.of(memory);
    outgoing = new Ring[channel.size()];
    incoming = new Ring[channel.size()];
    for (int peer = 0; peer < outgoing.length; peer++) {
      outgoing[peer] = new Ring(channel.rank(), peer);
      incoming[peer] = new Ring(peer, channel.rank());
    }
  }

  /// Null on all ranks if they are too many or have no memory in common. Collective.
  static @Nullable Rings open(Channel channel, Waiter waiter) {
    long size = channel.size();
    MemorySegment memory =
        size < 2 || size > MOST_RANKS
            ? null
            : channel.shareMemory(size * size * RING_BYTES, fresh -> fresh.fill((byte) 0));
    return memory == null ? null : new Rings(channel, waiter, memory);
  }

  /// Publishes a message, with its bytes if it is short. Waits only while the ring is full.
  void put(int to, int stamp, Region data) {
    Ring ring = outgoing[to];
    if (ring.count - ring.knownTaken == SLOTS) {
      waiter.awaitUnannounced(ring);
      ring.knownTaken = ring.taken();
    }
    long slot = ring.slot(ring.count);
    long bytes = data.size();
    if (bytes <= SHORT_BYTES) {
      Regions.copy(data, 0, whole, slot + DATA, bytes);
    }
    memory.set(JAVA_INT, slot + STAMP, stamp);
    memory.set(JAVA_LONG, slot + LENGTH, bytes);
    INTS.setVolatile(memory, slot + NUMBER, ++ring.count);
    channel.wake(to);
  }

  /// Waits for the next message from a rank, and returns its stamp.
  int awaitStamp(int from) {
    Ring ring = incoming[from];
    waiter.await(ring);
    return memory.get(JAVA_INT, ring.slot(ring.count) + STAMP);
  }

  /// Frees the slot that [#awaitStamp] found and returns its message's length. A short message that
  /// is as long as `room` is copied there.
  long take(int from, Region room) {
    Ring ring = incoming[from];
    long slot = ring.slot(ring.count);
    long bytes = memory.get(JAVA_LONG, slot + LENGTH);
    if (bytes <= SHORT_BYTES && bytes == room.size()) {
      Regions.copy(whole, slot + DATA, room, 0, bytes);
    }
    INTS.setRelease(memory, ring.start + TAKEN, ++ring.count);
    return bytes;
  }

  /// Of two ranks, the later to close sees that the other has, and looks through both their rings.
  void close(Unmatched unmatched) {
    for (int peer = 0; peer < outgoing.length; peer++) {
      INTS.setVolatile(memory, incoming[peer].start + CLOSED, 1);
      if ((int) INTS.getVolatile(memory, outgoing[peer].start + CLOSED) != 0) {
        incoming[peer].reportLeftover(unmatched);
        outgoing[peer].reportLeftover(unmatched);
      }
    }
  }

  /// This rank's view of one ring. It holds when the rank can put, or take, the next message.
  private final class Ring implements Condition {
    final int from;
    final int to;
    final long start;
    final boolean sends;

    /// The messages that this rank has put or taken. Counts wrap around.
    int count;

    int knownTaken;

    Ring(int from, int to) {
      this.from = from;
      this.to = to;
      start = ((long) from * channel.size() + to) * RING_BYTES;
      sends = from == channel.rank();
    }

    long slot(int index) {
      return start + (long) (index & (SLOTS - 1)) * SLOT_BYTES;
    }

    int taken() {
      return (int) INTS.getVolatile(memory, start + TAKEN);
    }

    boolean has(int index) {
      return (int) INTS.getVolatile(memory, slot(index) + NUMBER) == index + 1;
    }

    void reportLeftover(Unmatched unmatched) {
      if (has(taken())) {
        unmatched.report(from, memory.get(JAVA_INT, slot(taken()) + STAMP), to);
      }
    }

    @Override
    public boolean holds() {
      return sends ? count - taken() < SLOTS : has(count);
    }

    @Override
    public String describe() {
      return sends ? "rank " + to + " to catch up" : "rank " + from + " to make the same call";
    }
  }
}
