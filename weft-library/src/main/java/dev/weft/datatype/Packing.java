package dev.weft.datatype;

import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import java.lang.foreign.MemorySegment;

/// Turns a buffer's elements into a row of bytes with no gaps, and back.
///
/// In both forms the packed data has [Buf#byteSize()] bytes. It must not overlap the buffer.
public enum Packing {
  /// In the machine's byte order (`MPI_Pack`).
  NATIVE,
  /// Big-endian, the same on every machine (`MPI_Pack_external` with "external32").
  EXTERNAL32;

  /// The most bytes that a JVM is sure to put in one array.
  private static final int MAX_ARRAY = Integer.MAX_VALUE - 8;

  /// Packs `source` into a new array.
  ///
  /// @throws IllegalArgumentException if the data is too large for an array
  public byte[] pack(Buf source) {
    if (source.byteSize() > MAX_ARRAY) {
      throw new IllegalArgumentException(
          "%d bytes exceed an array's limit of %d: pack them into a MemorySegment"
              .formatted(source.byteSize(), MAX_ARRAY));
    }
    var packed = new byte[(int) source.byteSize()];
    pack(source, MemorySegment.ofArray(packed), 0);
    return packed;
  }

  /// Packs `source` into `packed` at byte `position`, and returns the position after it.
  ///
  /// @throws IndexOutOfBoundsException if it does not fit; nothing is written then
  public long pack(Buf source, MemorySegment packed, long position) {
    long bytes = source.byteSize();
    Mover.forThisThread()
        .encode(Region.of(source), 0, part(packed, position, bytes), 0, bytes, conversion(source));
    return position + bytes;
  }

  /// Fills `target` from the start of `packed`.
  ///
  /// @throws IndexOutOfBoundsException if `packed` is too short; nothing is written then
  public void unpack(byte[] packed, Buf target) {
    unpack(MemorySegment.ofArray(packed), 0, target);
  }

  /// Fills `target` from `packed` at byte `position`, and returns the position after what it read.
  ///
  /// @throws IndexOutOfBoundsException if `packed` is too short; nothing is written then
  public long unpack(MemorySegment packed, long position, Buf target) {
    long bytes = target.byteSize();
    Mover.forThisThread()
        .decode(part(packed, position, bytes), 0, Region.of(target), 0, bytes, conversion(target));
    return position + bytes;
  }

  private Conversion conversion(Buf buf) {
    return this == NATIVE ? Conversion.NONE : Conversion.external32(buf.datatype());
  }

  private static Region part(MemorySegment packed, long position, long bytes) {
    if (position < 0 || bytes > packed.byteSize() - position) {
      throw new IndexOutOfBoundsException(
          "%d bytes of packed data at position %d do not fit in %d bytes"
              .formatted(bytes, position, packed.byteSize()));
    }
    return Region.of(packed, position, Layout.run(0, bytes));
  }
}
