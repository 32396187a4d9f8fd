package dev.weft.comm.collective;

import dev.weft.datatype.copy.Region;

/// Memory with a block for each rank.
@FunctionalInterface
public interface Blocks {
  Region of(int rank);
}
