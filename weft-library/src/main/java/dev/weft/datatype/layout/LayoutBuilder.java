package dev.weft.datatype.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Joins runs and layouts, in order, into the most compact tree that it can find. Used once.
public final class LayoutBuilder {
  /// A table of up to this many runs is merged with the runs around it.
  private static final int SMALL_TABLE = 8;

  private final List<Layout> parts = new ArrayList<>();

  // The runs added since the last part, in the form of a Table.
  private long origin;
  private long[] offsets;
  private long[] positions;
  private int runs;

  public LayoutBuilder(int expectedRuns) {
    offsets = new long[expectedRuns];
    positions = new long[expectedRuns + 1];
  }

  /// Appends a run. An empty one is dropped, and one that starts where the last ended extends it.
  public void add(long offset, long length) {
    if (Checked.notNegative("run length", length) == 0) {
      return;
    }
    if (runs == 0) {
      origin = offset;
    }
    long relative = Checked.subtract(offset, origin);
    long size = Checked.add(positions[runs], length);
    if (runs == 0 || Checked.add(offsets[runs - 1], length(runs - 1)) != relative) {
      if (runs == offsets.length) {
        offsets = Arrays.copyOf(offsets, Math.addExact(runs, runs / 2 + 4));
        positions = Arrays.copyOf(positions, offsets.length + 1);
      }
      offsets[runs++] = relative;
    }
    positions[runs] = size;
  }

  public void add(Layout part) {
    if (part instanceof Run) {
      add(part.origin, part.size());
    } else if (part instanceof Table table && table.runCount() <= SMALL_TABLE) {
      for (int i = 0; i < table.offsets.length; i++) {
        add(table.origin + table.offsets[i], table.length(i));
      }
    } else {
      flushRuns();
      parts.add(part);
    }
  }

  public Layout build() {
    flushRuns();
    if (parts.size() <= 1) {
      return parts.isEmpty() ? Layout.EMPTY : parts.getFirst();
    }
    Layout first = parts.getFirst();
    long stride = Checked.subtract(parts.get(1).origin, first.origin);
    for (int i = 1; i < parts.size(); i++) {
      Layout part = parts.get(i);
      if (Checked.subtract(part.origin, parts.get(i - 1).origin) != stride
          || !part.sameShape(first)) {
        return new Concat(parts);
      }
    }
    return first.repeat(parts.size(), stride);
  }

  private void flushRuns() {
    if (runs == 0) {
      return;
    }
    if (evenlySpaced()) {
      parts.add(Layout.run(origin, length(0)).repeat(runs, runs == 1 ? 0 : offsets[1]));
    } else if (runs == offsets.length) {
      parts.add(new Table(origin, offsets, positions));
      offsets = new long[0];
      positions = new long[1];
    } else {
      parts.add(
          new Table(origin, Arrays.copyOf(offsets, runs), Arrays.copyOf(positions, runs + 1)));
    }
    runs = 0;
  }

  private boolean evenlySpaced() {
    for (int i = 1; i < runs; i++) {
      if (length(i) != length(0) || Checked.subtract(offsets[i], offsets[i - 1]) != offsets[1]) {
        return false;
      }
    }
    return true;
  }

  private long length(int run) {
    return positions[run + 1] - positions[run];
  }
}
