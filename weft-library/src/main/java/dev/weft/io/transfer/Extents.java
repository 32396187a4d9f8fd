package dev.weft.io.transfer;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// For each key of a call's pieces, the range of the file that they span. Immutable, in key order.
public final class Extents {
  public static final Extents NONE = new Extents(new long[0], 0);

  public static final Ballot<Extents> BALLOT =
      new Ballot<>() {
        @Override
        public Extents merge(Extents lower, Extents higher) {
          return lower.union(higher);
        }

        @Override
        public void write(Extents extents, Wire out) {
          extents.write(out);
        }

        @Override
        public Extents read(ByteBuffer in) {
          return Extents.read(in);
        }
      };

  /// Key, low and high of each entry.
  private final long[] entries;

  private final int count;

  private Extents(long[] entries, int count) {
    this.entries = entries;
    this.count = count;
  }

  /// The extents of those pieces that have an origin.
  public static Extents of(List<Piece> pieces) {
    return of(pieces, 0, pieces.size());
  }

  private static Extents of(List<Piece> pieces, int from, int to) {
    long[] entries = NONE.entries;
    int count = 0;
    for (int i = from; i < to; i++) {
      Piece piece = pieces.get(i);
      Piece.Origin origin = piece.origin();
      if (origin == null) {
        continue;
      }
      if (count > 0 && origin.key() < entries[3 * count - 3]) {
        int middle = (from + to) >>> 1;
        return of(pieces, from, middle).union(of(pieces, middle, to));
      }
      if (3 * count == entries.length) {
        entries = Arrays.copyOf(entries, 2 * entries.length + 3);
      }
      count = append(entries, count, origin.key(), piece.low(), piece.high());
    }
    return count == 0 ? NONE : new Extents(entries, count);
  }

  public int count() {
    return count;
  }

  public int key(int entry) {
    return (int) entries[3 * entry];
  }

  public long low(int entry) {
    return entries[3 * entry + 1];
  }

  public long high(int entry) {
    return entries[3 * entry + 2];
  }

  /// The part of a piece that lies in the range of its key, or null.
  public @Nullable Piece clip(Piece piece) {
    int key = Objects.requireNonNull(piece.origin()).key();
    int entry = 0;
    for (int step = Integer.highestOneBit(count); step > 0; step /= 2) {
      entry += entry + step < count && key(entry + step) <= key ? step : 0;
    }
    return count > 0 && key(entry) == key ? piece.within(low(entry), high(entry)) : null;
  }

  /// Whether the two have a key whose ranges meet.
  public boolean overlaps(Extents other) {
    for (int mine = 0, theirs = 0; mine < count && theirs < other.count; ) {
      int order = Integer.compare(key(mine), other.key(theirs));
      if (order == 0 && low(mine) < other.high(theirs) && other.low(theirs) < high(mine)) {
        return true;
      }
      mine += order <= 0 ? 1 : 0;
      theirs += order >= 0 ? 1 : 0;
    }
    return false;
  }

  public Extents union(Extents other) {
    if (count == 0 || other.count == 0) {
      return count == 0 ? other : this;
    }
    long[] merged = new long[3 * (count + other.count)];
    int total = 0;
    for (int mine = 0, theirs = 0; mine < count || theirs < other.count; ) {
      boolean takeMine = theirs == other.count || (mine < count && key(mine) <= other.key(theirs));
      Extents source = takeMine ? this : other;
      int entry = takeMine ? mine++ : theirs++;
      total = append(merged, total, source.key(entry), source.low(entry), source.high(entry));
    }
    return new Extents(merged, total);
  }

  public void write(Wire out) {
    out.putLongs(entries, 3 * count);
  }

  public static Extents read(ByteBuffer in) {
    long[] entries = Wire.getLongs(in);
    return new Extents(entries, entries.length / 3);
  }

  /// Adds an entry, or widens the last if it has the same key. Returns the new count.
  private static int append(long[] entries, int count, int key, long low, long high) {
    int at = 3 * count;
    if (count > 0 && entries[at - 3] == key) {
      entries[at - 2] = Math.min(entries[at - 2], low);
      entries[at - 1] = Math.max(entries[at - 1], high);
      return count;
    }
    entries[at] = key;
    entries[at + 1] = low;
    entries[at + 2] = high;
    return count + 1;
  }
}
