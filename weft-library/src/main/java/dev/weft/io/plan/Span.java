package dev.weft.io.plan;

import java.util.List;

/// The bounds of some footprints, and their data bytes with overlaps counted twice.
public record Span(long low, long high, long bytes) {
  private static final Span NONE = new Span(Long.MAX_VALUE, 0, 0);

  public static Span of(List<? extends Footprint> parts) {
    int count = parts.size();
    if (count == 0) {
      return NONE;
    }
    long low = Long.MAX_VALUE;
    long high = 0;
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      Footprint part = parts.get(i);
      low = Math.min(low, part.low());
      high = Math.max(high, part.high());
      bytes = Math.addExact(bytes, part.bytes());
    }
    return new Span(low, high, bytes);
  }

  /// What is written when this is put over a backdrop: at least as many bytes as either has.
  public Span over(Span backdrop) {
    if (backdrop.bytes == 0) {
      return this;
    }
    return new Span(
        Math.min(low, backdrop.low),
        Math.max(high, backdrop.high),
        Math.max(bytes, backdrop.bytes));
  }

  /// From the first byte to the last, with the holes; negative if there are no bytes.
  public long length() {
    return high - low;
  }
}
