package dev.weft.datatype;

import dev.weft.datatype.type.ArrayTypes;
import dev.weft.datatype.type.BasicType;
import dev.weft.datatype.type.BlockTypes;
import dev.weft.datatype.type.ForeignTypes;
import dev.weft.datatype.type.MappedType;
import java.lang.foreign.MemoryLayout;

/// An ordered list of basic elements and the byte displacement of each, as in MPI.
///
/// A datatype describes one *item*. In a [Buf] or a file view, item `k` starts `k` extents after
/// the first. Datatypes are immutable values that any thread may share: there is nothing to commit
/// or free. Constructors keep none of their arrays, and throw [IllegalArgumentException] for a
/// negative count, a size beyond 64 bits or nesting beyond [#MAX_NESTING].
///
/// Two derived types are equal if the same calls made them, or if they reduce to the same layout,
/// elements and bounds, as `contiguous(4, INT)` and `vector(2, 2, 2, INT)` do. A basic type equals
/// only itself.
public sealed interface Datatype permits MappedType {
  // No default methods here: they would make this interface and BasicType initialise each other.

  /// How many constructors deep a datatype may be.
  int MAX_NESTING = 500;

  /// A signed 8-bit integer, or a raw byte: Java's `byte`.
  Datatype BYTE = BasicType.BYTE.datatype();

  /// An unsigned 8-bit integer.
  Datatype UBYTE = BasicType.UBYTE.datatype();

  /// One byte of text. Java's 16-bit `char` is [#USHORT].
  Datatype CHAR = BasicType.CHAR.datatype();

  /// A signed 16-bit integer.
  Datatype SHORT = BasicType.SHORT.datatype();

  /// An unsigned 16-bit integer.
  Datatype USHORT = BasicType.USHORT.datatype();

  /// A signed 32-bit integer.
  Datatype INT = BasicType.INT.datatype();

  /// An unsigned 32-bit integer.
  Datatype UINT = BasicType.UINT.datatype();

  /// A signed 64-bit integer.
  Datatype LONG = BasicType.LONG.datatype();

  /// An unsigned 64-bit integer.
  Datatype ULONG = BasicType.ULONG.datatype();

  /// A 32-bit floating-point number.
  Datatype FLOAT = BasicType.FLOAT.datatype();

  /// A 64-bit floating-point number.
  Datatype DOUBLE = BasicType.DOUBLE.datatype();

  /// One byte that is 0 for false and 1 for true.
  Datatype BOOLEAN = BasicType.BOOLEAN.datatype();

  /// A real and an imaginary `float`.
  Datatype FLOAT_COMPLEX = BasicType.FLOAT_COMPLEX.datatype();

  /// A real and an imaginary `double`.
  Datatype DOUBLE_COMPLEX = BasicType.DOUBLE_COMPLEX.datatype();

  /// A `short` value and, at byte 4, an `int` index.
  Datatype SHORT_INT = BasicType.SHORT_INT.datatype();

  /// An `int` value and an `int` index (`MPI_2INT`).
  Datatype INT_INT = BasicType.INT_INT.datatype();

  /// A `long` value and an `int` index, with an extent of 16 bytes.
  Datatype LONG_INT = BasicType.LONG_INT.datatype();

  /// A `float` value and an `int` index.
  Datatype FLOAT_INT = BasicType.FLOAT_INT.datatype();

  /// A `double` value and an `int` index, with an extent of 16 bytes.
  Datatype DOUBLE_INT = BasicType.DOUBLE_INT.datatype();

  /// A `long` value and a `long` index, which fit in a `long[]`.
  Datatype LONG_LONG = BasicType.LONG_LONG.datatype();

  /// A `float` value and a `float` index, which fit in a `float[]` (`MPI_2REAL`).
  Datatype FLOAT_FLOAT = BasicType.FLOAT_FLOAT.datatype();

  /// A `double` value and a `double` index, which fit in a `double[]` (`MPI_2DOUBLE_PRECISION`).
  Datatype DOUBLE_DOUBLE = BasicType.DOUBLE_DOUBLE.datatype();

  /// `count` items in a row.
  static Datatype contiguous(long count, Datatype type) {
    return BlockTypes.contiguous(count, type);
  }

  /// `count` blocks of `blockLength` items, whose starts are `stride` items apart.
  static Datatype vector(long count, long blockLength, long stride, Datatype type) {
    return BlockTypes.vector("vector", count, blockLength, stride, type.extent(), type);
  }

