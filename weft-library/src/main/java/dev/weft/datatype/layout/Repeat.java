package dev.weft.datatype.layout;

import org.jspecify.annotations.Nullable;

/// Two or more copies of an item, a fixed stride apart.
final class Repeat extends Layout {
  /// Not empty, and with its origin at 0.
  final Layout item;

  final long count;
  final long stride;

  /// The length of every run, if this is repeats all the way down; else 0.
  final long cell;

  final @Nullable Lanes lanes;

  Repeat(long origin, Layout item, long count, long stride) {
    long reach = Checked.multiply(count - 1, stride);
    super(
        origin,
        Checked.multiply(item.size(), count),
        Checked.add(item.low(), Math.min(reach, 0)),
        Checked.add(item.high(), Math.max(reach, 0)),
        item.runCount() * count,
        item.grain(),
        item.ascending() && stride >= item.high(),
        mix(mix(item.shapeHash, count), stride));
    this.item = item;
    this.count = count;
    this.stride = stride;
    if (item instanceof Repeat inner) {
      cell = inner.cell;
      lanes = inner.lanes != null ? inner.lanes : Lanes.find(inner, count, stride);
    } else {
      cell = item instanceof Run ? item.size() : 0;
      lanes = null;
    }
  }

  /// Whether a copy of this, `distance` bytes on, would carry on the same pattern.
  boolean continuesAt(long distance) {
    return distance % count == 0 && distance / count == stride;
  }

  @Override
  Layout at(long newOrigin) {
    return new Repeat(newOrigin, item, count, stride);
  }

  @Override
  long locate(long position) {
    return position / item.size() * stride + item.locate(position % item.size());
  }

  @Override
  long restOfRun(long position) {
    return item.restOfRun(position % item.size());
  }

  @Override
  long countBelow(long offset) {
    long index = Math.min(offset / stride, count - 1);
    return index * item.size() + item.positionAt(offset - index * stride);
  }

  @Override
  void emit(long start, long from, long to, RunSink sink) {
    long itemSize = item.size();
    long index = from < itemSize ? 0 : from / itemSize;
    long skipped = from - index * itemSize;
    long left = to - from;
    long offset = start + index * stride;
    if (skipped > 0) {
      long head = Math.min(itemSize - skipped, left);
      item.emit(offset, skipped, skipped + head, sink);
      left -= head;
      offset += stride;
    }
    long whole = left == size() ? count : left / itemSize;
    if (whole > 0 && item instanceof Run) {
      sink.strided(offset, itemSize, whole, stride);
    } else if (whole > 0) {
      sink.repeated(offset, item, whole, stride);
    }
    long tail = left - whole * itemSize;
    if (tail > 0) {
      item.emit(offset + whole * stride, 0, tail, sink);
    }
  }

  @Override
  boolean sameContent(Layout other) {
    return other instanceof Repeat that
        && count == that.count
        && stride == that.stride
        && item.sameShape(that.item);
  }
}
