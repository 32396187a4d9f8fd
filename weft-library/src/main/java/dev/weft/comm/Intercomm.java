package dev.weft.comm;

import dev.weft.datatype.Buf;
import java.util.Arrays;

/// Two disjoint sets of ranks that send messages to each other: a source or a destination is a rank
/// of the other set. For collectives, [#merge] them. [Comm#intercomm] makes one.
public final class Intercomm extends PointToPoint implements AutoCloseable {
  private final Group local;
  private final Group remote;

  /// Both sets, the one whose first member is lower first. It carries this object's own
  /// collectives.
  private final Comm both;

  private Intercomm(Comm both, Group local, Group remote) {
    super(both.context, comesFirst(local, remote) ? local.size() : 0, remote.size());
    this.both = both;
    this.local = local;
    this.remote = remote;
  }

  static Intercomm create(Comm side, int leader, Comm bridge, int remoteLeader, int tag) {
    Group local = side.group();
    long[] mine = {side.context.owner.newKey(), local.size()};
    long[] theirs = new long[mine.length];
    boolean leads = side.rank() == leader;
    if (leads) {
      bridge.sendrecv(Buf.of(mine), remoteLeader, tag, Buf.of(theirs), remoteLeader, tag);
      theirs[0] = Math.min(mine[0], theirs[0]);
    }
    side.bcast(Buf.of(theirs), leader);
    int[] members = new int[(int) theirs[1]];
    if (leads) {
      bridge.sendrecv(Buf.of(local.members), remoteLeader, tag, Buf.of(members), remoteLeader, tag);
    }
    side.bcast(Buf.of(members), leader);
    Group remote = new Group(members, side.context.owner.number());
    if (remote.size() == 0 || remote.intersection(local).size() > 0) {
      throw side.context.error(
          ErrorClass.GROUP, "%s and %s are not two disjoint sets".formatted(local, remote));
    }
    Group all = comesFirst(local, remote) ? local.union(remote) : remote.union(local);
    return new Intercomm(
        new Comm(side.connect(all.members, theirs[0]), "intercomm"), local, remote);
  }

  /// The calling rank in its own set.
  public int rank() {
    return both.rank() - (comesFirst(local, remote) ? 0 : remote.size());
  }

  /// The number of ranks in the caller's set.
  public int size() {
    return local.size();
  }

  /// The number of ranks in the other set.
  public int remoteSize() {
    return remote.size();
  }

  /// The caller's set.
  public Group group() {
    return local;
  }

  /// The other set.
  public Group remoteGroup() {
    return remote;
  }

  /// The values that this rank has cached on this communicator.
  public CommAttributes attributes() {
    return both.attributes();
  }

  /// A new intercommunicator between the same sets. Collective over both.
  public Intercomm dup() {
    return new Intercomm(both.dup(), local, remote);
  }

  /// One communicator of both sets, each in its own order. Collective over both.
  ///
  /// @param high whether this set comes last; the same on all its ranks
  public Comm merge(boolean high) {
    int[] votes = new int[both.size()];
    both.allgather(Buf.of(new int[] {high ? 1 : 0}), Buf.of(votes));
    int second = comesFirst(local, remote) ? local.size() : remote.size();
    for (int rank = 0; rank < votes.length; rank++) {
      if (votes[rank] != votes[rank < second ? 0 : second]) {
        throw context.error(
            ErrorClass.NOT_SAME, "all ranks of a set must give merge the same value");
      }
    }
    return both.split(0, high ? 1 : 0);
  }

  /// How this communicator relates to another: the more distant of the two sets' results. Local.
  public Similarity compare(Intercomm other) {
    if (other == this) {
      return Similarity.IDENTICAL;
    }
    Similarity[] all = {
      Similarity.CONGRUENT, local.compare(other.local), remote.compare(other.remote)
    };
    Arrays.sort(all);
    return all[all.length - 1];
  }

  /// Frees this rank's handle, without waiting for other ranks.
  @Override
  public void close() {
    both.close();
  }

  private static boolean comesFirst(Group one, Group other) {
    return one.members[0] < other.members[0];
  }
}
