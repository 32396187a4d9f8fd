package dev.weft.comm.engine;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/// A background worker of one rank that runs jobs in order. Its thread starts on first use and ends
/// when the lane is closed or has been idle for a while. Safe for use by several threads.
public final class Lane {
  private static final long IDLE_MILLIS = 1000;

  private final Rank rank;
  private final String name;

  /// The running job, then those that wait. The lane counts as a worker while there are any.
  private final Queue<Job<?>> jobs = new ArrayDeque<>();

  private @Nullable Job<?> last;
  private boolean hasThread;
  private boolean closed;

  public Lane(Rank rank, String name) {
    this.rank = rank;
    this.name = name;
  }

  /// Queues work. If its job is never awaited, the end of `Weft.run` waits for it and then fails.
  public <T extends @Nullable Object> Job<T> submit(String what, Callable<T> work) {
    Job<T> job = submitUntracked(what, work);
    job.track(rank.leaks());
    return job;
  }

  /// Queues work whose job need not be awaited.
  public synchronized <T extends @Nullable Object> Job<T> submitUntracked(
      String what, Callable<T> work) {
    if (closed) {
      throw new IllegalStateException(name + " is closed (rank " + rank.number() + ")");
    }
    if (!hasThread) {
      rank.newThread("weft-rank-" + rank.number() + " " + name, this::work).start();
      hasThread = true;
    }
    if (jobs.isEmpty()) {
      rank.waiter().workers().incrementAndGet();
    }
    Job<T> job = new Job<>(what, work, rank.waiter());
    jobs.add(job);
    last = job;
    notifyAll();
    return job;
  }

  /// Waits until all jobs so far are done. Each must still be awaited for its outcome.
  public void drain() {
    Job<?> newest;
    synchronized (this) {
      newest = last;
    }
    if (newest != null) {
      rank.waiter().awaitAsleep(newest);
    }
  }

  /// Refuses further jobs. Those already queued still run; this does not wait for them.
  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  /// Closes the lane, and runs `last` once its jobs are done: at once if there are none.
  public synchronized void closeAfter(Runnable last) {
    if (jobs.stream().allMatch(Job::isDone)) {
      last.run();
    } else {
      submitUntracked("closing " + name, Executors.callable(last));
    }
    close();
  }

  private void work() {
    for (Job<?> job = next(); job != null; job = next()) {
      job.run();
      finished();
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Waking early only ends the thread early.
  private synchronized @Nullable Job<?> next() {
    if (jobs.isEmpty() && !closed) {
      try {
        wait(IDLE_MILLIS);
      } catch (InterruptedException _) {
        // A job left the flag set. The next one gets this thread without it, or a new thread.
      }
    }
    hasThread = !jobs.isEmpty();
    return jobs.peek();
  }

  private synchronized void finished() {
    jobs.remove();
    if (jobs.isEmpty()) {
      last = null;
      rank.waiter().workers().decrementAndGet();
    }
  }
}
