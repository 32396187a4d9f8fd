package dev.weft.comm.mpi;

import dev.weft.comm.engine.Arrival;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Transfer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// An MPI communicator and the channels that use it.
///
/// MPI reuses a freed communicator's context, where a message left behind could match a stranger's
/// receive. So it is freed only once all ranks have finished with it and it has been emptied.
final class Communicator {
  final long handle;
  final Inbox inbox;
  final @Nullable NodeMail mail;
  private final MpiJob job;
  private final AtomicInteger users = new AtomicInteger(1);
  private Consumer<Arrival> unreceived = _ -> {};
  private long farewell;
  private boolean abandoned;
  private @Nullable Transfer discarding;

  Communicator(MpiJob job, long handle, @Nullable NodeMail mail) {
    this.job = job;
    this.handle = handle;
    this.mail = mail;
    inbox = new Inbox(job, handle, mail);
  }

  /// Collective.
  Communicator duplicate() {
    return new Communicator(job, job.process.mpi.duplicate(handle), null);
  }

  Communicator retain() {
    users.incrementAndGet();
    return this;
  }

  /// Ends one channel's use. If it is the last, `unreceived` is told of what was left behind.
  void release(Consumer<Arrival> unreceived) {
    if (users.decrementAndGet() == 0) {
      this.unreceived = unreceived;
      farewell = job.process.mpi.startBarrier(handle);
      job.retire(this);
    }
  }

  /// Never waits.
  boolean freeIfAbandoned() {
    abandoned = abandoned || job.messages.test(farewell);
    while (abandoned && (discarding == null || discarding.holds())) {
      if (discarding != null) {
        discarding.await();
      }
      Arrival left = inbox.probe(Channel.ANY, Channel.ANY, true);
      if (left == null) {
        if (inbox.hasPosted()) {
          return false;
        }
        job.process.mpi.free(handle);
        if (mail != null) {
          mail.close();
        }
        return true;
      }
      unreceived.accept(left);
      discarding = left.startReceive(Regions.allocate(left.bytes()));
    }
    return false;
  }
}
