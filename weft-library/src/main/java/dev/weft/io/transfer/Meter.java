package dev.weft.io.transfer;

import dev.weft.io.FileStatistics;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/// What one rank has done to one file. Safe for many threads.
@SuppressWarnings("EnumOrdinal") // Ordinals index the counters.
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
    BYTES_LOGGED,
    DRAIN_BYTES,
    DRAIN_TIME,
    PLAN_TIME,
    EXCHANGE_TIME,
    COPY_TIME,
    IO_TIME,
    WAIT_TIME
  }

  private static final ScopedValue<Meter> CALL = ScopedValue.newInstance();

  /// Not an `AtomicLongArray`, whose variable handles are slow until the compiler has finished.
  private final AtomicLong[] counts = new AtomicLong[Count.values().length];

  /// Set by a thread before it binds [#CALL], so others need not see it.
  private boolean itemised;

  public Meter() {
    Arrays.setAll(counts, _ -> new AtomicLong());
  }

  public long get(Count count) {
    return counts[count.ordinal()].get();
  }

  public FileStatistics statistics() {
    return new FileStatistics(
        get(Count.BYTES_READ),
        get(Count.BYTES_WRITTEN),
        get(Count.READ_CALLS),
        get(Count.WRITE_CALLS),
        get(Count.MESSAGES),
        get(Count.CONTROL_BYTES),
        get(Count.DATA_BYTES),
        get(Count.BUFFER_BYTES),
        Duration.ofNanos(get(Count.PLAN_TIME)),
        Duration.ofNanos(get(Count.EXCHANGE_TIME)),
        Duration.ofNanos(get(Count.COPY_TIME)),
        Duration.ofNanos(get(Count.IO_TIME)),
        Duration.ofNanos(get(Count.WAIT_TIME)),
        get(Count.BYTES_LOGGED),
        get(Count.DRAIN_BYTES),
        Duration.ofNanos(get(Count.DRAIN_TIME)));
  }

  public void add(Count count, long amount) {
    counts[count.ordinal()].getAndAdd(amount);
    if (itemised && CALL.isBound()) {
      CALL.get().add(count, amount);
    }
  }

  /// Runs `call`, and counts in `own` too what this thread adds meanwhile.
  <T> T itemise(Meter own, Io.Source<T> call) throws IOException {
    itemised = true;
    return ScopedValue.where(CALL, own).call(call::get);
  }

  public void atLeast(Count count, long amount) {
    if (amount > get(count)) {
      counts[count.ordinal()].accumulateAndGet(amount, Math::max);
    }
  }

  /// Adds the time since `start` to a phase, and returns the time now.
  public long lap(Count phase, long start) {
    long now = System.nanoTime();
    add(phase, now - start);
    return now;
  }

  void sent(Count kind, long bytes) {
    add(Count.MESSAGES, 1);
    add(kind, bytes);
  }
}
