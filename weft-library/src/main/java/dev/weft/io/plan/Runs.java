package dev.weft.io.plan;

import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.LayoutBuilder;
import dev.weft.datatype.layout.RunSink;
import java.util.Arrays;

/// A growing list of runs in any order. A run that starts where the last one ends joins it.
public final class Runs implements RunSink {
  private long[] offsets;

  /// The bytes before each run, and then all of them.
  private long[] positions;

  private int count;

  public Runs(int expected) {
    offsets = new long[Math.max(4, expected)];
    positions = new long[offsets.length + 1];
  }

  public void add(long offset, long length) {
    if (length == 0) {
      return;
    }
    long size = positions[count] + length;
    if (count == 0 || end(count - 1) != offset) {
      if (count == offsets.length) {
        offsets = Arrays.copyOf(offsets, Math.addExact(count, count / 2));
        positions = Arrays.copyOf(positions, offsets.length + 1);
      }
      offsets[count++] = offset;
    }
    positions[count] = size;
  }

  @Override
  public void strided(long offset, long length, long runs, long stride) {
    for (long i = 0; i < runs; i++) {
      add(offset + i * stride, length);
    }
  }

  /// Drops everything from the first byte that lies at or above `end`.
  public void stopAt(long end) {
    for (int run = 0; run < count; run++) {
      if (end(run) > end) {
        positions[run + 1] = positions[run] + end - offsets[run];
        count = end > offsets[run] ? run + 1 : run;
      }
    }
  }

  public int count() {
    return count;
  }

  /// The bytes of the runs before this one.
  public long position(int run) {
    return positions[run];
  }

  public long length(int run) {
    return positions[run + 1] - positions[run];
  }

  public Layout toLayout() {
    return toLayout(0, count);
  }

  /// The runs `[from, to)` as a layout.
  public Layout toLayout(int from, int to) {
    var builder = new LayoutBuilder(to - from);
    for (int run = from; run < to; run++) {
      builder.add(offsets[run], length(run));
    }
    return builder.build();
  }

  /// One past the last run of the ascending stretch that starts at `from`.
  public int endOfAscent(int from) {
    int run = from + 1;
    while (run < count && offsets[run] >= end(run - 1)) {
      run++;
    }
    return run;
  }

  /// The runs by their offsets, which must not be negative.
  public Order sorted() {
    return Order.of(Arrays.copyOf(offsets, count));
  }

  private long end(int run) {
    return offsets[run] + length(run);
  }
}
