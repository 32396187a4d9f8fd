package dev.weft.comm.collective;

import java.util.Locale;

/// The collective calls.
public enum Kind {
  BARRIER,
  BCAST,
  GATHER,
  GATHERV,
  SCATTER,
  SCATTERV,
  ALLGATHER,
  ALLGATHERV,
  ALLTOALL,
  ALLTOALLV,
  REDUCE,
  ALLREDUCE,
  REDUCE_SCATTER,
  SCAN,
  EXSCAN;

  boolean rooted() {
    return switch (this) {
      case BCAST, GATHER, GATHERV, SCATTER, SCATTERV, REDUCE -> true;
      default -> false;
    };
  }

  /// The name of the method.
  @Override
  public String toString() {
    return this == REDUCE_SCATTER ? "reduceScatter" : name().toLowerCase(Locale.ROOT);
  }
}
