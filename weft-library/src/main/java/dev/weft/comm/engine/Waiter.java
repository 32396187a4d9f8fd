package dev.weft.comm.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// Where all threads of one rank wait: they spin, then yield, then sleep. Waits ignore interrupts
/// and keep them, since a message half sent cannot be taken back.
///
/// Whoever makes a condition hold does so with a volatile write and then calls [#wake]. A sleeper
/// lists itself with a volatile write and then checks its condition, so one always sees the other.
public final class Waiter {
  /// A sleeping thread and what it waits for.
  public record Sleeper(Thread thread, Condition condition) {}

  /// How a rank waits.
  ///
  /// @param spins how often to check before giving up the core
  /// @param yieldNanos how long to yield before sleeping
  /// @param poll for an engine that cannot wake a sleeper: its work between naps, which tells
  ///   whether to skip the next
  public record Pace(int spins, long yieldNanos, @Nullable BooleanSupplier poll) {}

  private static final long SHORTEST_NAP_NANOS = 10_000;
  private static final long LONGEST_NAP_NANOS = 1_000_000;

  private final Pace pace;
  private final AtomicInteger workers = new AtomicInteger();
  private volatile List<Sleeper> sleepers = List.of();
  private volatile boolean anyAsleep;
  private volatile @Nullable Throwable failure;

  public Waiter(Pace pace) {
    this.pace = pace;
  }

  /// Returns when the condition holds.
  ///
  /// @throws JobAborted if the job fails first
  public void await(Condition condition) {
    await(condition, pace.poll != null);
  }

  /// As [#await], for a condition that comes to hold with no call of [#wake].
  public void awaitUnannounced(Condition condition) {
    await(condition, true);
  }

  private void await(Condition condition, boolean naps) {
    for (int spin = pace.spins; spin >= 0; spin--) {
      if (condition.holds()) {
        return;
      }
      Thread.onSpinWait();
    }
    long start = System.nanoTime();
    do {
      pause();
      if (condition.holds()) {
        return;
      }
    } while (System.nanoTime() - start < pace.yieldNanos);
    sleep(condition, start, naps);
  }

  /// Lets others run, for a caller that polls in a loop of its own.
  public void pause() {
    poll();
    giveWay();
  }

  /// Offers the core to another thread.
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  public static void giveWay() {
    Thread.yield();
  }

  /// Makes sleepers check their conditions again.
  public void wake() {
    if (anyAsleep) {
      for (Sleeper sleeper : sleepers) {
        LockSupport.unpark(sleeper.thread);
      }
    }
  }

  /// Ends this rank's present and future waits.
  public void abort(Throwable cause) {
    failure = cause;
    wake();
  }

  /// The threads now asleep: the same object for as long as none comes or goes.
  public List<Sleeper> sleepers() {
    return sleepers;
  }

  /// How many of the rank's own threads, lanes included, have work, asleep or not.
  public AtomicInteger workers() {
    return workers;
  }

  private boolean poll() {
    Throwable cause = failure;
    if (cause != null) {
      throw new JobAborted(cause);
    }
    return pace.poll != null && pace.poll.getAsBoolean();
  }

  private void sleep(Condition condition, long start, boolean naps) {
    Sleeper me = new Sleeper(Thread.currentThread(), condition);
    boolean interrupted = false;
    long lastWork = start;
    list(me, true);
    try {
      while (!condition.holds()) {
        if (poll()) {
          lastWork = System.nanoTime();
          giveWay();
        } else if (!naps) {
          LockSupport.park(this);
        } else if (System.nanoTime() - lastWork < pace.yieldNanos) {
          giveWay();
        } else {
          // A nap in proportion to the wait so far adds only a small share to it.
          long nap = (System.nanoTime() - lastWork) / 32;
          LockSupport.parkNanos(this, Math.clamp(nap, SHORTEST_NAP_NANOS, LONGEST_NAP_NANOS));
        }
        interrupted |= Thread.interrupted();
      }
    } finally {
      list(me, false);
      if (interrupted) {
        me.thread.interrupt();
      }
    }
  }

  private synchronized void list(Sleeper me, boolean asleep) {
    List<Sleeper> next = new ArrayList<>(2);
    for (Sleeper other : sleepers) {
      if (!other.thread.equals(me.thread)) {
        next.add(other);
      }
    }
    if (asleep) {
      next.add(me);
    }
    sleepers = next;
    anyAsleep = !next.isEmpty();
  }
}
