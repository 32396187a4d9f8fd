package dev.weft.datatype.layout;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Two or more irregular runs. Shifted copies share the arrays.
final class Table extends Layout {
  /// Where each run lies, from the origin.
  final long[] offsets;

  /// The position of each run's first byte, and then the size.
  final long[] positions;

  private final @Nullable Cells cells;

  Table(long origin, long[] offsets, long[] positions) {
    long below = 0;
    long above = 0;
    long lengthBits = 0;
    long hash = 0;
    boolean ascending = true;
    for (int i = 0; i < offsets.length; i++) {
      long length = positions[i + 1] - positions[i];
      ascending &= offsets[i] >= above;
      below = Math.min(below, offsets[i]);
      above = Math.max(above, Checked.add(offsets[i], length));
      lengthBits |= length;
      hash = hash * 31 + offsets[i] + (length << 20);
    }
    super(
        origin,
        positions[offsets.length],
        below,
        above,
        offsets.length,
        grainOf(lengthBits),
        ascending,
        mix(2, hash));
    this.offsets = offsets;
    this.positions = positions;
    cells = Cells.of(this);
  }

  private Table(long origin, Table shape) {
    super(origin, shape);
    offsets = shape.offsets;
    positions = shape.positions;
    cells = shape.cells;
  }

  long length(int run) {
    return positions[run + 1] - positions[run];
  }

  @Override
  Layout at(long newOrigin) {
    return new Table(newOrigin, this);
  }

  @Override
  long locate(long position) {
    int run = floorIndex(positions, offsets.length, position);
    return offsets[run] + (position - positions[run]);
  }

  @Override
  long restOfRun(long position) {
    return positions[floorIndex(positions, offsets.length, position) + 1] - position;
  }

  @Override
  long countBelow(long offset) {
    int run = floorIndex(offsets, offsets.length, offset);
    return positions[run] + Math.min(offset - offsets[run], length(run));
  }

  @Override
  void emit(long start, long from, long to, RunSink sink) {
    int first = from == 0 ? 0 : floorIndex(positions, offsets.length, from);
    if (from > positions[first]) {
      long head = Math.min(positions[first + 1], to) - from;
      sink.strided(start + offsets[first] + (from - positions[first]), head, 1, head);
      first++;
      if (to <= positions[first]) {
        return;
      }
    }
    int end = to == size() ? offsets.length : floorIndex(positions, offsets.length, to);
    if (first < end && cells != null) {
      sink.shortRuns(start, offsets, positions, first, end, cells);
    } else if (first < end) {
      sink.table(start, offsets, positions, first, end);
    }
    long tail = to - positions[end];
    if (tail > 0) {
      sink.strided(start + offsets[end], tail, 1, tail);
    }
  }

  @Override
  boolean sameContent(Layout other) {
    return other instanceof Table that
        && Arrays.equals(offsets, that.offsets)
        && Arrays.equals(positions, that.positions);
  }
}
