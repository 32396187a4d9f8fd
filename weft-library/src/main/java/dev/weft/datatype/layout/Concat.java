package dev.weft.datatype.layout;

import java.util.List;

/// Two or more layouts, one after the other.
final class Concat extends Layout {
  /// Not empty. Their own origins do not count: [#offsets] says where they lie.
  final Layout[] parts;

  /// Where each part's first byte lies, from the origin.
  final long[] offsets;

  /// The position of each part's first byte, and then the size.
  private final long[] positions;

  Concat(List<Layout> list) {
    var parts = list.toArray(new Layout[0]);
    var offsets = new long[parts.length];
    var positions = new long[parts.length + 1];
    long origin = parts[0].origin;
    long low = origin;
    long high = origin;
    long runs = 0;
    int grains = 0;
    int hash = 3;
    boolean ascending = true;
    for (int i = 0; i < parts.length; i++) {
      Layout part = parts[i];
      offsets[i] = Checked.subtract(part.origin, origin);
      positions[i + 1] = Checked.add(positions[i], part.size());
      ascending &= part.ascending() && part.low() >= high;
      low = Math.min(low, part.low());
      high = Math.max(high, part.high());
      runs += part.runCount();
      grains |= part.grain();
      hash = mix(hash ^ part.shapeHash, offsets[i]);
    }
    super(
        origin,
        positions[parts.length],
        Checked.subtract(low, origin),
        Checked.subtract(high, origin),
        runs,
        grainOf(grains),
        ascending,
        hash);
    this.parts = parts;
    this.offsets = offsets;
    this.positions = positions;
  }

  private Concat(long origin, Concat shape) {
    super(origin, shape);
    parts = shape.parts;
    offsets = shape.offsets;
    positions = shape.positions;
  }

  @Override
  Layout at(long newOrigin) {
    return new Concat(newOrigin, this);
  }

  @Override
  long locate(long position) {
    int i = floorIndex(positions, parts.length, position);
    return offsets[i] + parts[i].locate(position - positions[i]);
  }

  @Override
  long restOfRun(long position) {
    int i = floorIndex(positions, parts.length, position);
    return parts[i].restOfRun(position - positions[i]);
  }

  @Override
  long countBelow(long offset) {
    int i = floorIndex(offsets, parts.length, offset);
    Layout part = parts[i];
    long inside = offset - offsets[i];
    return inside >= part.high() - part.origin
        ? positions[i + 1]
        : positions[i] + part.positionAt(part.origin + inside);
  }

  @Override
  void emit(long start, long from, long to, RunSink sink) {
    for (int i = floorIndex(positions, parts.length, from); positions[i] < to; i++) {
      long first = positions[i];
      parts[i].emit(
          start + offsets[i],
          Math.max(from - first, 0),
          Math.min(to, positions[i + 1]) - first,
          sink);
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Shifted copies share the array.
  boolean sameContent(Layout other) {
    if (!(other instanceof Concat that) || parts.length != that.parts.length) {
      return false;
    }
    for (int i = 0; parts != that.parts && i < parts.length; i++) {
      if (offsets[i] != that.offsets[i] || !parts[i].sameShape(that.parts[i])) {
        return false;
      }
    }
    return true;
  }
}
