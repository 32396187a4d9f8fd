package dev.weft.comm.engine;

import java.util.concurrent.atomic.AtomicInteger;

/// What one rank of a job owns, whatever the engine.
public final class Rank {
  private final int number;
  private final Waiter waiter;
  private final boolean supervised;
  private final boolean checking = Boolean.getBoolean("weft.check");
  private final Leaks leaks;
  private final AtomicInteger keys = new AtomicInteger();

  /// A rank that has done nothing yet.
  ///
  /// @param supervised false outside `Weft.run`, where nothing will ever report leaks
  public Rank(int number, Waiter.Pace pace, boolean supervised) {
    this.number = number;
    this.waiter = new Waiter(pace);
    this.supervised = supervised;
    this.leaks = new Leaks(number, supervised, checking);
  }

  /// The rank in the whole job.
  public int number() {
    return number;
  }

  public Waiter waiter() {
    return waiter;
  }

  public Leaks leaks() {
    return leaks;
  }

  /// Whether the costly checks are on.
  public boolean checking() {
    return checking;
  }

  /// A key for [Engine#connect] that is not zero and that no rank has had before.
  public long newKey() {
    return (number + 1L) << Integer.SIZE | Integer.toUnsignedLong(keys.incrementAndGet());
  }

  /// Numbers the keys of a job of that many ranks with no gaps.
  public static long serialOf(long key, int ranks) {
    return Integer.toUnsignedLong((int) key) * ranks + (key >>> Integer.SIZE);
  }

  /// A thread, not yet started, that works for this rank.
  public Thread newThread(String name, Runnable work) {
    Thread thread = new OwnThread(this, name, work);
    // A job that fails must not keep the JVM alive; outside a job, pending work must.
    thread.setDaemon(supervised);
    return thread;
  }

  /// Whether a thread came from [#newThread].
  public boolean owns(Thread thread) {
    return thread instanceof OwnThread own && own.rank == this;
  }

  /// Whether a thread works for any rank of any job.
  public static boolean isOwned(Thread thread) {
    return thread instanceof OwnThread;
  }

  private static final class OwnThread extends Thread {
    /// As much as a main thread gets from the usual `ulimit -s`.
    private static final long STACK_BYTES = 8 << 20;

    private final Rank rank;

    OwnThread(Rank rank, String name, Runnable work) {
      super(null, work, name, STACK_BYTES);
      this.rank = rank;
    }
  }
}
