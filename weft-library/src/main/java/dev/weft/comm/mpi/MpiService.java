package dev.weft.comm.mpi;

import dev.weft.comm.engine.Service;
import dev.weft.comm.mpi.Agent.Note;
import dev.weft.datatype.copy.Region;
import java.lang.foreign.MemorySegment;

/// One rank's part in a service. It ends without anybody waiting: each rank tells rank 0 that it
/// has left, and after the last, rank 0 tells those that serve.
final class MpiService implements Service {
  private final Members members;
  private final Agent agent;
  private final Agent.Id id;
  private final Handler handler;
  private final boolean onEveryRank;
  private int departures;

  /// A service that rank 0 alone provides, unless `onEveryRank`.
  MpiService(Members members, Agent.Id id, Handler handler, boolean onEveryRank) {
    this.members = members;
    this.agent = members.job.agent;
    this.id = id;
    this.handler = handler;
    this.onEveryRank = onEveryRank;
  }

  void open() {
    if (onEveryRank || members.rank == 0) {
      agent.register(id, this);
    }
  }

  @Override
  public void request(int to, Region... parts) {
    agent.throttle(post(Note.REQUEST, to, parts));
  }

  void leave() {
    post(Note.LEAVE, 0).detach();
  }

  /// Called by the agent, for one note at a time.
  void receive(Note note, int source, MemorySegment content) {
    switch (note) {
      case REQUEST -> handler.handle(source, content);
      case END -> agent.unregister(id);
      case LEAVE -> {
        if (++departures == members.size()) {
          end();
        }
      }
    }
  }

  private void end() {
    for (int rank = 1; onEveryRank && rank < members.size(); rank++) {
      post(Note.END, rank).detach();
    }
    agent.unregister(id);
  }

  private MpiTransfer post(Note note, int to, Region... parts) {
    return agent.post(members.worldRank(to), new Agent.Header(id, note, members.rank), parts);
  }
}
