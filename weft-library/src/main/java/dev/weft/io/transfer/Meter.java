package dev.weft.io.transfer;

import java.util.concurrent.atomic.AtomicLongArray;

/// What one rank has done to one file. Safe for many threads.
public final class Meter {
  /// Times are in nanoseconds.
  public enum Count {
    BYTES_READ,
    BYTES_WRITTEN,
    READ_CALLS,
    WRITE_CALLS,
    MESSAGES,
    CONTROL_BYTES,
    DATA_BYTES,
    BUFFER_BYTES,
    PLAN_TIME,
    EXCHANGE_TIME,
    COPY_TIME,
    IO_TIME,
    WAIT_TIME
  }

  private final AtomicLongArray counts = new AtomicLongArray(Count.values().length);

  public long get(Count count) {
    return counts.get(count.ordinal());
  }

  void add(Count count, long amount) {
    counts.addAndGet(count.ordinal(), amount);
  }

  void atLeast(Count count, long amount) {
    if (amount > get(count)) {
      counts.accumulateAndGet(count.ordinal(), amount, Math::max);
    }
  }

  /// Adds the time since `start` to a phase, and returns the time now.
  long lap(Count phase, long start) {
    long now = System.nanoTime();
    add(phase, now - start);
    return now;
  }

  void sent(Count kind, long bytes) {
    add(Count.MESSAGES, 1);
    add(kind, bytes);
  }

  /// The time spent on work that rank 0 may do in the middle of an agreement.
  long busyNanos() {
    return get(Count.COPY_TIME) + get(Count.IO_TIME);
  }

  void waited(long nanos) {
    add(Count.WAIT_TIME, Math.max(0, nanos));
  }
}
