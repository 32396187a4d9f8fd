package dev.weft.datatype.type;

import dev.weft.datatype.layout.Checked;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The sequence of basic elements in a datatype, without their displacements.
///
/// It is one element, or a list of parts, repeated `count` times. Byte positions are those of the
/// packed data, and methods that take one treat the signature as repeating without end.
public final class Signature {
  private static final Signature[] NO_PARTS = {};
  static final Signature EMPTY = new Signature(0, 1, 1, 0);

  /// Receives stretches of packed data whose numbers all have one width.
  public interface WordSink {
    /// `count` stretches of `bytes` each, `stride` apart.
    void words(long position, long bytes, int width, long count, long stride);
  }

  /// Which basic type the element is; 0 for a list.
  final int kind;

  final Signature[] parts;
  final long count;

  /// The bytes of one repetition.
  final long period;

  /// Within one repetition, the bytes before each part.
  private final long[] starts;

  private final long elementsPerPeriod;
  private final long bytes;
  private final int wordWidth;
  private final int hash;

  /// The fingerprint of one repetition, once it has been asked for.
  @Nullable Fingerprint periodFingerprint;

  /// `count` elements of `width` bytes, which are made of numbers of `wordWidth` bytes.
  Signature(int kind, int width, int wordWidth, long count) {
    this(kind, NO_PARTS, new long[0], width, 1, wordWidth, count);
  }

  private Signature(
      int kind,
      Signature[] parts,
      long[] starts,
      long period,
      long elementsPerPeriod,
      int wordWidth,
      long count) {
    this.kind = kind;
    this.parts = parts;
    this.starts = starts;
    this.period = period;
    this.elementsPerPeriod = elementsPerPeriod;
    this.wordWidth = wordWidth;
    this.count = count;
    this.bytes = Checked.multiply(period, count);
    this.hash = 31 * Long.hashCode(bytes * 31 + elementsPerPeriod) + kind;
  }

  static Signature concat(List<Signature> list) {
    var merged = new ArrayList<Signature>();
    for (Signature next : list) {
      if (!merged.isEmpty() && merged.getLast().samePeriod(next)) {
        merged.add(next.withCount(Checked.add(merged.removeLast().count, next.count)));
      } else if (next.bytes > 0) {
        merged.add(next);
      }
    }
    if (merged.size() <= 1) {
      return merged.isEmpty() ? EMPTY : merged.getFirst();
    }
    Signature[] parts = merged.toArray(NO_PARTS);
    var starts = new long[parts.length];
    long bytes = 0;
    long elements = 0;
    int wordWidth = parts[0].wordWidth;
    for (int i = 0; i < parts.length; i++) {
      starts[i] = bytes;
      bytes = Checked.add(bytes, parts[i].bytes);
      elements += parts[i].elementsPerPeriod * parts[i].count;
      wordWidth = parts[i].wordWidth == wordWidth ? wordWidth : 0;
    }
    return new Signature(0, parts, starts, bytes, elements, wordWidth, 1);
  }

  Signature repeat(long times) {
    if (times == 0 || bytes == 0) {
      return EMPTY;
    }
    return times == 1 ? this : withCount(Checked.multiply(count, times));
  }

  private Signature withCount(long newCount) {
    return new Signature(kind, parts, starts, period, elementsPerPeriod, wordWidth, newCount);
  }

  long bytes() {
    return bytes;
  }

  /// The width of the numbers whose bytes a change of byte order reverses, or 0 if it varies.
  public int wordWidth() {
    return wordWidth;
  }

  /// The number of elements in the first `length` bytes, or -1 if those end inside an element.
  long elementsIn(long length) {
    long elements = length / period * elementsPerPeriod;
    long rest = length % period;
    if (rest == 0 || parts.length == 0) {
      return rest == 0 ? elements : -1;
    }
    int last = partAt(rest);
    for (int i = 0; i < last; i++) {
      elements += parts[i].elementsPerPeriod * parts[i].count;
    }
    long inLast = parts[last].elementsIn(rest - starts[last]);
    return inLast < 0 ? -1 : elements + inLast;
  }

  /// The first byte of the number that holds the byte at `position`.
  public long wordStart(long position) {
    if (wordWidth > 0) {
      return position & -wordWidth;
    }
    int part = partAt(position % period);
    long inPart = position % period - starts[part];
    return position - inPart + parts[part].wordStart(inPart);
  }

  /// The width of the number that holds the byte at `position`.
  public int wordWidthAt(long position) {
    if (wordWidth > 0) {
      return wordWidth;
    }
    int part = partAt(position % period);
    return parts[part].wordWidthAt(position % period - starts[part]);
  }

  /// Reports the bytes `from` (inclusive) to `to`, in any order, with `base` added to their
  /// positions.
  public void walk(long base, long from, long to, WordSink sink) {
    walk(base, from, to, 1, 0, sink);
  }

  /// The same for `copies` such ranges, `stride` apart.
  private void walk(long base, long from, long to, long copies, long stride, WordSink sink) {
    if (wordWidth > 0) {
      sink.words(base + from, to - from, wordWidth, copies, stride);
      return;
    }
    long periodStart = from - from % period;
    int i = partAt(from - periodStart);
    for (long position = from; position < to; ) {
      long periods = position == periodStart ? (to - position) / period : 0;
      if (periods > copies) {
        // Each part is reported once for all the periods, since a call costs more than a swap.
        for (long copy = 0; copy < copies; copy++) {
          walk(base + position + copy * stride, 0, period, periods, period, sink);
        }
        periodStart += periods * period;
        position = periodStart;
        continue;
      }
      long partStart = periodStart + starts[i];
      long end = Math.min(to, partStart + parts[i].bytes);
      parts[i].walk(base + partStart, position - partStart, end - partStart, copies, stride, sink);
      position = end;
      if (++i == parts.length) {
        i = 0;
        periodStart += period;
      }
    }
  }

  private int partAt(long position) {
    int index = Arrays.binarySearch(starts, position);
    return index >= 0 ? index : -index - 2;
  }

  private boolean samePeriod(Signature other) {
    return kind == other.kind && period == other.period && Arrays.equals(parts, other.parts);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Signature that
        && hash == that.hash
        && count == that.count
        && samePeriod(that);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
