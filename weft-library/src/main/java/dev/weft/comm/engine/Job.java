package dev.weft.comm.engine;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/// Work given to a [Lane].
public final class Job<T extends @Nullable Object> implements Condition {
  private final String what;
  private final Waiter waiter;
  private @Nullable Callable<T> work;
  private @Nullable Tracked tracked;
  private @Nullable T result;
  private @Nullable Throwable failure;
  private volatile boolean done;

  Job(String what, Callable<T> work, Waiter waiter) {
    this.what = what;
    this.work = work;
    this.waiter = waiter;
  }

  public boolean isDone() {
    return done;
  }

  /// Waits for the result. May be called again.
  ///
  /// @throws ExecutionException with what the work threw as its cause
  @SuppressWarnings("NullAway") // The result is null only if the work returned null.
  public T await() throws ExecutionException {
    waiter.awaitAsleep(this);
    if (tracked != null) {
      tracked.release();
    }
    if (failure instanceof JobAborted aborted) {
      throw aborted;
    }
    if (failure != null) {
      throw new ExecutionException(failure);
    }
    return result;
  }

  @Override
  public boolean holds() {
    return done;
  }

  @Override
  public String describe() {
    return what;
  }

  void track(Leaks leaks) {
    tracked = leaks.mustFinish(what + " was never awaited", this::await);
  }

  void run() {
    try {
      if (work != null) {
        result = work.call();
      }
    } catch (Throwable e) {
      failure = e;
    }
    work = null;
    done = true;
    waiter.wake();
  }
}
