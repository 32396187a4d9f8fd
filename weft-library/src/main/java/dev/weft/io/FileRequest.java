package dev.weft.io;

import dev.weft.comm.engine.Job;
import dev.weft.io.transfer.Io;
import java.io.IOException;

/// A read or write that runs in the background. It finishes by itself, but must be awaited before
/// its buffer is used again and before its file is closed.
public final class FileRequest {
  private final Job<Long> job;
  private final Background owner;

  FileRequest(Job<Long> job, Background owner) {
    this.job = job;
    this.owner = owner;
  }

  /// Returns whether [#await] would return or throw at once.
  public boolean isDone() {
    return job.isDone();
  }

  /// Waits for the transfer, and returns or throws what its blocking form would have.
  public long await() throws IOException {
    owner.awaited(this);
    return Io.await(job);
  }
}
