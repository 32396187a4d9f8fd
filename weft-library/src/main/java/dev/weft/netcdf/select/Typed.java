package dev.weft.netcdf.select;

import dev.weft.datatype.Datatype;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.type.Types;

/// The bytes of a datatype that is laid over the file from the start of the variable.
public final class Typed extends Selector {
  private final Datatype type;

  public Typed(Datatype type) {
    this.type = type;
  }

  @Override
  Layout layout(Shape shape, long records) {
    Layout layout = Types.layout(type);
    layout.walk(
        0,
        0,
        layout.size(),
        (offset, length, count, stride) -> {
          for (long i = 0; i < count; i++) {
            check(shape, offset + i * stride, length);
          }
        });
    return layout;
  }

  private void check(Shape shape, long offset, long length) {
    long data = shape.elements * shape.width;
    // The records of a lone record variable have nothing between them.
    boolean unbroken = shape.recordSize() == data;
    long within = shape.record ? offset % shape.recordSize() : offset;
    if (offset < 0 || (!unbroken && length > data - within)) {
      throw new IndexOutOfBoundsException(
          "bytes %d to %d of %s lie outside it".formatted(offset, offset + length, type));
    }
    if ((within | length) % shape.width != 0) {
      throw new IllegalArgumentException(
          "bytes %d to %d of %s are not whole elements".formatted(offset, offset + length, type));
    }
  }

  @Override
  public String toString() {
    return type.toString();
  }
}
