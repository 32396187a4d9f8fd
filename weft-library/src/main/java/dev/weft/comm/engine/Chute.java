package dev.weft.comm.engine;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/// The quick way to a rank for short messages: a ring of slots in memory that threads or processes
/// share. Any number of senders fill it, and one receiver at a time empties it. A message so costs
/// the cache lines that it lies in, and little else.
///
/// A slot is published by the volatile write of its number, and freed by the release of the count
/// of messages taken. Counts wrap around.
public final class Chute {
  private static final VarHandle INTS = JAVA_INT.varHandle();
  private static final int SLOTS = 8;

  /// Words that are this far apart never share a cache line. It is also the size of a slot.
  private static final int APART = 128;

  // What senders write, then what the receiver does, then what either may.
  private static final int BUSY = 0;
  private static final int SENT = 4;
  private static final int KNOWN_TAKEN = 8;
  private static final int TAKEN = APART;
  private static final int BARS = 2 * APART;
  private static final int FIRST_SLOT = 3 * APART;

  /// Where the bytes lie that do not fit in their slot. Until then these pages cost nothing.
  private static final int ANNEX = FIRST_SLOT + SLOTS * APART;

  // Offsets in a slot.
  private static final int NUMBER = 0;
  private static final int SOURCE = 4;
  private static final int LENGTH = 8;
  private static final int TAG = 16;
  private static final int DATA = 24;

  /// The longest message that needs no more than its slot.
  public static final int SHORT_BYTES = APART - DATA;

  private final MemorySegment memory;
  private final Region whole;
  private final int longest;

  /// The chute at `index` in a row of them, which [#clear] has made ready.
  ///
  /// @param longest the most bytes that a message carries: [#SHORT_BYTES], or a greater power of
  ///   two
  public Chute(MemorySegment row, int index, int longest) {
    memory = row.asSlice(index * bytes(longest), bytes(longest));
    whole = Regions.of(memory);
    this.longest = longest;
  }

  /// The memory of one chute.
  public static long bytes(int longest) {
    return ANNEX + (longest > SHORT_BYTES ? SLOTS * longest : 0);
  }

  /// Empties a row of chutes that nobody uses yet.
  public static void clear(MemorySegment row, int longest) {
    for (long at = 0; at < row.byteSize(); at += bytes(longest)) {
      row.asSlice(at, ANNEX).fill((byte) 0);
    }
  }

  /// Publishes a message: with its bytes, unless it is too long. Never waits, and returns false if
  /// the chute is full or another sender is at it.
  public boolean offer(Region data, int source, int tag) {
    if (!INTS.compareAndSet(memory, (long) BUSY, 0, 1)) {
      return false;
    }
    try {
      int number = memory.get(JAVA_INT, SENT);
      // The receiver's cache line is fetched only when the chute seems full.
      if (number - memory.get(JAVA_INT, KNOWN_TAKEN) == SLOTS) {
        if (!hasRoom()) {
          return false;
        }
        memory.set(JAVA_INT, KNOWN_TAKEN, taken());
      }
      long slot = slot(number);
      long length = data.size();
      if (length <= longest) {
        Regions.copy(data, 0, whole, dataOf(number, length), length);
      }
      memory.set(JAVA_INT, slot + SOURCE, source);
      memory.set(JAVA_LONG, slot + LENGTH, length);
      memory.set(JAVA_INT, slot + TAG, tag);
      memory.set(JAVA_INT, SENT, number + 1);
      INTS.setVolatile(memory, slot + NUMBER, number + 1);
      return true;
    } finally {
      INTS.setRelease(memory, (long) BUSY, 0);
    }
  }

  /// As [#offer], but also false if the bytes would not go along, or the chute is barred.
  public boolean carry(Region data, int source, int tag) {
    return data.size() <= longest && !barred() && offer(data, source, tag);
  }

  public boolean hasRoom() {
    return memory.get(JAVA_INT, SENT) - taken() < SLOTS;
  }

  /// Any thread may ask. If so, the next five methods apply to the oldest message.
  public boolean hasMessage() {
    int number = taken();
    return (int) INTS.getVolatile(memory, slot(number) + NUMBER) == number + 1;
  }

  public int source() {
    return memory.get(JAVA_INT, slot(taken()) + SOURCE);
  }

  public int tag() {
    return memory.get(JAVA_INT, slot(taken()) + TAG);
  }

  public long length() {
    return memory.get(JAVA_LONG, slot(taken()) + LENGTH);
  }

  /// Its bytes, until [#remove].
  public Region message() {
    long length = length();
    return whole.moved(dataOf(taken(), length), Layout.run(0, length));
  }

  public void remove() {
    INTS.setRelease(memory, (long) TAKEN, taken() + 1);
  }

  /// Adds to the count of reasons why senders should go another way.
  public void bar(int change) {
    int _ = (int) INTS.getAndAdd(memory, (long) BARS, change);
  }

  public boolean barred() {
    return (int) INTS.getVolatile(memory, (long) BARS) != 0;
  }

  private int taken() {
    return (int) INTS.getAcquire(memory, (long) TAKEN);
  }

  private static long slot(int number) {
    return FIRST_SLOT + (long) (number & (SLOTS - 1)) * APART;
  }

  private long dataOf(int number, long length) {
    return length <= SHORT_BYTES
        ? slot(number) + DATA
        : ANNEX + (long) (number & (SLOTS - 1)) * longest;
  }
}
