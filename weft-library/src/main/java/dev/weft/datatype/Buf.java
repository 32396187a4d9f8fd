package dev.weft.datatype;

import dev.weft.datatype.copy.TypedRegion;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/// Memory and its layout: `count` items of a [Datatype], one extent apart.
///
/// A buffer is an immutable view, and copies nothing. Every data byte must lie inside the array or
/// segment, or the factory throws [IndexOutOfBoundsException]. Displacements may be negative: they
/// count from the element `from`.
public sealed interface Buf permits TypedRegion {
  /// No data, for a rank that has nothing to move.
  Buf EMPTY = of(new byte[0]);

  /// The whole array, as [Datatype#BYTE].
  static Buf of(byte[] array) {
    return of(array, 0, array.length);
  }

  /// `length` elements from index `from`, as [Datatype#BYTE].
  static Buf of(byte[] array, int from, int length) {
    return of(array, from, length, Datatype.BYTE);
  }

  /// `count` items of `type`, the first at index `from`.
  static Buf of(byte[] array, int from, long count, Datatype type) {
    return TypedRegion.of(MemorySegment.ofArray(array), (long) from * Byte.BYTES, count, type);
  }

  /// The whole array, as [Datatype#SHORT].
  static Buf of(short[] array) {
    return of(array, 0, array.length);
  }

  /// `length` elements from index `from`, as [Datatype#SHORT].
  static Buf of(short[] array, int from, int length) {
    return of(array, from, length, Datatype.SHORT);
  }

  /// `count` items of `type`, the first at index `from`.
  static Buf of(short[] array, int from, long count, Datatype type) {
    return TypedRegion.of(MemorySegment.ofArray(array), (long) from * Short.BYTES, count, type);
  }

  /// The whole array, as [Datatype#USHORT].
  static Buf of(char[] array) {
    return of(array, 0, array.length);
  }

  /// `length` elements from index `from`, as [Datatype#USHORT].
  static Buf of(char[] array, int from, int length) {
    return of(array, from, length, Datatype.USHORT);
  }

  /// `count` items of `type`, the first at index `from`.
  static Buf of(char[] array, int from, long count, Datatype type) {
    return TypedRegion.of(MemorySegment.ofArray(array), (long) from * Character.BYTES, count, type);
  }

  /// The whole array, as [Datatype#INT].
  static Buf of(int[] array) {
    return of(array, 0, array.length);
  }

  /// `length` elements from index `from`, as [Datatype#INT].
  static Buf of(int[] array, int from, int length) {
    return of(array, from, length, Datatype.INT);
  }

  /// `count` items of `type`, the first at index `from`.
  static Buf of(int[] array, int from, long count, Datatype type) {
    return TypedRegion.of(MemorySegment.ofArray(array), (long) from * Integer.BYTES, count, type);
  }

  /// The whole array, as [Datatype#LONG].
  static Buf of(long[] array) {
    return of(array, 0, array.length);
  }

  /// `length` elements from index `from`, as [Datatype#LONG].
  static Buf of(long[] array, int from, int length) {
    return of(array, from, length, Datatype.LONG);
  }

  /// `count` items of `type`, the first at index `from`.
  static Buf of(long[] array, int from, long count, Datatype type) {
    return TypedRegion.of(MemorySegment.ofArray(array), (long) from * Long.BYTES, count, type);
  }

  /// The whole array, as [Datatype#FLOAT].
  static Buf of(float[] array) {
    return of(array, 0, array.length);
  }

  /// `length` elements from index `from`, as [Datatype#FLOAT].
  static Buf of(float[] array, int from, int length) {
    return of(array, from, length, Datatype.FLOAT);
  }

  /// `count` items of `type`, the first at index `from`.
  static Buf of(float[] array, int from, long count, Datatype type) {
    return TypedRegion.of(MemorySegment.ofArray(array), (long) from * Float.BYTES, count, type);
  }

  /// The whole array, as [Datatype#DOUBLE].
  static Buf of(double[] array) {
    return of(array, 0, array.length);
  }

  /// `length` elements from index `from`, as [Datatype#DOUBLE].
  static Buf of(double[] array, int from, int length) {
    return of(array, from, length, Datatype.DOUBLE);
  }

  /// `count` items of `type`, the first at index `from`.
  static Buf of(double[] array, int from, long count, Datatype type) {
    return TypedRegion.of(MemorySegment.ofArray(array), (long) from * Double.BYTES, count, type);
  }

  /// The whole array, as [Datatype#BOOLEAN].
  static Buf of(boolean[] array) {
    return of(array, 0, array.length);
  }

  /// `length` elements from index `from`, as [Datatype#BOOLEAN].
  static Buf of(boolean[] array, int from, int length) {
    return of(array, from, length, Datatype.BOOLEAN);
  }

  /// `count` items of `type`, the first at index `from`. The type must hold only booleans.
  static Buf of(boolean[] array, int from, long count, Datatype type) {
    return TypedRegion.of(array, from, count, type);
  }

  /// The bytes from the buffer's position to its limit, as [Datatype#BYTE]. Neither one moves.
  static Buf of(ByteBuffer buffer) {
    return of(MemorySegment.ofBuffer(buffer));
  }

  /// The whole segment, as [Datatype#BYTE].
  static Buf of(MemorySegment memory) {
    return of(memory, memory.byteSize(), Datatype.BYTE);
  }

  /// `count` items of `type`, the first at the start of the segment.
  static Buf of(MemorySegment memory, long count, Datatype type) {
    return of(memory, 0, count, type);
  }

  /// `count` items of `type`, the first `byteOffset` bytes into the segment.
  static Buf of(MemorySegment memory, long byteOffset, long count, Datatype type) {
    return TypedRegion.of(memory, byteOffset, count, type);
  }

  /// The type of each item.
  Datatype datatype();

  /// The number of items.
  long count();

  /// The number of data bytes, without gaps: also the size of the packed data.
  long byteSize();

  /// `count` of this buffer's items, from item `first` on.
  Buf slice(long first, long count);
}
