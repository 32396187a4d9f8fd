package dev.weft.comm.threads;

import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Waiter;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The quick way into a [Mailbox] for small messages: a ring of slots that senders fill, and that
/// whoever holds the mailbox's lock empties. A message so costs the cache lines that it lies in,
/// where matching it on the sender's core costs a line for each object on the way.
///
/// A slot is published by the volatile write of its first word.
final class Chute {
  private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);
  private static final int SLOTS = 8;

  /// Words that are this far apart never share a cache line.
  private static final int APART = 16;

  // What senders write, and then what the mailbox does.
  private static final int BUSY = APART;
  private static final int SENT = BUSY + 1;
  private static final int KNOWN_TAKEN = BUSY + 2;
  private static final int TAKEN = 2 * APART;
  private static final int SHUT = 3 * APART;
  private static final int FIRST_SLOT = 4 * APART;

  // A slot holds the message's number and length, its source and tag, and its bytes.
  private static final int ENVELOPE = 1;
  private static final int DATA = 2;
  private static final int SLOT_WORDS = Send.SMALL_BYTES / Long.BYTES + APART;
  private static final int LENGTH_BITS = 16;

  private final Waiter owner;
  private final int rank;

  /// Made for the first message, since most mailboxes never get one.
  private volatile @Nullable Ring ring;

  @SuppressWarnings("ArrayRecordComponent")
  private record Ring(long[] words, Region region) {}

  Chute(Waiter owner, int rank) {
    this.owner = owner;
    this.rank = rank;
  }

  /// Copies a small message in. Never waits: returns false if it must go the other way.
  boolean offer(Region data, int source, int tag) {
    Ring known = ring;
    Ring mine = known != null ? known : makeRing();
    long[] words = mine.words;
    if ((long) WORDS.getOpaque(words, SHUT) != 0 || !WORDS.compareAndSet(words, BUSY, 0L, 1L)) {
      return false;
    }
    try {
      long number = words[SENT];
      if (number - words[KNOWN_TAKEN] == SLOTS) {
        words[KNOWN_TAKEN] = (long) WORDS.getAcquire(words, TAKEN);
        if (number - words[KNOWN_TAKEN] == SLOTS) {
          return false;
        }
      }
      int slot = slot(number);
      Regions.copy(data, 0, mine.region, dataOf(slot), data.size());
      words[slot + ENVELOPE] = (long) source << Integer.SIZE | tag;
      words[SENT] = number + 1;
      WORDS.setVolatile(words, slot, (number + 1) << LENGTH_BITS | data.size());
      return true;
    } finally {
      WORDS.setRelease(words, BUSY, 0L);
    }
  }

  /// Whether [#peek] would find a message. Needs no lock.
  boolean hasMessage() {
    Ring mine = ring;
    return mine != null && lengthOf(mine.words, (long) WORDS.getAcquire(mine.words, TAKEN)) >= 0;
  }

  /// The oldest message or null. Its bytes are the slot's, until [#remove].
  @Nullable Send peek() {
    Ring mine = ring;
    if (mine == null) {
      return null;
    }
    long number = mine.words[TAKEN];
    int length = lengthOf(mine.words, number);
    if (length < 0) {
      return null;
    }
    int slot = slot(number);
    long envelope = mine.words[slot + ENVELOPE];
    Send send = new Send(owner, (int) (envelope >> Integer.SIZE), rank, (int) envelope, length);
    send.data = mine.region.moved(dataOf(slot), Layout.run(0, length));
    send.released = true;
    return send;
  }

  void remove() {
    long[] words = Objects.requireNonNull(ring).words;
    WORDS.setRelease(words, TAKEN, words[TAKEN] + 1);
  }

  /// While it is shut, senders go the other way, where they can be made to wait.
  void setShut(boolean shut) {
    Ring mine = ring;
    if (mine != null && shut != (mine.words[SHUT] != 0)) {
      WORDS.setOpaque(mine.words, SHUT, shut ? 1L : 0L);
    }
  }

  private synchronized Ring makeRing() {
    Ring made = ring;
    if (made == null) {
      long[] words = new long[FIRST_SLOT + SLOTS * SLOT_WORDS];
      made = new Ring(words, Regions.of(MemorySegment.ofArray(words)));
      ring = made;
    }
    return made;
  }

  /// The length of a message, or -1 if it has not been published.
  private static int lengthOf(long[] words, long number) {
    long head = (long) WORDS.getVolatile(words, slot(number));
    return head >>> LENGTH_BITS == number + 1 ? (int) head & ((1 << LENGTH_BITS) - 1) : -1;
  }

  private static int slot(long number) {
    return FIRST_SLOT + (int) (number & (SLOTS - 1)) * SLOT_WORDS;
  }

  private static long dataOf(int slot) {
    return (long) (slot + DATA) * Long.BYTES;
  }
}
