package dev.weft.comm.mpi;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Scratch;
import dev.weft.comm.engine.Transfer;
import dev.weft.comm.mpi.binding.Messages;
import dev.weft.comm.mpi.binding.Messages.Outcome;
import dev.weft.datatype.copy.Region;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// An MPI request. One run of native memory goes to MPI as it is; anything else goes through a
/// packed copy, since the collector may move an array and MPI knows nothing of layouts.
final class MpiTransfer implements Transfer {
  private static final long LONG_BYTES = 64 << 10;
  private static final Outcome UNKNOWN = new Outcome(Channel.ANY, Channel.ANY, 0);

  private final MpiJob job;

  /// Where a receive's bytes belong; null in a send.
  private final @Nullable Region room;

  private final @Nullable Scratch copy;

  /// What MPI reads or writes. Holding it keeps it from the collector.
  private final MemorySegment memory;

  private int peer;
  private long request;

  private boolean done;
  private Outcome outcome = UNKNOWN;

  private MpiTransfer(
      MpiJob job, @Nullable Region room, @Nullable Scratch copy, MemorySegment memory) {
    this.job = job;
    this.room = room;
    this.copy = copy;
    this.memory = memory;
  }

  /// A send of `data`, to be started with [#send].
  static MpiTransfer of(MpiJob job, Region data) {
    MemorySegment direct = direct(data);
    return direct != null
        ? new MpiTransfer(job, null, null, direct)
        : of(job, Scratch.copyOf(data), data.size());
  }

  /// A send of the start of `packed`, which it gives back when it is complete.
  static MpiTransfer of(MpiJob job, Scratch packed, long bytes) {
    return new MpiTransfer(job, null, packed, packed.slice(0, bytes));
  }

  MpiTransfer send(int to, int tag, long comm, boolean synchronous) {
    return started(job.messages.send(memory, to, tag, comm, synchronous), to);
  }

  static MpiTransfer receive(MpiJob job, Region room, int from, int tag, long comm) {
    MpiTransfer receive = into(job, room, room.size());
    return receive.started(job.messages.receive(receive.memory, from, tag, comm), from);
  }

  static MpiTransfer receive(MpiJob job, Region room, Messages.Taken taken) {
    MpiTransfer receive = into(job, room, taken.envelope().bytes());
    receive.outcome = taken.envelope();
    long request = job.messages.receive(taken.message(), receive.memory);
    return receive.started(request, taken.envelope().source());
  }

  private static MpiTransfer into(MpiJob job, Region room, long bytes) {
    MemorySegment direct = direct(room);
    if (direct != null && bytes <= room.size()) {
      return new MpiTransfer(job, room, null, direct);
    }
    Scratch copy = Scratch.take(bytes);
    return new MpiTransfer(job, room, copy, copy.slice(0, bytes));
  }

  /// Memory that this thread may not touch is left to the copy, which throws as it does on threads.
  private static @Nullable MemorySegment direct(Region region) {
    MemorySegment run = region.size() == 0 ? MemorySegment.NULL : region.contiguousNative();
    return run != null && run.scope().isAlive() && run.isAccessibleBy(Thread.currentThread())
        ? run
        : null;
  }

  private MpiTransfer started(long request, int peer) {
    this.request = request;
    this.peer = peer;
    if (memory.byteSize() >= LONG_BYTES) {
      job.longTransfers.incrementAndGet();
    }
    return this;
  }

  @Override
  public boolean holds() {
    if (!done && test()) {
      done = true;
      if (memory.byteSize() >= LONG_BYTES) {
        job.longTransfers.decrementAndGet();
      }
    }
    return done;
  }

  private boolean test() {
    if (room == null || !outcome.equals(UNKNOWN)) {
      return job.messages.test(request);
    }
    Outcome got = job.messages.testReceive(request);
    if (got != null) {
      outcome = got;
    }
    return got != null;
  }

  @Override
  public void await() {
    job.waiter.await(this);
    if (copy != null) {
      try (copy) {
        if (room != null) {
          Regions.copy(copy.region(bytes()), room, Math.min(bytes(), room.size()));
        }
      }
    } else if (!memory.scope().isAlive()) {
      throw new CommException(
          ErrorClass.BUFFER, "the arena of a buffer was closed before its request was complete");
    }
    if (room != null && bytes() > room.size()) {
      throw Transfer.truncated(source(), room.size());
    }
  }

  @Override
  public void detach() {
    job.agent.adopt(this);
  }

  long length() {
    return memory.byteSize();
  }

  /// In place of [#await], for a detached send: whether it is complete and its copy given back.
  boolean reap() {
    if (holds() && copy != null) {
      copy.close();
    }
    return done;
  }

  @Override
  public int source() {
    return outcome.source();
  }

  @Override
  public int tag() {
    return outcome.tag();
  }

  @Override
  public long bytes() {
    return outcome.bytes();
  }

  @Override
  public String describe() {
    return room != null
        ? Channel.describeMessage(peer, Channel.ANY)
        : "rank %d to receive %d bytes".formatted(peer, memory.byteSize());
  }
}
