package dev.weft.comm;

import dev.weft.comm.collective.Wire;
import dev.weft.comm.engine.Arrival;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Crew;
import dev.weft.comm.engine.Engine;
import dev.weft.comm.engine.Lane;
import dev.weft.comm.engine.Rank;
import dev.weft.datatype.Buf;
import dev.weft.datatype.copy.Region;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One rank's end of a communicator: its members and its channels. The channel for the program's
/// messages is apart from those for collectives, so neither can match the other.
final class Context {
  final Engine engine;
  final Rank owner;
  final Group group;
  final Channel channel;
  private final Wire wire;
  private @Nullable Background background;
  private volatile int @Nullable [] nodes;
  private volatile boolean closed;

  /// Where nonblocking collectives run, in the order of their calls.
  record Background(Lane lane, Wire wire) {}

  Context(Engine engine, int[] members, Channel channel) {
    this.engine = engine;
    this.owner = engine.rank();
    this.group = new Group(members, owner.number());
    this.channel = channel;
    this.wire = Wire.fast(channel.twin(), owner);
  }

  /// Collective over `members`, which are ranks of the whole job.
  static Context connect(Engine engine, int[] members, long key) {
    return new Context(engine, members, engine.connect(members, key));
  }

  Wire wire() {
    checkOpen();
    return wire;
  }

  Background background() {
    checkOpen();
    if (background == null) {
      background = new Background(new Lane(owner, "collectives"), new Wire(channel.fork(), owner));
    }
    return background;
  }

  Crew crew() {
    checkOpen();
    return new Crew(owner, channel.fork(), nodes());
  }

  /// Each rank's node, numbered from 0 in order of appearance.
  int[] nodes() {
    int[] known = nodes;
    if (known == null) {
      known = new int[group.size()];
      Map<Integer, Integer> numbers = new HashMap<>();
      for (int rank = 0; rank < known.length && !channel.sharesMemory(); rank++) {
        known[rank] =
            numbers.computeIfAbsent(engine.node(group.members[rank]), _ -> numbers.size());
      }
      nodes = known;
    }
    return known;
  }

  void checkOpen() {
    if (closed) {
      throw error(ErrorClass.COMM, "the communicator is closed");
    }
  }

  void checkPeer(int rank, int peers) {
    if ((rank < 0 || rank >= peers) && rank != Comm.PROC_NULL) {
      throw error(ErrorClass.RANK, "there is no rank %d among %d ranks".formatted(rank, peers));
    }
  }

  Region writable(Buf buf) {
    Region region = Region.of(buf);
    if (!region.writable()) {
      throw error(ErrorClass.BUFFER, "cannot receive into read-only memory");
    }
    return region;
  }

  /// Refuses memory that only this thread may touch.
  void checkShared(Region memory, String use) {
    if (!memory.reachableFromAnyThread()) {
      throw error(
          ErrorClass.BUFFER,
          "%s cannot use memory from a confined arena; use an array, Arena.ofShared() or Arena.ofAuto()"
              .formatted(use));
    }
  }

  CommException error(ErrorClass errorClass, String problem) {
    return new CommException(errorClass, problem + " (rank " + owner.number() + ")");
  }

  void close() {
    if (closed) {
      return;
    }
    closed = true;
    Background last = background;
    if (last != null) {
      last.lane.closeAfter(last.wire::close);
    }
    wire.close();
    channel.close(this::reportUnreceived);
  }

  private void reportUnreceived(Arrival message) {
    String what =
        "a message from rank %d with tag %d was never received"
            .formatted(group.members[message.source()], message.tag());
    owner.leaks().note(what, false);
  }
}
