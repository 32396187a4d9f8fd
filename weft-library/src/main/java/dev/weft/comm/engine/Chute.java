package dev.weft.comm.engine;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/// The quick way to a rank for short messages: a ring of slots in memory that threads or processes
/// share. Any number of senders fill it, and one receiver at a time empties it. A message so costs
/// the cache lines that it lies in, and little else.
///
/// A slot is published by the volatile write of its head, and freed by the release of the count of
/// messages taken. Fields share words, since each access is slow until it has been compiled.
public final class Chute {
  private static final VarHandle WORDS = JAVA_LONG.varHandle();

  /// A cast to this spares each access the calls that find out what kind of segment it is.
  private static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();

  private static final int SLOTS = 8;

  /// Words that are this far apart never share a cache line. It is also the size of a slot.
  private static final long APART = 128;

  /// Messages are counted in a byte, which wraps around.
  private static final int COUNT = 0xFF;

  // The senders' word holds whether one is at work, above the count known to be taken, above the
  // count sent.
  private static final long SENDERS = 0;
  private static final long BUSY = 1 << 16;

  private static final long TAKEN = APART;
  private static final long BARS = 2 * APART;
  private static final long FIRST_SLOT = 3 * APART;

  /// Where the bytes lie that do not fit in their slot. Until then these pages cost nothing.
  private static final long ANNEX = FIRST_SLOT + SLOTS * APART;

  // A slot holds the length above the count sent, then the source above the tag, then the bytes.
  private static final long ENVELOPE = 8;
  private static final long DATA = 16;

  /// The longest message that needs no more than its slot.
  public static final int SHORT_BYTES = (int) (APART - DATA);

  private final MemorySegment memory;
  private final Region whole;
  private final int longest;

  /// A message in its slot.
  ///
  /// @param content its bytes, until it is removed; not to be read if it was too long to carry them
  public record Note(int number, int source, int tag, Region content) {}

  /// The chute at `index` in a row of them, which are zero or have been through [#clear].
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
    return ANNEX + (longest > SHORT_BYTES ? (long) SLOTS * longest : 0);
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
    long state = get(SENDERS) & ~BUSY;
    if (!WORDS.compareAndSet(NATIVE.cast(memory), SENDERS, state, state | BUSY)) {
      return false;
    }
    try {
      int sent = (int) state & COUNT;
      long known = state >> Byte.SIZE;
      // The receiver's cache line is fetched only when the chute seems full.
      long taken = isFull(sent, known) ? get(TAKEN) : known;
      if (isFull(sent, taken)) {
        return false;
      }
      long length = data.size();
      if (length <= longest) {
        Regions.copy(data, 0, whole, dataOf(sent, length), length);
      }
      release(slot(sent) + ENVELOPE, (long) source << Integer.SIZE | tag);
      WORDS.setVolatile(NATIVE.cast(memory), slot(sent), length << Byte.SIZE | after(sent));
      state = taken << Byte.SIZE | after(sent);
      return true;
    } finally {
      release(SENDERS, state);
    }
  }

  /// As [#offer], but also false if the bytes would not go along, or the chute is barred.
  public boolean carry(Region data, int source, int tag) {
    return data.size() <= longest && !barred() && offer(data, source, tag);
  }

  public boolean hasRoom() {
    return !isFull(get(SENDERS), get(TAKEN));
  }

  /// Any thread may ask.
  public boolean hasMessage() {
    int number = (int) get(TAKEN);
    return (get(slot(number)) & COUNT) == after(number);
  }

  /// The oldest message, if there is any.
  public @Nullable Note peek() {
    int number = (int) get(TAKEN);
    long head = get(slot(number));
    if ((head & COUNT) != after(number)) {
      return null;
    }
    long envelope = get(slot(number) + ENVELOPE);
    long length = head >>> Byte.SIZE;
    Region content = whole.moved(dataOf(number, length), Layout.run(0, length));
    return new Note(number, (int) (envelope >> Integer.SIZE), (int) envelope, content);
  }

  public void remove(Note oldest) {
    release(TAKEN, after(oldest.number));
  }

  /// Adds to the count of reasons why senders should go another way.
  public void bar(long change) {
    long _ = (long) WORDS.getAndAdd(memory, BARS, change);
  }

  public boolean barred() {
    return get(BARS) != 0;
  }

  private long get(long offset) {
    return (long) WORDS.getVolatile(NATIVE.cast(memory), offset);
  }

  private void release(long offset, long value) {
    WORDS.setRelease(NATIVE.cast(memory), offset, value);
  }

  private static boolean isFull(long sent, long taken) {
    return ((sent - taken) & COUNT) == SLOTS;
  }

  private static int after(int number) {
    return (number + 1) & COUNT;
  }

  private static long slot(int number) {
    return FIRST_SLOT + (number & (SLOTS - 1)) * APART;
  }

  private long dataOf(int number, long length) {
    return length <= SHORT_BYTES
        ? slot(number) + DATA
        : ANNEX + (long) (number & (SLOTS - 1)) * longest;
  }
}
