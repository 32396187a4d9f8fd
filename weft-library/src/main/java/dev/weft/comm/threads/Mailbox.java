package dev.weft.comm.threads;

import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Chute;
import dev.weft.comm.engine.Waiter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/// Matches the messages for one rank of one channel with that rank's receives, oldest first.
///
/// The lock is held for a few pointer moves and small copies, so it spins: a monitor would inflate
/// and sleep.
final class Mailbox {
  /// Past this much unreceived data, senders wait for their match instead of piling up more.
  private static final long MOST_QUEUED_BYTES = 64 << 20;

  private static final int MESSAGE_OVERHEAD_BYTES = 128;
  private static final int SPINS_BEFORE_YIELD = 64;
  private static final VarHandle LOCKED;

  static {
    try {
      LOCKED = MethodHandles.lookup().findVarHandle(Mailbox.class, "locked", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private volatile boolean locked;
  private final Queue receives = new Queue();
  private final Queue messages = new Queue();
  private final Chutes chutes;
  private final Waiter owner;
  private final int rank;
  private long queuedBytes;

  /// Keeps what a rank writes for each message off the cache lines of its neighbours in the heap.
  @SuppressWarnings("unused")
  private long p0, p1, p2, p3, p4, p5, p6, p7;

  Mailbox(Chutes chutes, Waiter owner, int rank) {
    this.chutes = chutes;
    this.owner = owner;
    this.rank = rank;
  }

  /// Matches what has come through the chute.
  void poll() {
    Chute chute = chutes.find(rank);
    if (chute != null && chute.hasMessage()) {
      lock();
      unlock();
    }
  }

  /// Takes the first receive that matches the message, or else queues the message.
  ///
  /// @param mayRelease whether the sender may go on without a match; sets [Send#released] if it
  ///   does
  @Nullable Receive offer(Send send, boolean mayRelease) {
    lock();
    Receive match = takeReceive(send);
    if (match == null) {
      queue(send);
      send.released = mayRelease && queuedBytes <= MOST_QUEUED_BYTES;
    }
    unlock();
    return match;
  }

  /// Takes the first receive that matches the message, if there is one.
  @Nullable Receive claim(Send send) {
    lock();
    Receive match = takeReceive(send);
    unlock();
    return match;
  }

  /// Takes the first message that matches the receive, or else queues the receive.
  @Nullable Send post(Receive receive) {
    lock();
    Send match = findMessage(receive.source, receive.tag, true);
    if (match == null) {
      receives.add(receive);
    }
    unlock();
    return match;
  }

  @Nullable Send probe(int from, int tag, boolean take) {
    lock();
    Send match = findMessage(from, tag, take);
    unlock();
    return match;
  }

  boolean withdraw(Receive receive) {
    lock();
    boolean found = receives.remove(receive);
    unlock();
    return found;
  }

  private @Nullable Receive takeReceive(Send send) {
    return (Receive) receives.find(send.source, send.tag, true);
  }

  private void queue(Send send) {
    weigh(weight(send));
    messages.add(send);
  }

  /// Senders can be made to wait only if they do not come through the chute.
  private void weigh(long change) {
    boolean wasFull = queuedBytes > MOST_QUEUED_BYTES;
    queuedBytes += change;
    if (wasFull != queuedBytes > MOST_QUEUED_BYTES) {
      chutes.to(rank).bar(wasFull ? -1 : 1);
    }
  }

  private @Nullable Send findMessage(int from, int tag, boolean take) {
    Send match = (Send) messages.find(from, tag, take);
    if (match != null && take) {
      weigh(-weight(match));
    }
    return match;
  }

  private static long weight(Send send) {
    return send.staged() ? send.bytes + MESSAGE_OVERHEAD_BYTES : 0;
  }

  /// Also empties the chute, so that no message overtakes one that its sender put there.
  private void lock() {
    for (int tries = 1; !LOCKED.compareAndSet(this, false, true); tries++) {
      do {
        if (tries++ > SPINS_BEFORE_YIELD) {
          Waiter.giveWay();
        }
        Thread.onSpinWait();
      } while (locked);
    }
    try {
      emptyChute();
    } catch (Error e) { // The heap is full; the other ranks must not spin for ever.
      unlock();
      throw e;
    }
  }

  private void emptyChute() {
    Chute chute = chutes.find(rank);
    for (Chute.Note note; chute != null && (note = chute.peek()) != null; chute.remove(note)) {
      Send send = new Send(owner, note.source(), rank, note.tag(), note.content().size());
      send.data = note.content();
      send.released = true;
      Receive match = takeReceive(send);
      if (match == null) {
        send.stage();
        queue(send);
      } else {
        match.accept(send, true);
      }
    }
  }

  /// A volatile write, so that a probing thread that is about to sleep sees the message or is seen.
  private void unlock() {
    locked = false;
  }

  private static final class Queue {
    @Nullable ThreadTransfer head;
    @Nullable ThreadTransfer tail;

    @SuppressWarnings("unused")
    private long p0, p1, p2, p3, p4, p5, p6, p7;

    void add(ThreadTransfer entry) {
      if (tail == null) {
        head = entry;
      } else {
        tail.next = entry;
      }
      tail = entry;
    }

    /// Only receives hold wildcards, so one test serves both queues.
    @Nullable ThreadTransfer find(int source, int tag, boolean take) {
      ThreadTransfer before = null;
      for (ThreadTransfer at = head; at != null; before = at, at = at.next) {
        if (matches(at.source, source) && matches(at.tag, tag)) {
          if (take) {
            unlink(before, at);
          }
          return at;
        }
      }
      return null;
    }

    boolean remove(ThreadTransfer entry) {
      ThreadTransfer before = null;
      for (ThreadTransfer at = head; at != null; before = at, at = at.next) {
        if (at == entry) {
          unlink(before, at);
          return true;
        }
      }
      return false;
    }

    private void unlink(@Nullable ThreadTransfer before, ThreadTransfer entry) {
      if (before == null) {
        head = entry.next;
      } else {
        before.next = entry.next;
      }
      if (tail == entry) {
        tail = before;
      }
      entry.next = null;
    }

    private static boolean matches(int one, int other) {
      return one == other || one == Channel.ANY || other == Channel.ANY;
    }
  }
}
