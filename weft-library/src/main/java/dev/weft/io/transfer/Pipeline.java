package dev.weft.io.transfer;

import dev.weft.comm.engine.Pending;
import dev.weft.io.transfer.Meter.Count;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// Messages in flight and the work that follows each, finished strictly in order.
///
/// Their memory is a ring of about two windows. A rank posts messages until the ring is full and
/// only then finishes the oldest, so the next window travels while this one is at the disk.
final class Pipeline {
  private static final int MOST_ENTRIES = 256;
  private static final int LEAST_RING = 64 << 10;

  /// `start` counts the bytes that the ring has handed out before this entry.
  private record Entry(long start, @Nullable Pending message, Runnable then) {}

  private final Queue<Entry> entries = new ArrayDeque<>();
  private final Scratch.Buffer ring;
  private final Meter meter;
  private final long window;
  private long capacity;
  private long head;
  private long reserved;

  Pipeline(Scratch.Buffer ring, Meter meter, long window) {
    this.ring = ring;
    this.meter = meter;
    this.window = window;
  }

  /// The ring that messages of that length call for.
  static long ringFor(long bytes, long window) {
    long padded = padded(bytes);
    return Math.max(LEAST_RING, Math.min(4 * padded, Math.max(2 * window, padded)));
  }

  /// Memory for the message of the next [#post].
  MemorySegment reserve(long bytes) {
    long padded = padded(bytes);
    long wanted = ringFor(bytes, window);
    if (padded > capacity || wanted >= 2 * capacity) {
      finish();
      ring.ensure(wanted);
      capacity = wanted;
      head = 0;
    }
    if (head % capacity + padded > capacity) {
      head += capacity - head % capacity;
    }
    while (!entries.isEmpty() && head + padded - entries.element().start > capacity) {
      finishOldest();
    }
    reserved = padded;
    return ring.segment().asSlice(head % capacity, bytes);
  }

  /// Runs `then` once the message and everything before it is finished.
  void post(Pending message, Runnable then) {
    add(new Entry(head, message, then));
    head += reserved;
  }

  /// Runs `work` once everything before it is finished.
  void later(Runnable work) {
    if (entries.isEmpty()) {
      work.run();
    } else {
      add(new Entry(head, null, work));
    }
  }

  void finish() {
    while (!entries.isEmpty()) {
      finishOldest();
    }
  }

  long capacity() {
    return capacity;
  }

  private static long padded(long bytes) {
    return Math.ceilDiv(bytes, Scratch.Buffer.LINE) * Scratch.Buffer.LINE;
  }

  private void add(Entry entry) {
    entries.add(entry);
    if (entries.size() > MOST_ENTRIES) {
      finishOldest();
    }
  }

  private void finishOldest() {
    Entry oldest = entries.remove();
    if (oldest.message != null) {
      long start = System.nanoTime();
      oldest.message.await();
      meter.lap(Count.EXCHANGE_TIME, start);
    }
    oldest.then.run();
  }
}
