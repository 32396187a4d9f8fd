package dev.weft.comm.mpi;

import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Transfer;
import dev.weft.comm.mpi.binding.Messages;
import dev.weft.datatype.copy.Region;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A receive that takes its message with a matched probe, and so knows its length beforehand.
///
/// That keeps clear of two faults that a posted receive meets. Open MPI 5.0 writes all of a long
/// message even into a buffer that is too short. Between nodes, MPICH 5.0 on UCX never completes a
/// receive from any source whose message has already arrived.
final class ProbingReceive implements Transfer {
  private final MpiJob job;
  private final long comm;
  private final Region room;
  private final int from;
  private final int tag;
  private @Nullable Transfer matched;

  ProbingReceive(MpiJob job, long comm, Region room, int from, int tag) {
    this.job = job;
    this.comm = comm;
    this.room = room;
    this.from = from;
    this.tag = tag;
  }

  @Override
  public boolean holds() {
    if (matched == null) {
      Messages.Taken taken = job.messages.take(from, tag, comm);
      if (taken != null) {
        matched = MpiTransfer.receive(job, room, taken);
      }
    }
    return matched != null;
  }

  @Override
  public void await() {
    job.waiter.await(this);
    matched().await();
  }

  @Override
  public int source() {
    return matched().source();
  }

  @Override
  public int tag() {
    return matched().tag();
  }

  @Override
  public long bytes() {
    return matched().bytes();
  }

  @Override
  public String describe() {
    return Channel.describeMessage(from, Channel.ANY);
  }

  private Transfer matched() {
    return Objects.requireNonNull(matched);
  }
}
