package dev.weft.comm.threads;

import dev.weft.Weft;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.CommAccess;
import dev.weft.comm.engine.Engine;
import dev.weft.comm.engine.JobAborted;
import dev.weft.comm.engine.Leaks;
import dev.weft.comm.engine.Rank;
import dev.weft.comm.engine.Waiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// Runs a program on thread ranks. The calling thread watches over them.
public final class ThreadJob {
  /// Far more ranks than any machine has cores, and fewer threads than systems commonly allow.
  public static final int MAX_RANKS = 4096;

  private static final int MOST_LATER_FAILURES = 8;
  private static final Duration TICK = Duration.ofMillis(100);

  /// After a failure: when ranks that are busy outside the library are interrupted, and left
  /// behind.
  private static final int TICKS_TO_INTERRUPT = 5;

  private static final int TICKS_TO_ABANDON = 30;

  /// A core that has gone idle can take milliseconds to wake, in a virtual machine.
  private static final Waiter.Pace CORE_EACH = new Waiter.Pace(Waiter.SPINS, 10_000_000, null);

  private static final Waiter.Pace CROWDED = new Waiter.Pace(0, 50_000, null);

  private final List<Rank> ranks = new ArrayList<>();
  private final Exchange.Handouts channels = new Exchange.Handouts();
  private final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();

  /// The first to arrive may be a mere effect, if the rank at fault was still closing its
  /// resources.
  private final Queue<Failure> laterFailures = new ConcurrentLinkedQueue<>();

  /// @param rank the rank that threw, or -1 if the job as a whole failed
  private record Failure(Throwable cause, int rank) {}

  private ThreadJob(int size, boolean supervised) {
    Waiter.Pace pace = size <= Runtime.getRuntime().availableProcessors() ? CORE_EACH : CROWDED;
    for (int rank = 0; rank < size; rank++) {
      ranks.add(new Rank(rank, pace, supervised));
    }
  }

  /// The engine of a lone rank outside any job.
  public static Engine standalone() {
    ThreadJob job = new ThreadJob(1, false);
    return job.new Member(job.ranks.getFirst());
  }

  /// See [Weft#run(int, Weft.Body)].
  public static void run(int size, Weft.Body body) {
    if (size < 1 || size > MAX_RANKS) {
      throw new IllegalArgumentException(
          "cannot start %d thread ranks: the number must be from 1 to %d"
              .formatted(size, MAX_RANKS));
    }
    new ThreadJob(size, true).run(body);
  }

  private void run(Weft.Body body) {
    CountDownLatch running = new CountDownLatch(ranks.size());
    DeadlockWatch watch = new DeadlockWatch(ranks);
    List<Thread> threads = new ArrayList<>();
    for (Rank rank : ranks) {
      rank.waiter().workers().incrementAndGet();
      Thread thread =
          rank.newThread("weft-rank-" + rank.number(), () -> runRank(rank, body, watch, running));
      try {
        thread.start();
        threads.add(thread);
      } catch (OutOfMemoryError e) {
        fail(e, -1);
        running.countDown();
      }
    }
    supervise(threads, watch, running);
    Failure failed = failure.get();
    if (failed != null) {
      throw unchecked(failed);
    }
    Leaks.Report leaks = new Leaks.Report();
    ranks.forEach(rank -> leaks.add(rank.leaks().report()));
    leaks.publish();
  }

  private void runRank(Rank rank, Weft.Body body, DeadlockWatch watch, CountDownLatch running) {
    try {
      watch.enter();
      CommAccess.get().run(new Member(rank), body);
    } catch (Throwable e) {
      fail(e, rank.number());
    } finally {
      rank.waiter().workers().decrementAndGet();
      running.countDown();
    }
  }

  private void supervise(List<Thread> threads, DeadlockWatch watch, CountDownLatch running) {
    boolean interrupted = false;
    for (int ticksSinceFailure = 0; ticksSinceFailure < TICKS_TO_ABANDON; ) {
      try {
        if (running.await(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
          break;
        }
      } catch (InterruptedException e) {
        interrupted = true;
        fail(e, -1);
      }
      if (failure.get() == null) {
        watch.check().ifPresent(deadlock -> fail(deadlock, -1));
      } else if (++ticksSinceFailure == TICKS_TO_INTERRUPT) {
        threads.forEach(Thread::interrupt);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void fail(Throwable cause, int rank) {
    if (failure.compareAndSet(null, new Failure(cause, rank))) {
      ranks.forEach(each -> each.waiter().abort(cause));
    } else if (!(cause instanceof JobAborted) && laterFailures.size() < MOST_LATER_FAILURES) {
      laterFailures.add(new Failure(cause, rank));
    }
  }

  private RuntimeException unchecked(Failure failed) {
    Throwable thrown =
        switch (failed.cause) {
          case RuntimeException _, Error _ -> failed.cause;
          case IOException e -> new UncheckedIOException(e.getMessage(), e);
          default -> new CompletionException(failed.cause);
        };
    if (failed.rank >= 0) {
      thrown.addSuppressed(new Note("thrown on rank " + failed.rank + " of " + ranks.size(), null));
    }
    for (Failure later : laterFailures) {
      if (later.rank >= 0 && !later.cause.toString().equals(failed.cause.toString())) {
        thrown.addSuppressed(new Note("then thrown on rank " + later.rank, later.cause));
      }
    }
    if (thrown instanceof Error error) {
      throw error;
    }
    return (RuntimeException) thrown;
  }

  /// A line in a stack trace.
  private static final class Note extends Exception {
    private static final long serialVersionUID = 1;

    Note(String text, @Nullable Throwable cause) {
      super(text, cause, false, false);
    }
  }

  private final class Member implements Engine {
    private final Rank rank;

    Member(Rank rank) {
      this.rank = rank;
    }

    @Override
    public Rank rank() {
      return rank;
    }

    @Override
    public int size() {
      return ranks.size();
    }

    @Override
    public int node(int worldRank) {
      return 0;
    }

    @Override
    public String processorName() {
      try {
        return InetAddress.getLocalHost().getHostName();
      } catch (UnknownHostException _) {
        return "localhost";
      }
    }

    @Override
    public Channel connect(int[] worldRanks, long key) {
      int mine = 0;
      while (worldRanks[mine] != rank.number()) {
        mine++;
      }
      Exchange shared =
          channels.take(key, worldRanks.length, Exchange.class, () -> exchange(worldRanks));
      return new ThreadChannel(shared, mine);
    }

    private Exchange exchange(int[] worldRanks) {
      Waiter[] waiters = new Waiter[worldRanks.length];
      Arrays.setAll(waiters, i -> ranks.get(worldRanks[i]).waiter());
      return new Exchange(waiters);
    }

    @Override
    public Error abort(Throwable cause, int status) {
      fail(cause, rank.number());
      return new JobAborted(cause);
    }
  }
}
