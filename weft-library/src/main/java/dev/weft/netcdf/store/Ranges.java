package dev.weft.netcdf.store;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// A set of positions, cheapest when it grows from 0 upwards.
final class Ranges {
  /// Beyond this, a new range is stretched to join the one below it.
  private static final int MOST = 1024;

  interface Sink {
    void accept(long from, long to);
  }

  private long prefix;

  /// The start and end of each range that does not touch the prefix.
  private @Nullable NavigableMap<Long, Long> later;

  /// How many positions from 0 on are in the set.
  long prefix() {
    return prefix;
  }

  /// Where a range that is to be added should start, so that the set stays small.
  long startFor(long from) {
    if (later == null || later.size() < MOST) {
      return from;
    }
    Map.Entry<Long, Long> below = later.floorEntry(from);
    return Math.min(from, below == null ? prefix : below.getValue());
  }

  void add(long from, long to) {
    if (to <= prefix) {
      return;
    }
    if (later != null) {
      for (Map.Entry<Long, Long> met;
          (met = later.floorEntry(to)) != null && met.getValue() >= from; ) {
        from = Math.min(from, met.getKey());
        to = Math.max(to, met.getValue());
        later.remove(met.getKey());
      }
    }
    if (from <= prefix) {
      prefix = to;
    } else {
      later = later == null ? new TreeMap<>() : later;
      later.put(from, to);
    }
  }

  /// The start and the end of each range, in order.
  long[] bounds() {
    LongStream.Builder bounds = LongStream.builder().add(0).add(prefix);
    if (later != null) {
      later.forEach((from, to) -> bounds.add(from).add(to));
    }
    return bounds.build().toArray();
  }

  /// Gives `sink` the parts of `[from, to)` that are not in the set.
  void gaps(long from, long to, Sink sink) {
    long next = Math.max(from, prefix);
    if (later != null && next < to) {
      Long below = later.floorKey(next);
      for (var range : later.subMap(below == null ? next : below, to).entrySet()) {
        if (range.getKey() > next) {
          sink.accept(next, range.getKey());
        }
        next = Math.max(next, range.getValue());
      }
    }
    if (next < to) {
      sink.accept(next, to);
    }
  }
}
