package dev.weft.comm.mpi;

import dev.weft.comm.engine.Arrival;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Chute;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.mpi.NodeMemory.Block;
import dev.weft.comm.mpi.binding.Messages;
import dev.weft.datatype.copy.Region;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// The messages of a communicator whose processes are all on one node. Short ones go through a
/// [Chute], in less time than the calls into MPI would take. The rest go by MPI.
///
/// Neither kind overtakes the other. A message that goes by MPI bars the chute until the receiver
/// has queued it, and the receiver empties the chute first.
final class NodeMail {
  private static final int LONGEST = 16 << 10;

  /// Past this much unreceived data, messages wait in MPI and not on the heap.
  private static final long MOST_QUEUED_BYTES = 1 << 20;

  private static final int PARCEL_OVERHEAD_BYTES = 128;

  private final MpiJob job;
  private final long comm;
  private final int rank;
  private final Block memory;
  private final Chute[] chutes;
  private final Chute mine;

  // Guarded by the inbox.
  private final Queue<Arrival> queue = new ArrayDeque<>();
  private long queuedBytes;

  private NodeMail(Members members, long comm, Block memory) {
    this.comm = comm;
    this.memory = memory;
    job = members.job;
    rank = members.rank;
    chutes = new Chute[members.size()];
    for (int to = 0; to < chutes.length; to++) {
      chutes[to] = new Chute(memory.content(), to, LONGEST);
    }
    mine = chutes[rank];
  }

  /// Null on all ranks unless they share memory. Collective, before any other message is sent.
  static @Nullable NodeMail open(Members members, long comm, Holdings holdings) {
    Block memory =
        holdings.shareBlock(
            members.size() * Chute.bytes(LONGEST), fresh -> Chute.clear(fresh, LONGEST));
    return memory == null ? null : new NodeMail(members, comm, memory);
  }

  /// Sends a message at once, or returns false.
  boolean send(Region data, int to, int tag) {
    return chutes[to].carry(data, rank, tag);
  }

  /// Must come before each message that goes by MPI.
  void announce(int to) {
    chutes[to].bar(1);
  }

  /// As `Channel.probe`.
  @Nullable Arrival probe(int from, int tag, boolean take) {
    Arrival found = find(from, tag, take);
    return found == null && collect() ? find(from, tag, take) : found;
  }

  void close() {
    memory.release();
  }

  private @Nullable Arrival find(int from, int tag, boolean take) {
    if (queue.isEmpty()) {
      return null;
    }
    for (Iterator<Arrival> each = queue.iterator(); each.hasNext(); ) {
      Arrival message = each.next();
      if (message.suits(from, tag)) {
        if (take) {
          each.remove();
          weigh(message, -1);
        }
        return message;
      }
    }
    return null;
  }

  /// Queues what has come, and tells whether anything had.
  private boolean collect() {
    int before = queue.size();
    emptyChute();
    for (Messages.Taken taken;
        mine.barred() && (taken = job.messages.take(Channel.ANY, Channel.ANY, comm)) != null; ) {
      emptyChute();
      queue.add(new MpiArrival(job, taken));
      mine.bar(-1);
    }
    return queue.size() > before;
  }

  private void emptyChute() {
    for (Chute.Note note; (note = mine.peek()) != null; mine.remove(note)) {
      Parcel parcel = new Parcel(note.source(), note.tag(), Regions.copyOf(note.content()));
      queue.add(parcel);
      weigh(parcel, 1);
    }
  }

  private void weigh(Arrival message, int sign) {
    boolean wasFull = queuedBytes > MOST_QUEUED_BYTES;
    queuedBytes += message instanceof Parcel ? sign * (message.bytes() + PARCEL_OVERHEAD_BYTES) : 0;
    if (wasFull != queuedBytes > MOST_QUEUED_BYTES) {
      mine.bar(wasFull ? -1 : 1);
    }
  }
}