  /// As [#vector], with the stride in bytes.
  static Datatype hvector(long count, long blockLength, long byteStride, Datatype type) {
    return BlockTypes.vector("hvector", count, blockLength, byteStride, 1, type);
  }

  /// Blocks of `lengths[i]` items that start `displacements[i]` items in, in the order given.
  static Datatype indexed(long[] lengths, long[] displacements, Datatype type) {
    return BlockTypes.indexed("indexed", lengths, displacements, type.extent(), type);
  }

  /// As [#indexed], with the displacements in bytes.
  static Datatype hindexed(long[] lengths, long[] byteDisplacements, Datatype type) {
    return BlockTypes.indexed("hindexed", lengths, byteDisplacements, 1, type);
  }

  /// As [#indexed], with one length for all blocks.
  static Datatype indexedBlock(long blockLength, long[] displacements, Datatype type) {
    return BlockTypes.indexedBlock("indexedBlock", blockLength, displacements, type.extent(), type);
  }

  /// As [#hindexed], with one length for all blocks.
  static Datatype hindexedBlock(long blockLength, long[] byteDisplacements, Datatype type) {
    return BlockTypes.indexedBlock("hindexedBlock", blockLength, byteDisplacements, 1, type);
  }

  /// Blocks of `lengths[i]` items of `types[i]` that start `byteDisplacements[i]` bytes in.
  static Datatype struct(long[] lengths, long[] byteDisplacements, Datatype[] types) {
    return BlockTypes.struct(lengths, byteDisplacements, types);
  }

  /// A grid of items, the last index varying fastest, in which a step along dimension `d` moves
  /// `elementStrides[d]` items. This is PnetCDF's `imap`; it can transpose or reverse an array.
  static Datatype strided(long[] counts, long[] elementStrides, Datatype type) {
    return ArrayTypes.strided(counts, elementStrides, type);
  }

  /// The box of `subsizes` at `starts` in a row-major array of `sizes`. Its lower bound is 0 and
  /// its extent is the whole array's.
  static Datatype subarray(long[] sizes, long[] subsizes, long[] starts, Datatype type) {
    return subarray(sizes, subsizes, starts, ArrayOrder.ROW_MAJOR, type);
  }

  /// A box in an array of either order. The elements are listed in that order too.
  static Datatype subarray(
      long[] sizes, long[] subsizes, long[] starts, ArrayOrder order, Datatype type) {
    return ArrayTypes.subarray(sizes, subsizes, starts, order, type);
  }

  /// The part that `rank` owns of a row-major array of `sizes`, shared between `ranks` ranks that
  /// fill `grid` in row-major order. Its lower bound is 0 and its extent is the whole array's.
  static Datatype darray(
      int ranks, int rank, long[] sizes, Distribution[] distributions, int[] grid, Datatype type) {
    return darray(ranks, rank, sizes, distributions, grid, ArrayOrder.ROW_MAJOR, type);
  }

  /// A rank's part of an array of either order. The grid is row-major in both.
  static Datatype darray(
      int ranks,
      int rank,
      long[] sizes,
      Distribution[] distributions,
      int[] grid,
      ArrayOrder order,
      Datatype type) {
    return ArrayTypes.darray(ranks, rank, sizes, distributions, grid, order, type);
  }

  /// The values of `layout`, without its padding, and with its size as the extent.
  ///
  /// @throws IllegalArgumentException if it holds a union, an address, or a value that is not in
  ///   the machine's byte order
  static Datatype of(MemoryLayout layout) {
    return ForeignTypes.of(layout);
  }

  /// The same elements with other bounds, in bytes. Such bounds carry into types made from this.
  Datatype resized(long lowerBound, long extent);

  /// The number of data bytes in one item.
  long size();

  /// Where an item begins: its lowest byte, unless it was resized.
  long lowerBound();

  /// Where an item ends: past its highest byte and padded for alignment, unless it was resized.
  long upperBound();

  /// The distance from one item to the next: the upper bound less the lower.
  long extent();

  /// The displacement of the lowest data byte; 0 if there is none.
  long trueLowerBound();

  /// One past the displacement of the highest data byte; 0 if there is none.
  long trueUpperBound();

  /// The true upper bound less the true lower bound.
  long trueExtent();
}
