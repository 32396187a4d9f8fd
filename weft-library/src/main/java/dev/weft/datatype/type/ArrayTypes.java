package dev.weft.datatype.type;

import static dev.weft.datatype.type.BlockTypes.requireSameLength;
import static dev.weft.datatype.type.MappedType.mapOf;

import dev.weft.datatype.ArrayOrder;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.Distribution;
import dev.weft.datatype.layout.Checked;
import java.util.Arrays;
import java.util.List;

/// The constructors that pick parts of multidimensional arrays.
public final class ArrayTypes {
  private ArrayTypes() {}

  public static Datatype strided(long[] counts, long[] strides, Datatype type) {
    requireSameLength("strided", "counts", counts.length, "strides", strides.length);
    TypeMap map = mapOf(type);
    for (int d = counts.length - 1; d >= 0; d--) {
      map = map.repeat(counts[d], Checked.multiply(strides[d], type.extent()));
    }
    return new MappedType(map, "strided", counts, strides, type);
  }

  public static Datatype subarray(
      long[] sizes, long[] subsizes, long[] starts, ArrayOrder order, Datatype type) {
    requireSameLength("subarray", "sizes", sizes.length, "subsizes", subsizes.length);
    requireSameLength("subarray", "sizes", sizes.length, "starts", starts.length);
    TypeMap map = mapOf(type);
    long step = type.extent();
    for (int i = 0; i < sizes.length; i++) {
      int d = fastest(i, sizes.length, order);
      if ((sizes[d] | subsizes[d] | starts[d]) < 0 || subsizes[d] > sizes[d] - starts[d]) {
        throw new IllegalArgumentException(
            "subarray, dimension %d: start %d and subsize %d do not lie within size %d"
                .formatted(d, starts[d], subsizes[d], sizes[d]));
      }
      map = map.repeat(subsizes[d], step).shift(Checked.multiply(starts[d], step));
      step = Checked.multiply(step, sizes[d]);
    }
    return new MappedType(map.resized(0, step), "subarray", sizes, subsizes, starts, order, type);
  }

  public static Datatype darray(
      int ranks,
      int rank,
      long[] sizes,
      Distribution[] distributions,
      int[] grid,
      ArrayOrder order,
      Datatype type) {
    requireSameLength("darray", "sizes", sizes.length, "distributions", distributions.length);
    requireSameLength("darray", "sizes", sizes.length, "grid", grid.length);
    int[] place = placeInGrid(ranks, rank, grid);
    TypeMap map = mapOf(type);
    long step = type.extent();
    for (int i = 0; i < sizes.length; i++) {
      int d = fastest(i, sizes.length, order);
      long size = Checked.notNegative("array size", sizes[d]);
      long block = blockLength(distributions[d], d, size, grid[d]);
      map = deal(map, step, size, block, place[d], grid[d]);
      step = Checked.multiply(step, size);
    }
    return new MappedType(
        map.resized(0, step),
        "darray",
        ranks,
        rank,
        sizes,
        distributions,
        Arrays.toString(grid),
        order,
        type);
  }

  /// The dimension that varies `i`-th fastest.
  private static int fastest(int i, int dimensions, ArrayOrder order) {
    return order == ArrayOrder.COLUMN_MAJOR ? i : dimensions - 1 - i;
  }

  /// Ranks fill the grid in row-major order, whatever the order of the array.
  private static int[] placeInGrid(int ranks, int rank, int[] grid) {
    if (rank < 0 || rank >= ranks) {
      throw new IllegalArgumentException(
          "darray: rank %d is not one of %d ranks".formatted(rank, ranks));
    }
    var place = new int[grid.length];
    long cells = 1;
    for (int d = grid.length - 1; d >= 0 && cells > 0; d--) {
      if (grid[d] < 1 || cells > ranks) {
        cells = 0;
      } else {
        place[d] = (int) (rank / cells % grid[d]);
        cells *= grid[d];
      }
    }
    if (cells != ranks) {
      throw new IllegalArgumentException(
          "darray: a grid of %s does not hold exactly %d ranks"
              .formatted(Arrays.toString(grid), ranks));
    }
    return place;
  }

  private static long blockLength(Distribution distribution, int dimension, long size, int ranks) {
    long even = Math.max(Math.ceilDiv(size, ranks), 1);
    long length = distribution.blockLength() == 0 ? even : distribution.blockLength();
    if (distribution.kind() == Distribution.Kind.NONE && ranks != 1) {
      throw new IllegalArgumentException(
          "darray, dimension %d: it is not distributed, so its grid size must be 1, not %d"
              .formatted(dimension, ranks));
    }
    if (distribution.kind() == Distribution.Kind.BLOCK && length < even) {
      throw new IllegalArgumentException(
          "darray, dimension %d: %d blocks of %d do not cover size %d"
              .formatted(dimension, ranks, length, size));
    }
    return length;
  }

  /// What rank `place` of `ranks` gets when `size` items are dealt out `block` at a time.
  private static TypeMap deal(
      TypeMap item, long step, long size, long block, int place, int ranks) {
    long fullBlocks = size / block;
    long mine = Math.ceilDiv(fullBlocks - place, ranks);
    TypeMap full = item.repeat(0);
    if (mine > 0) {
      long blockBytes = Checked.multiply(block, step);
      long cycle = mine == 1 ? 0 : Checked.multiply(blockBytes, ranks);
      full =
          item.repeat(block, step).repeat(mine, cycle).shift(Checked.multiply(blockBytes, place));
    }
    if (fullBlocks % ranks != place || size % block == 0) {
      return full;
    }
    TypeMap rest =
        item.repeat(size % block, step).shift(Checked.multiply(fullBlocks * block, step));
    return BlockTypes.join(List.of(full, rest));
  }
}
