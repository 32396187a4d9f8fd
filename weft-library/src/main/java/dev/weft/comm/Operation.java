package dev.weft.comm;

import dev.weft.comm.engine.Condition;
import dev.weft.comm.engine.Job;
import dev.weft.comm.engine.Transfer;
import java.util.concurrent.ExecutionException;

/// The work behind an active [Request].
sealed interface Operation extends Condition {
  /// Waits for the outcome. Called once.
  Status finish();

  default void cancel() {}

  /// Lets the work go on unwatched, if that is possible.
  default boolean detach() {
    return false;
  }

  /// Work that was complete when it started.
  record Done(Status status) implements Operation {
    @Override
    public Status finish() {
      return status;
    }

    @Override
    public boolean detach() {
      return true;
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

  /// Work whose failure is yet to be reported.
  record Failed(RuntimeException failure) implements Operation {
    @Override
    public Status finish() {
      throw failure;
    }

    @Override
    public boolean holds() {
      return true;
    }

    @Override
    public String describe() {
      return "nothing, and has failed: " + failure.getMessage();
    }
  }

  /// A message.
  ///
  /// @param firstPeer the channel's rank for the program's rank 0; above 0 in an intercommunicator
  record Moving(Transfer transfer, boolean receives, int firstPeer) implements Operation {
    @Override
    public Status finish() {
      transfer.await();
      if (transfer.cancelled()) {
        return Status.CANCELLED;
      }
      return receives
          ? new Status(transfer.source() - firstPeer, transfer.tag(), transfer.bytes(), false)
          : Status.EMPTY;
    }

    @Override
    public void cancel() {
      transfer.cancel();
    }

    @Override
    public boolean detach() {
      if (!receives) {
        transfer.detach();
      }
      return !receives;
    }

    @Override
    public boolean holds() {
      return transfer.holds();
    }

    @Override
    public String describe() {
      return transfer.describe();
    }
  }

  /// A nonblocking collective.
  record InBackground(Job<?> job) implements Operation {
    @Override
    public Status finish() {
      try {
        job.await();
        return Status.EMPTY;
      } catch (ExecutionException e) {
        if (e.getCause() instanceof Error error) {
          throw error;
        }
        throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
      }
    }

    @Override
    public boolean holds() {
      return job.holds();
    }

    @Override
    public String describe() {
      return job.describe();
    }
  }
}
