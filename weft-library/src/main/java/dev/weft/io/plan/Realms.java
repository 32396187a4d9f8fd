package dev.weft.io.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/// A division of a file among aggregators: `count` blocks side by side, repeated up the file.
///
/// ROMIO's file domains are the case in which one period spans the whole access.
///
/// @param base where the first block starts; no offset lies below it
/// @param size the length of a block, before its ends are moved
/// @param unit the ends between blocks move to the nearest multiple of this
/// @param period the length of all blocks together
public record Realms(int count, long base, long size, long unit, long period) {
  /// One realm: the whole file.
  public static final Realms WHOLE_FILE = domains(1, 0, Long.MAX_VALUE, 0, 1);

  /// Even shares of `[low, high)`, of at least `minimum` bytes, that meet at multiples of `unit`.
  public static Realms domains(int count, long low, long high, long minimum, long unit) {
    long size = Math.max(Math.ceilDiv(high - low, count), minimum);
    return new Realms(count, low, Math.min(size, high - low), unit, high - low);
  }

  /// Blocks that repeat, the first being `[start, start + size)` widened to multiples of
  /// `alignment`.
  public static Realms repeating(int count, long start, long size, long alignment) {
    long base = start - start % alignment;
    long end = Math.multiplyExact(Math.ceilDiv(Math.addExact(start, size), alignment), alignment);
    return new Realms(count, base, end - base, 1, Math.multiplyExact(end - base, count));
  }

  /// Where the first block of a realm starts; for `count`, where the first period ends.
  public long start(int realm) {
    if (realm == 0 || realm == count) {
      return realm == 0 ? base : base + period;
    }
    long even = base + Math.min(realm * size, period);
    return Math.clamp((even + unit / 2) / unit * unit, base, base + period);
  }

  /// The realm that holds a byte.
  public int owner(long offset) {
    long within = base + (offset - base) % period;
    int low = 0;
    int high = count - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (start(middle) <= within) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /// The footprints that touch each realm, in their order.
  public <T extends Footprint> SortedMap<Integer, List<T>> deal(List<T> footprints) {
    SortedMap<Integer, List<T>> dealt = new TreeMap<>();
    BitSet touched = new BitSet();
    for (T footprint : footprints) {
      touched.clear();
      long offset = footprint.low();
      for (int found = 0; found < count; ) {
        int realm = owner(offset);
        if (!touched.get(realm)) {
          touched.set(realm);
          found++;
          dealt.computeIfAbsent(realm, _ -> new ArrayList<>()).add(footprint);
        }
        long position = footprint.positionAt(blockEnd(realm, offset));
        if (position == footprint.to()) {
          break;
        }
        offset = footprint.base() + footprint.layout().offsetAt(position);
      }
    }
    return dealt;
  }

  /// The first byte of a realm at or above `offset`, or [Sweep#END].
  long nextOwned(int realm, long offset) {
    long start = start(realm);
    long end = start(realm + 1);
    long shift = periodsBelow(offset) * period;
    if (start == end) {
      return Sweep.END;
    }
    if (offset - shift < end) {
      return Math.max(offset, plus(start, shift));
    }
    return plus(plus(start, shift), period);
  }

  /// The round in which a realm's aggregator reaches one of its bytes. Windows end at multiples of
  /// their size, which is what page caches and stripes like.
  long round(int realm, long offset, long window) {
    long periods = periodsBelow(offset);
    long blockStart = start(realm) + periods * period;
    long earlier = periods == 0 ? 0 : periods * ((size + unit) / window + 2);
    return earlier + offset / window - blockStart / window;
  }

  /// The end of the window that holds one of a realm's bytes.
  long windowEnd(int realm, long offset, long window) {
    return Math.min(blockEnd(realm, offset), plus(offset - offset % window, window));
  }

  private long blockEnd(int realm, long offset) {
    return plus(start(realm + 1), periodsBelow(offset) * period);
  }

  private long periodsBelow(long offset) {
    return offset - base < period ? 0 : (offset - base) / period;
  }

  private static long plus(long a, long b) {
    return a + b < 0 ? Sweep.END : a + b;
  }
}
