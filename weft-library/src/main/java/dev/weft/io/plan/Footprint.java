package dev.weft.io.plan;

import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.RunSink;
import java.util.List;

/// Some bytes of a file: the data positions `[from, to)` of an ascending layout placed at `base`.
///
/// Never empty. However many runs it has, it is as small as its layout, which slices share.
public class Footprint {
  private final Layout layout;
  private final long base;
  private final long from;
  private final long to;
  private final int grain;
  private final long low;
  private final long high;

  /// `grain` is the width of the elements, which a read must not cut in two.
  public Footprint(Layout layout, long base, long from, long to, int grain) {
    this.layout = layout;
    this.base = base;
    this.from = from;
    this.to = to;
    this.grain = grain;
    low = Math.addExact(base, from == 0 ? layout.low() : layout.offsetAt(from));
    high = Math.addExact(base, to == layout.size() ? layout.high() : layout.offsetAt(to - 1) + 1);
  }

  /// The positions `[from, to)` of this one.
  public Footprint slice(long from, long to) {
    return new Footprint(layout, base, from, to, grain);
  }

  /// The same bytes of the file, with no hold on anything that a subclass adds.
  public final Footprint withoutMemory() {
    return new Footprint(layout, base, from, to, grain);
  }

  public final Layout layout() {
    return layout;
  }

  public final long base() {
    return base;
  }

  public final long from() {
    return from;
  }

  public final long to() {
    return to;
  }

  public final int grain() {
    return grain;
  }

  /// The file offset of the first byte.
  public final long low() {
    return low;
  }

  /// One past the file offset of the last byte.
  public final long high() {
    return high;
  }

  public final long bytes() {
    return to - from;
  }

  public final boolean contiguous() {
    return high - low == to - from;
  }

  /// About how many runs it has.
  public final long runs() {
    return contiguous() ? 1 : 1 + (long) ((double) layout.runCount() * bytes() / layout.size());
  }

  /// The first position that lies at or above a file offset.
  public final long positionAt(long offset) {
    if (offset <= low) {
      return from;
    }
    return offset >= high ? to : layout.positionAt(offset - base);
  }

  /// Gives `sink` the runs, at offsets counted from the file offset `origin`.
  public final void walk(long origin, RunSink sink) {
    layout.walk(base - origin, from, to, sink);
  }

  /// The data bytes of all parts, overlaps counted twice.
  public static long bytes(List<? extends Footprint> parts) {
    long bytes = 0;
    for (int i = 0; i < parts.size(); i++) {
      bytes = Math.addExact(bytes, parts.get(i).bytes());
    }
    return bytes;
  }

  /// About how many runs all parts have.
  public static long runs(List<? extends Footprint> parts) {
    long runs = 0;
    for (int i = 0; i < parts.size(); i++) {
      runs += parts.get(i).runs();
    }
    return runs;
  }
}
