package dev.weft.comm.mpi;

import dev.weft.comm.engine.Arrival;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Transfer;
import dev.weft.datatype.copy.Region;

/// A message that has come whole, through [NodeMail].
record Parcel(int source, int tag, Region content) implements Arrival {
  /// A send that was complete when it started.
  static final Transfer SENT =
      new Parcel(Channel.ANY, Channel.ANY, Regions.EMPTY).startReceive(Regions.EMPTY);

  @Override
  public long bytes() {
    return content.size();
  }

  @Override
  public Transfer startReceive(Region room) {
    return new Delivery(source, tag, content, room);
  }

  /// The thread that waits does the copying, since no other may be able to reach the room.
  private record Delivery(int source, int tag, Region content, Region room) implements Transfer {
    @Override
    public void await() {
      Regions.copy(content, room, Math.min(bytes(), room.size()));
      if (bytes() > room.size()) {
        throw Transfer.truncated(source, room.size());
      }
    }

    @Override
    public long bytes() {
      return content.size();
    }

    @Override
    public boolean holds() {
      return true;
    }

    @Override
    public String describe() {
      return "nothing";
    }
  }
}
