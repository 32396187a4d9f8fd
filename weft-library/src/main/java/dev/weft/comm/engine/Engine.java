package dev.weft.comm.engine;

/// One rank's connection to its job, for the length of one `Weft.run`.
public interface Engine {
  /// What this rank owns on every engine.
  Rank rank();

  /// The number of ranks in the job.
  int size();

  /// The machine that a rank of the job runs on. Ranks with equal numbers share one.
  int node(int worldRank);

  /// The name of this rank's machine.
  String processorName();

  /// Opens a channel with wildcard tags. Collective over `worldRanks`, which this rank is one of.
  ///
  /// @param key the same on all of them, and different from that of any other channel of the job
  Channel connect(int[] worldRanks, long key);

  /// Ends the whole job. Returns an error to throw where the process lives on.
  Error abort(Throwable cause, int status);
}
