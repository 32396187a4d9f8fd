package dev.weft.datatype.copy;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.layout.Checked;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.type.BasicType;
import dev.weft.datatype.type.Types;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/// The one implementation of [Buf]: a region that lies inside its memory, and its datatype.
public final class TypedRegion implements Buf {
  final Region region;
  private final long count;
  private final Datatype datatype;

  private TypedRegion(Region region, long count, Datatype datatype) {
    Layout layout = region.layout();
    long base = region.base();
    long capacity = region.capacity();
    if (layout.size() > 0
        && (Checked.add(base, layout.low()) < 0 || Checked.add(base, layout.high()) > capacity)) {
      throw new IndexOutOfBoundsException(
          "%d of %s at byte %d reach from byte %d to %d, but the memory has %d bytes"
              .formatted(
                  count, datatype, base, base + layout.low(), base + layout.high(), capacity));
    }
    this.region = region;
    this.count = count;
    this.datatype = datatype;
  }

  public static Buf of(MemorySegment memory, long base, long count, Datatype type) {
    return new TypedRegion(
        Region.of(memory, base, layout(base, memory.byteSize(), count, type)), count, type);
  }

  public static Buf of(boolean[] array, int from, long count, Datatype type) {
    if (type.size() > 0 && Types.basicType(type) != BasicType.BOOLEAN) {
      throw new IllegalArgumentException("a boolean[] holds only BOOLEAN, not " + type);
    }
    return new TypedRegion(
        Region.of(array, from, layout(from, array.length, count, type)), count, type);
  }

  private static Layout layout(long base, long capacity, long count, Datatype type) {
    if (base < 0 || base > capacity || count < 0) {
      throw new IndexOutOfBoundsException(
          "%d of %s at byte %d do not lie in memory of %d bytes"
              .formatted(count, type, base, capacity));
    }
    return Types.layout(type, count);
  }

  @Override
  public Datatype datatype() {
    return datatype;
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public long byteSize() {
    return region.size();
  }

  @Override
  public Buf slice(long first, long length) {
    Objects.checkFromIndexSize(first, length, count);
    long distance = Checked.multiply(first, datatype.extent());
    return new TypedRegion(
        region.moved(distance, Types.layout(datatype, length)), length, datatype);
  }

  @Override
  public String toString() {
    return "Buf[%d of %s]".formatted(count, datatype);
  }
}
