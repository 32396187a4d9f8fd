package dev.weft.cli.bench;

import dev.weft.comm.Comm;
import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;

/// One rank's part of the three decompositions of E3SM's F case. The map's shares are folded onto
/// the ranks in order.
///
/// @param area the decomposition of the columns that one variable uses
/// @param surface the decomposition of the columns that all other 2-D fields use
/// @param volume the decomposition of levels by columns
record E3smMap(long levels, long columns, Runs area, Runs surface, Runs volume) {

  /// Reads a map of the E3SM-IO benchmark. Collective.
  ///
  /// @param sorted whether to sort and merge the runs, or leave them as the model has them
  static E3smMap read(Comm comm, Path path, boolean sorted) throws IOException {
    try (NcFile map = NcFile.open(comm, path)) {
      long[] shape = shape(map, "D3");
      if (shape.length != 2 || shape(map, "D2").length != 1 || shape(map, "D4").length != 0) {
        throw new IOException(path + ": not a decomposition map of E3SM's F case");
      }
      return new E3smMap(
          shape[0],
          shape[1],
          fold(comm, map, "D1", sorted),
          fold(comm, map, "D2", sorted),
          fold(comm, map, "D3", sorted));
    }
  }

  private static long[] shape(NcFile map, String decomposition) {
    return map.schema()
        .attribute(decomposition + ".dims")
        .map(NcAttribute::longs)
        .orElse(new long[0]);
  }

  private static Runs fold(Comm comm, NcFile map, String name, boolean sorted) throws IOException {
    int[] requests = map.variable(name + ".nreqs").readInts();
    int[] offsets = map.variable(name + ".offsets").readInts();
    int[] lengths = map.variable(name + ".lengths").readInts();
    Runs.Builder mine = new Runs.Builder();
    for (int share = 0, first = 0; share < requests.length; first += requests[share++]) {
      if (share * comm.size() / requests.length == comm.rank()) {
        for (int request = first; request < first + requests[share]; request++) {
          mine.add(offsets[request], lengths[request]);
        }
      }
    }
    return sorted ? merge(mine.build()) : mine.build();
  }

  private static Runs merge(Runs runs) {
    BitSet owned = new BitSet();
    for (long index : runs.indices()) {
      owned.set((int) index);
    }
    Runs.Builder merged = new Runs.Builder();
    for (int start = owned.nextSetBit(0); start >= 0; ) {
      int end = owned.nextClearBit(start);
      merged.add(start, end - start);
      start = owned.nextSetBit(end);
    }
    return merged.build();
  }
}
