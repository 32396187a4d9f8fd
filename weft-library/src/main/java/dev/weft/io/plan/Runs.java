package dev.weft.io.plan;

import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.RunSink;
import java.util.Arrays;

/// A growing list of runs in any order. A run that starts where the last one ends joins it.
public final class Runs implements RunSink {
  private static final int DIGIT_BITS = 11;

  private long[] offsets;
  private long[] lengths;
  private int count;

  public Runs(int expected) {
    offsets = new long[Math.max(4, expected)];
    lengths = new long[offsets.length];
  }

  public void add(long offset, long length) {
    if (length == 0) {
      return;
    }
    if (count > 0 && end(count - 1) == offset) {
      lengths[count - 1] += length;
      return;
    }
    if (count == offsets.length) {
      offsets = Arrays.copyOf(offsets, Math.addExact(count, count / 2));
      lengths = Arrays.copyOf(lengths, offsets.length);
    }
    offsets[count] = offset;
    lengths[count++] = length;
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
        lengths[run] = end - offsets[run];
        count = lengths[run] > 0 ? run + 1 : run;
      }
    }
  }

  public int count() {
    return count;
  }

  public long offset(int run) {
    return offsets[run];
  }

  public long length(int run) {
    return lengths[run];
  }

  public long end(int run) {
    return offsets[run] + lengths[run];
  }

  public Layout toLayout() {
    return Layout.runs(offsets, lengths, count);
  }

  /// The runs `[from, to)` as a layout.
  public Layout toLayout(int from, int to) {
    return Layout.runs(
        Arrays.copyOfRange(offsets, from, to), Arrays.copyOfRange(lengths, from, to), to - from);
  }

  /// One past the last run of the ascending stretch that starts at `from`.
  public int endOfAscent(int from) {
    int run = from + 1;
    while (run < count && offsets[run] >= end(run - 1)) {
      run++;
    }
    return run;
  }

  /// The runs' indices in the order of their offsets, which must not be negative. A radix sort: the
  /// JDK has none that carries indices along without boxing them.
  public int[] sortedOrder() {
    int[] order = new int[count];
    int[] next = new int[count];
    long varying = 0;
    for (int i = 0; i < count; i++) {
      order[i] = i;
      varying |= offsets[i] ^ offsets[0];
    }
    int bits = Long.SIZE - Long.numberOfLeadingZeros(varying);
    for (int shift = Long.numberOfTrailingZeros(varying); shift < bits; shift += DIGIT_BITS) {
      sortByDigit(order, next, shift);
      int[] sorted = next;
      next = order;
      order = sorted;
    }
    return order;
  }

  private void sortByDigit(int[] order, int[] sorted, int shift) {
    int mask = (1 << DIGIT_BITS) - 1;
    int[] starts = new int[mask + 2];
    for (int i = 0; i < count; i++) {
      starts[((int) (offsets[i] >>> shift) & mask) + 1]++;
    }
    for (int digit = 0; digit <= mask; digit++) {
      starts[digit + 1] += starts[digit];
    }
    for (int run : order) {
      sorted[starts[(int) (offsets[run] >>> shift) & mask]++] = run;
    }
  }
}
