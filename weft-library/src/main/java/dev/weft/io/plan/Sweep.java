package dev.weft.io.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/// Walks up a file through any number of footprints, cutting them at the ends of windows.
///
/// A step costs the logarithm of their number for each footprint that it meets, and nothing for the
/// others or for the gaps.
final class Sweep {
  static final long END = Long.MAX_VALUE;

  private static final Comparator<Cursor> AS_GIVEN = (a, b) -> Integer.compare(a.index, b.index);

  private final PriorityQueue<Cursor> waiting;
  private final List<Cursor> met = new ArrayList<>();
  private final boolean wholeElements;

  /// With `wholeElements`, an element belongs to the window that holds its first byte.
  Sweep(List<? extends Footprint> footprints, boolean wholeElements) {
    this.wholeElements = wholeElements;
    waiting = new PriorityQueue<>(Math.max(1, footprints.size()));
    for (int i = 0; i < footprints.size(); i++) {
      waiting.add(new Cursor(footprints.get(i), i));
    }
  }

  /// The lowest offset still to come, or [#END].
  long next() {
    return waiting.isEmpty() ? END : waiting.element().offset;
  }

  /// Passes over everything below `offset`.
  void skipTo(long offset) {
    while (next() < offset) {
      advance(waiting.remove(), offset);
    }
  }

  /// Everything still to come below `end`, in the order in which the footprints were given.
  List<Footprint> takeUpTo(long end) {
    met.clear();
    while (next() < end) {
      met.add(waiting.remove());
    }
    met.sort(AS_GIVEN);
    List<Footprint> slices = new ArrayList<>(met.size());
    for (Cursor cursor : met) {
      Footprint whole = cursor.footprint;
      long from = cursor.position;
      advance(cursor, end);
      slices.add(
          cursor.position - from == whole.bytes() ? whole : whole.slice(from, cursor.position));
    }
    return slices;
  }

  private void advance(Cursor cursor, long offset) {
    Footprint footprint = cursor.footprint;
    long position = footprint.positionAt(offset);
    if (wholeElements) {
      position += Math.floorMod(footprint.from() - position, footprint.grain());
    }
    cursor.position = position;
    if (position < footprint.to()) {
      cursor.offset = footprint.base() + footprint.layout().offsetAt(position);
      waiting.add(cursor);
    }
  }

  private static final class Cursor implements Comparable<Cursor> {
    final Footprint footprint;
    final int index;
    long position;
    long offset;

    Cursor(Footprint footprint, int index) {
      this.footprint = footprint;
      this.index = index;
      position = footprint.from();
      offset = footprint.low();
    }

    @Override
    public int compareTo(Cursor other) {
      return Long.compare(offset, other.offset);
    }
  }
}
