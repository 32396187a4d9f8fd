package dev.weft.io.transfer;

import dev.weft.comm.engine.Crew;
import dev.weft.comm.engine.Pending;
import dev.weft.io.plan.Footprint;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Messages in flight and the work that follows each, finished strictly in order.
///
/// Their memory is a ring of about two windows. A rank posts messages until the ring is full and
/// only then finishes the oldest, so the next window travels while this one is at the disk.
final class Pipeline {
  static final int MOST_ENTRIES = 256;

  private static final int DATA_TAG = 1;
  private static final int LEAST_RING = 64 << 10;

  /// `start` counts the bytes that the ring has handed out before this entry.
  private record Entry(long start, Runnable finish) {}

  private final Queue<Entry> entries = new ArrayDeque<>();
  private final Crew crew;
  private final Meter meter;
  private final long window;
  private final Scratch.Buffer privateRing;
  private final @Nullable SharedRings shared;
  private MemorySegment ring = MemorySegment.NULL;
  private long head;

  /// Collective.
  Pipeline(SharedFile file, Scratch.Buffer privateRing, long window) throws IOException {
    this.privateRing = privateRing;
    this.window = window;
    crew = file.crew();
    meter = file.meter();
    shared = file.sharedRings(window);
  }

  /// An element that starts in a window may end beyond it.
  static long longestMessage(long window) {
    return window + Scratch.Buffer.LINE;
  }

  /// The ring that messages of that length call for.
  static long ringFor(long bytes, long window) {
    long padded = padded(bytes);
    return Math.max(LEAST_RING, Math.min(4 * padded, Math.max(2 * window, padded)));
  }

  /// Parts of one window make one message, unless they overlap each other and so are more than it.
  List<List<Footprint>> messagesOf(List<Footprint> parts) {
    List<List<Footprint>> messages = new ArrayList<>(1);
    int first = 0;
    long bytes = 0;
    for (int i = 0; i < parts.size(); i++) {
      bytes += parts.get(i).bytes();
      if (bytes > longestMessage(window)) {
        messages.add(parts.subList(first, i));
        first = i;
        bytes = parts.get(i).bytes();
      }
    }
    messages.add(first == 0 ? parts : parts.subList(first, parts.size()));
    return messages;
  }

  /// Has `fill` build a message at once, and starts it on its way.
  void send(long bytes, int to, Consumer<MemorySegment> fill) {
    MemorySegment message = reserve(bytes);
    fill.accept(message);
    meter.sent(Meter.Count.DATA_BYTES, bytes);
    Pending sent =
        shared != null ? shared.send(message, to) : crew.startSend(message, to, DATA_TAG);
    add(bytes, () -> await(sent));
  }

  /// Gives `use` a message, once everything before it is finished.
  void receive(long bytes, int from, Consumer<MemorySegment> use) {
    SharedRings rings = shared;
    if (rings != null) {
      add(
          0,
          () -> {
            long start = System.nanoTime();
            MemorySegment message = rings.receive(bytes, from);
            meter.lap(Meter.Count.EXCHANGE_TIME, start);
            use.accept(message);
            rings.release(from);
          });
    } else {
      MemorySegment message = reserve(bytes);
      Pending received = crew.startReceive(message, from, DATA_TAG);
      add(
          bytes,
          () -> {
            await(received);
            use.accept(message);
          });
    }
  }

  /// Runs `work` once everything before it is finished.
  void later(Runnable work) {
    if (entries.isEmpty()) {
      work.run();
    } else {
      add(0, work);
    }
  }

  void finish() {
    while (!entries.isEmpty()) {
      finishOldest();
    }
  }

  long capacity() {
    return ring.byteSize();
  }

  private MemorySegment reserve(long bytes) {
    long padded = padded(bytes);
    long wanted = ringFor(bytes, window);
    if (padded > capacity() || wanted >= 2 * capacity()) {
      finish();
      if (shared == null) {
        privateRing.ensure(wanted);
      }
      ring = (shared == null ? privateRing.segment() : shared.ring()).asSlice(0, wanted);
      head = 0;
    }
    if (head % capacity() + padded > capacity()) {
      head += capacity() - head % capacity();
    }
    while (!entries.isEmpty() && head + padded - entries.element().start > capacity()) {
      finishOldest();
    }
    return ring.asSlice(head % capacity(), bytes);
  }

  private static long padded(long bytes) {
    return Math.ceilDiv(bytes, Scratch.Buffer.LINE) * Scratch.Buffer.LINE;
  }

  /// The entry holds `bytes` of the ring until it is finished.
  private void add(long bytes, Runnable finish) {
    entries.add(new Entry(head, finish));
    head += padded(bytes);
    if (entries.size() > MOST_ENTRIES) {
      finishOldest();
    }
  }

  private void finishOldest() {
    entries.remove().finish.run();
  }

  private void await(Pending message) {
    long start = System.nanoTime();
    message.await();
    meter.lap(Meter.Count.EXCHANGE_TIME, start);
  }
}
