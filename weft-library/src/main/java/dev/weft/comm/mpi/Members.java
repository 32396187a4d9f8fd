package dev.weft.comm.mpi;

import java.util.Arrays;
import java.util.stream.IntStream;

/// The ranks of a connected channel and of all that come from it.
final class Members {
  final MpiJob job;
  final long key;
  final int rank;

  /// Whether they can all map the same memory.
  final boolean onOneNode;

  private final int[] worldRanks;

  Members(MpiJob job, int[] worldRanks, long key) {
    this.job = job;
    this.worldRanks = worldRanks;
    this.key = key;
    int me = job.rank().number();
    rank = IntStream.range(0, size()).filter(i -> worldRanks[i] == me).findFirst().orElseThrow();
    onOneNode =
        job.process.memory.available()
            && Arrays.stream(worldRanks).allMatch(other -> job.node(other) == job.node(me));
  }

  int size() {
    return worldRanks.length;
  }

  int worldRank(int member) {
    return worldRanks[member];
  }
}
