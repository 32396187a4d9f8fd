package dev.weft.io.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;

/// Walks up a file through any number of footprints, cutting them at the ends of windows.
///
/// The footprints are sorted once. Only those that a window has cut wait in a queue, and a step
/// costs nothing for the gaps or for footprints that it does not meet.
final class Sweep {
  static final long END = Long.MAX_VALUE;

  /// Where a footprint that was cut goes on.
  private record Rest(long offset, int index) implements Comparable<Rest> {
    @Override
    public int compareTo(Rest other) {
      return Long.compare(offset, other.offset);
    }
  }

  private final Footprint[] footprints;
  private final boolean wholeElements;
  private final Order starts;
  private final PriorityQueue<Rest> rests = new PriorityQueue<>();

  /// How many bytes of each footprint have been passed.
  private final long[] passed;

  private int started;
  private int[] met = new int[8];

  /// With `wholeElements`, an element belongs to the window that holds its first byte.
  Sweep(List<? extends Footprint> given, boolean wholeElements) {
    this.wholeElements = wholeElements;
    footprints = given.toArray(new Footprint[0]);
    passed = new long[footprints.length];
    long[] lows = new long[footprints.length];
    for (int i = 0; i < lows.length; i++) {
      lows[i] = footprints[i].low();
    }
    starts = Order.of(lows);
  }

  /// The lowest offset still to come, or [#END].
  long next() {
    return Math.min(nextStart(), nextRest());
  }

  /// Passes over everything below `offset`.
  void skipTo(long offset) {
    for (int i = 0, count = meetBelow(offset); i < count; i++) {
      advance(met[i], offset);
    }
  }

  /// Everything still to come below `end`, in the order in which the footprints were given.
  List<Footprint> takeUpTo(long end) {
    int count = meetBelow(end);
    List<Footprint> slices = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      Footprint whole = footprints[met[i]];
      long from = whole.from() + passed[met[i]];
      long to = advance(met[i], end);
      slices.add(to - from == whole.bytes() ? whole : whole.slice(from, to));
    }
    return slices;
  }

  private long nextStart() {
    return started < starts.count() ? starts.offset(started) : END;
  }

  private long nextRest() {
    return rests.isEmpty() ? END : rests.element().offset;
  }

  /// Puts into `met` the footprints that go on below `end`, in the order given. Returns how many.
  private int meetBelow(long end) {
    int count = 0;
    for (; next() < end; count++) {
      if (count == met.length) {
        met = Arrays.copyOf(met, 2 * count);
      }
      met[count] = nextRest() < end ? rests.remove().index : starts.index(started++);
    }
    Arrays.sort(met, 0, count);
    return count;
  }

  /// Returns the position at which the footprint now stands.
  private long advance(int index, long offset) {
    Footprint footprint = footprints[index];
    long position = footprint.positionAt(offset);
    if (wholeElements && position < footprint.to()) {
      position += Math.floorMod(footprint.from() - position, footprint.grain());
    }
    if (position < footprint.to()) {
      passed[index] = position - footprint.from();
      rests.add(new Rest(footprint.base() + footprint.layout().offsetAt(position), index));
    }
    return position;
  }
}
