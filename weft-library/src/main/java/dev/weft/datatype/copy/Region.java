package dev.weft.datatype.copy;

import dev.weft.datatype.Buf;
import dev.weft.datatype.layout.Checked;
import dev.weft.datatype.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Memory, a byte base in it, and a layout from that base.
///
/// The layout may reach outside the memory, as a file's does around a window: only the positions
/// that are moved must lie inside.
public final class Region {
  /// Never started, so it owns no confined arena.
  private static final Thread STRANGER = new Thread(null, null, "weft-stranger", 0, false);

  static final Region NOTHING = of(MemorySegment.NULL, 0, Layout.EMPTY);

  final MemorySegment memory;

  /// Stands in for `memory` if not null, because no segment can wrap a `boolean[]`.
  final boolean @Nullable [] booleans;

  final int kind;
  private final long base;
  private final Layout layout;

  private Region(
      MemorySegment memory, boolean @Nullable [] booleans, int kind, long base, Layout layout) {
    this.memory = memory;
    this.booleans = booleans;
    this.kind = kind;
    this.base = base;
    this.layout = layout;
  }

  public static Region of(Buf buf) {
    return ((TypedRegion) buf).region;
  }

  public static Region of(MemorySegment memory, long base, Layout layout) {
    return new Region(memory, null, Specializer.kindOf(memory), base, layout);
  }

  static Region of(boolean[] array, long base, Layout layout) {
    return new Region(MemorySegment.NULL, array, 0, base, layout);
  }

  public Layout layout() {
    return layout;
  }

  /// The same memory and base.
  public Region withLayout(Layout other) {
    return new Region(memory, booleans, kind, base, other);
  }

  /// The same memory, with the base `distance` bytes further on.
  public Region moved(long distance, Layout other) {
    return new Region(memory, booleans, kind, Checked.add(base, distance), other);
  }

  /// Some of the data as a region of its own, if that is all of it or it is one run.
  public @Nullable Region part(long position, long bytes) {
    if (bytes == size()) {
      return this;
    }
    return layout.contiguous() ? withLayout(Layout.run(layout.low() + position, bytes)) : null;
  }

  /// Whether the two are in the same memory, and each starts before the other ends.
  @SuppressWarnings("ReferenceEquality") // Arrays are the same memory only if they are one array.
  public boolean mayOverlap(Region other) {
    long distance = distanceTo(other);
    return kind == other.kind
        && booleans == other.booleans
        && size() > 0
        && other.size() > 0
        && layout.low() < distance + other.layout.high()
        && distance + other.layout.low() < layout.high()
        && (booleans != null || memory.asOverlappingSlice(other.memory).isPresent());
  }

  /// Whether the two are the same bytes in the same order.
  public boolean coincides(Region other) {
    return distanceTo(other) == 0 && mayOverlap(other) && layout.equals(other.layout);
  }

  private long distanceTo(Region other) {
    return other.memory.address() + other.base - (memory.address() + base);
  }

  /// The number of data bytes.
  public long size() {
    return layout.size();
  }

  public boolean writable() {
    return booleans != null || !memory.isReadOnly();
  }

  /// False if its arena is closed, or confined to another thread.
  public boolean reachableNow() {
    return kind != 0 || (memory.scope().isAlive() && memory.isAccessibleBy(Thread.currentThread()));
  }

  /// False for the memory of a confined arena.
  public boolean reachableFromAnyThread() {
    return memory.isAccessibleBy(STRANGER);
  }

  /// The bytes themselves, if they are one run of native memory.
  public @Nullable MemorySegment contiguousNative() {
    return memory.isNative() ? contiguous() : null;
  }

  /// The bytes themselves, if they are one run of a segment, on the heap or off it.
  public @Nullable MemorySegment contiguous() {
    if (!flat()) {
      return null;
    }
    return size() == 0 ? memory.asSlice(0, 0) : memory.asSlice(start(), size());
  }

  /// As [Mover#copy]. Between two plain runs it needs no mover, and so no thread-local lookup.
  public void copyTo(long position, Region target, long targetPosition, long bytes) {
    if (flat() && target.flat()) {
      Objects.checkFromIndexSize(position, bytes, size());
      Objects.checkFromIndexSize(targetPosition, bytes, target.size());
      Copier.single(this, start() + position, target, target.start() + targetPosition, bytes, 1);
    } else {
      Mover.forThisThread().copy(this, position, target, targetPosition, bytes);
    }
  }

  /// As [Mover#encode], from the start of this region, for a conversion that keeps every value.
  public void encodeTo(Region stored, long storedPosition, long bytes, Conversion conversion) {
    if (conversion == Conversion.NONE) {
      copyTo(0, stored, storedPosition, bytes);
    } else {
      Mover.forThisThread().encode(this, 0, stored, storedPosition, bytes, conversion);
    }
  }

  /// The reverse of [#encodeTo].
  public void decodeFrom(Region stored, long storedPosition, long bytes, Conversion conversion) {
    if (conversion == Conversion.NONE) {
      stored.copyTo(storedPosition, this, 0, bytes);
    } else {
      Mover.forThisThread().decode(stored, storedPosition, this, 0, bytes, conversion);
    }
  }

  /// Whether the data is one run of `memory`, which begins at [#start].
  boolean flat() {
    return booleans == null && layout.contiguous();
  }

  long start() {
    return base + layout.low();
  }

  long base() {
    return base;
  }

  long capacity() {
    return booleans == null ? memory.byteSize() : booleans.length;
  }
}
