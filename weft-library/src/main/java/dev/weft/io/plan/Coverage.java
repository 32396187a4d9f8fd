package dev.weft.io.plan;

import dev.weft.datatype.layout.RunSink;
import java.util.Arrays;
import java.util.List;

/// Which bytes of a window some footprints cover: one bit a byte, reused from window to window.
public final class Coverage implements RunSink {
  private long[] words = new long[0];
  private long origin;
  private int length;

  /// Starts on the file range `[low, high)` with nothing covered.
  public void reset(long low, long high) {
    origin = low & -Long.SIZE;
    length = Math.toIntExact(high - origin);
    if (words.length < wordCount()) {
      words = new long[wordCount()];
    } else {
      Arrays.fill(words, 0, wordCount(), 0);
    }
  }

  public void mark(List<? extends Footprint> parts) {
    for (int i = 0; i < parts.size(); i++) {
      parts.get(i).walk(origin, this);
    }
  }

  /// The number of separate runs that are covered.
  public int runs() {
    int runs = 0;
    long carry = 0;
    for (int i = 0, end = wordCount(); i < end; i++) {
      runs += Long.bitCount(words[i] & ~(words[i] << 1 | carry));
      carry = words[i] >>> (Long.SIZE - 1);
    }
    return runs;
  }

  /// The first covered offset at or above `offset`, or the end of the range.
  public long nextCovered(long offset) {
    return next(offset, 0);
  }

  /// The first offset at or above `offset` that is not covered.
  public long nextHole(long offset) {
    return next(offset, -1);
  }

  /// The first offset that both cover, or -1. They must have been reset alike.
  public long firstShared(Coverage other) {
    for (int i = 0, end = wordCount(); i < end; i++) {
      long shared = words[i] & other.words[i];
      if (shared != 0) {
        return origin + (long) i * Long.SIZE + Long.numberOfTrailingZeros(shared);
      }
    }
    return -1;
  }

  @Override
  public void strided(long offset, long bytes, long count, long stride) {
    if (count > 2 * Long.SIZE && stride <= Long.SIZE && Long.bitCount(stride) == 1) {
      markPeriodic((int) offset, (int) bytes, (int) count, (int) stride);
    } else {
      markEach((int) offset, (int) bytes, (int) count, (int) stride);
    }
  }

  /// A stride that divides a word gives the same bits in every word but the first and the last.
  private void markPeriodic(int offset, int bytes, int count, int stride) {
    long pattern = 0;
    for (int bit = 0; bit < Long.SIZE; bit += stride) {
      pattern |= Long.rotateLeft(-1L >>> -bytes, offset + bit);
    }
    int end = offset + (count - 1) * stride + bytes;
    int first = offset >>> 6;
    int last = (end - 1) >>> 6;
    words[first] |= pattern & (-1L << offset);
    for (int i = first + 1; i < last; i++) {
      words[i] |= pattern;
    }
    words[last] |= pattern & (-1L >>> -end);
  }

  private void markEach(int offset, int bytes, int count, int stride) {
    for (int run = 0; run < count; run++, offset += stride) {
      int first = offset >>> 6;
      int last = (offset + bytes - 1) >>> 6;
      long head = -1L << offset;
      long tail = -1L >>> -(offset + bytes);
      if (first == last) {
        words[first] |= head & tail;
      } else {
        words[first] |= head;
        Arrays.fill(words, first + 1, last, -1L);
        words[last] |= tail;
      }
    }
  }

  private long next(long offset, long flip) {
    int bit = (int) (offset - origin);
    long mask = -1L << bit;
    for (int i = bit >>> 6, end = wordCount(); i < end; i++, mask = -1L) {
      long word = (words[i] ^ flip) & mask;
      if (word != 0) {
        return origin + Math.min(length, i * Long.SIZE + Long.numberOfTrailingZeros(word));
      }
    }
    return origin + length;
  }

  private int wordCount() {
    return Math.ceilDiv(length, Long.SIZE);
  }
}
