package dev.weft.comm.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// Where all threads of one rank wait: they spin, then yield, then sleep. Waits ignore interrupts
/// and keep them, since a message half sent cannot be taken back.
///
/// Both of the first stages give way when they do not pay. Spinning is wasted while the awaited
/// rank needs this core, and a yield hands a busy stranger a whole time slice.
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

  /// For a rank with a core of its own: long enough for another to make a small system call.
  public static final int SPINS = 1024;

  private static final int SPINS_PER_POLL = 32;
  private static final int MISSES_UNTIL_RETRY = 128;

  /// Two ranks that both spin for less than a wake-up takes would go on sleeping in turns.
  private static final int SHY_MISSES_UNTIL_RETRY = 4;

  private static final long SHORTEST_NAP_NANOS = 10_000;
  private static final long LONGEST_NAP_NANOS = 1_000_000;

  /// A yield that lasts this long went to a thread that does not yield back.
  private static final long LOST_SLICE_NANOS = 700_000;

  private static final long SHY_NANOS = 20_000_000;

  /// A rank that will not yield spins this long instead, enough for a peer to wake and too short to
  /// pass for a lost slice.
  private static final long SHY_SPIN_NANOS = 200_000;

  /// For `scripts/races`: the longest random delay before each wait and each wake.
  private static final long JITTER_NANOS = 1000 * Long.getLong("weft.jitter.micros", 0);

  private final Pace pace;
  private final AtomicInteger workers = new AtomicInteger();
  private volatile List<Sleeper> sleepers = List.of();
  private volatile boolean anyAsleep;
  private volatile @Nullable Throwable failure;

  // The rank's threads share the next four with no lock, since only speed depends on them.

  /// How many waits in a row have outlasted their spinning.
  private int misses;

  private long lostSliceAt = System.nanoTime() - 2 * SHY_NANOS;

  /// Until then, waits sleep without yielding first.
  private long shyUntil = lostSliceAt;

  private boolean shy;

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

  /// As [#await], for work that another thread of this rank does, and needs this core for.
  public void awaitAsleep(Condition condition) {
    jitter();
    if (!condition.holds()) {
      sleep(condition, System.nanoTime(), pace.poll != null);
    }
  }

  private void await(Condition condition, boolean naps) {
    jitter();
    if (condition.holds() || spin(condition)) {
      return;
    }
    long start = System.nanoTime();
    while (tryYield(start)) {
      poll();
      if (condition.holds()) {
        return;
      }
    }
    sleep(condition, start, naps);
  }

  /// Each miss halves the spinning, and after many of them all of it is tried again.
  private boolean spin(Condition condition) {
    boolean timed = shy && pace.spins > 0;
    int halvings = timed ? misses % SHY_MISSES_UNTIL_RETRY : Math.min(misses, Integer.SIZE - 1);
    long end = timed ? System.nanoTime() + (SHY_SPIN_NANOS >> halvings) : 0;
    for (int left = pace.spins >> halvings;
        timed ? System.nanoTime() - end < 0 : left > 0;
        left--) {
      Thread.onSpinWait();
      if (Math.floorMod(left, SPINS_PER_POLL) == 1 && pace.poll != null) {
        poll();
      }
      if (condition.holds()) {
        if (misses != 0) { // Other ranks read this cache line.
          misses = 0;
        }
        return true;
      }
    }
    misses = (misses + 1) % MISSES_UNTIL_RETRY;
    return false;
  }

  /// Yields, unless it has gone on for long enough or has lately lost two time slices.
  private boolean tryYield(long since) {
    long before = System.nanoTime();
    shy = before - shyUntil < 0;
    if (shy || before - since >= pace.yieldNanos) {
      return false;
    }
    giveWay();
    long after = System.nanoTime();
    if (after - before >= LOST_SLICE_NANOS) {
      if (before - lostSliceAt < SHY_NANOS / 4) {
        shyUntil = after + SHY_NANOS;
      }
      lostSliceAt = shyUntil - after > 0 ? shyUntil : after;
    }
    return true;
  }

  private static void jitter() {
    if (JITTER_NANOS > 0) {
      ThreadLocalRandom random = ThreadLocalRandom.current();
      if (random.nextInt(8) == 0) {
        LockSupport.parkNanos(random.nextLong(JITTER_NANOS));
      }
    }
  }

  /// Lets others run, for a caller that polls in a loop of its own.
  public void pause() {
    poll();
    giveWay();
  }

  /// Offers the core to another thread.
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  public static void giveWay() {
    if (Thread.currentThread().isVirtual()) {
      // Those that yield run again before any that a monitor has released, and so starve them.
      LockSupport.parkNanos(1);
    } else {
      Thread.yield();
    }
  }

  /// Makes sleepers check their conditions again.
  public void wake() {
    jitter();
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

  /// Throws [JobAborted] if the job has failed.
  public void requireJobAlive() {
    Throwable cause = failure;
    if (cause != null) {
      throw new JobAborted(cause);
    }
  }

  private boolean poll() {
    requireJobAlive();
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
        } else if (!tryYield(lastWork)) {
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
