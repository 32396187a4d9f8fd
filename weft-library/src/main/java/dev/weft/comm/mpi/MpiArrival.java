package dev.weft.comm.mpi;

import dev.weft.comm.engine.Arrival;
import dev.weft.comm.engine.Transfer;
import dev.weft.comm.mpi.binding.Messages;
import dev.weft.datatype.copy.Region;

/// A message that MPI's probe has found.
record MpiArrival(MpiJob job, Messages.Taken found) implements Arrival {
  @Override
  public int source() {
    return found.envelope().source();
  }

  @Override
  public int tag() {
    return found.envelope().tag();
  }

  @Override
  public long bytes() {
    return found.envelope().bytes();
  }

  @Override
  public Transfer startReceive(Region room) {
    return MpiTransfer.receive(job, room, found);
  }
}
