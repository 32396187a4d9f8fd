package dev.weft.comm.collective;

import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Chute;
import dev.weft.comm.engine.Condition;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Waiter;
import dev.weft.datatype.copy.Region;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// One rank's end of the shared memory through which a few ranks on one node run their collectives.
/// Each has a [Chute] of its own to every other, so nothing needs matching. A long message takes a
/// slot too, for its stamp and length, and its bytes go by the channel.
final class Rings {
  /// The memory grows with the square of the ranks.
  private static final int MOST_RANKS = 16;

  private final Channel channel;
  private final Waiter waiter;
  private final Ring[] outgoing;
  private final Ring[] incoming;

  /// Is told of a message that nobody will take.
  interface Unmatched {
    void report(int from, int stamp, int to);
  }

  private Rings(Channel channel, Waiter waiter, MemorySegment memory) {
    this.channel = channel;
    this.waiter = waiter;
    outgoing = new Ring[channel.size()];
    incoming = new Ring[channel.size()];
    for (int peer = 0; peer < outgoing.length; peer++) {
      outgoing[peer] = ring(memory, channel.rank(), peer);
      incoming[peer] = ring(memory, peer, channel.rank());
    }
  }

  /// Null on all ranks if they are too many or have no memory in common. Collective.
  static @Nullable Rings open(Channel channel, Waiter waiter) {
    long size = channel.size();
    MemorySegment memory =
        size < 2 || size > MOST_RANKS
            ? null
            : channel.shareMemory(
                size * size * Chute.bytes(Chute.SHORT_BYTES),
                fresh -> Chute.clear(fresh, Chute.SHORT_BYTES));
    return memory == null ? null : new Rings(channel, waiter, memory);
  }

  /// Publishes a message, with its bytes if it is short. Waits only while the ring is full.
  void put(int to, int stamp, Region data) {
    Ring ring = outgoing[to];
    while (!ring.chute.offer(data, ring.from, stamp)) {
      waiter.awaitUnannounced(ring);
    }
    channel.wake(to);
  }

  /// Waits for the next message from a rank, and frees its slot. A short one that is as long as
  /// `room` is copied there.
  Chute.Note take(int from, Region room) {
    Ring ring = incoming[from];
    Chute.Note note;
    while ((note = ring.chute.peek()) == null) {
      waiter.await(ring);
    }
    long bytes = note.content().size();
    if (bytes <= Chute.SHORT_BYTES && bytes == room.size()) {
      Regions.copy(note.content(), room, bytes);
    }
    ring.chute.remove(note);
    return note;
  }

  /// Of two ranks, the later to close sees that the other has, and looks through both their rings.
  void close(Unmatched unmatched) {
    for (int peer = 0; peer < outgoing.length; peer++) {
      incoming[peer].chute.bar(1);
      if (outgoing[peer].chute.barred()) {
        incoming[peer].reportLeftover(unmatched);
        outgoing[peer].reportLeftover(unmatched);
      }
    }
  }

  private Ring ring(MemorySegment memory, int from, int to) {
    var chute = new Chute(memory, from * channel.size() + to, Chute.SHORT_BYTES);
    return new Ring(chute, from, to, from == channel.rank());
  }

  /// This rank's view of one ring. It holds when the rank can put, or take, the next message.
  private record Ring(Chute chute, int from, int to, boolean sends) implements Condition {
    void reportLeftover(Unmatched unmatched) {
      Chute.Note note = chute.peek();
      if (note != null) {
        unmatched.report(from, note.tag(), to);
      }
    }

    @Override
    public boolean holds() {
      return sends ? chute.hasRoom() : chute.hasMessage();
    }

    @Override
    public String describe() {
      return sends ? "rank " + to + " to catch up" : "rank " + from + " to make the same call";
    }
  }
}
