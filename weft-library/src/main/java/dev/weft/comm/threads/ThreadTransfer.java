package dev.weft.comm.threads;

import dev.weft.comm.engine.Transfer;
import dev.weft.comm.engine.Waiter;
import org.jspecify.annotations.Nullable;

/// What a send and a receive between threads have in common.
abstract sealed class ThreadTransfer implements Transfer permits Send, Receive {
  final Waiter waiter;

  /// The sender and the tag. On a receive they may be wildcards until it is matched.
  int source;

  int tag;
  long bytes;

  /// The next in a mailbox's queue, guarded by the mailbox.
  @Nullable ThreadTransfer next;

  /// A copy under way that the waiting side can take a share of.
  volatile @Nullable SharedCopy copy;

  private @Nullable RuntimeException failure;
  private volatile boolean done;

  ThreadTransfer(Waiter waiter, int source, int tag) {
    this.waiter = waiter;
    this.source = source;
    this.tag = tag;
  }

  final void complete(@Nullable RuntimeException problem) {
    failure = problem;
    done = true;
    waiter.wake();
  }

  /// Also holds while a copy is under way, which ends with no help from either program.
  @Override
  public boolean holds() {
    return done || copy != null;
  }

  @Override
  public void await() {
    if (!done) {
      waiter.await(this);
      SharedCopy shared = copy;
      if (shared != null) {
        shared.work();
        waiter.await(shared);
        failure = shared.failure();
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public final int source() {
    return source;
  }

  @Override
  public final int tag() {
    return tag;
  }

  @Override
  public final long bytes() {
    return bytes;
  }
}
