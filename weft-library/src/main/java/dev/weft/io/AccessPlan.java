package dev.weft.io;

import dev.weft.datatype.Datatype;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.type.Types;
import dev.weft.io.storage.FileSystemKind;
import dev.weft.io.transfer.Simulation;
import dev.weft.io.tuning.Hint;
import dev.weft.io.tuning.Placement;
import dev.weft.io.tuning.Tuning;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;

/// What a collective write by the processes of an MPI job would do, found with no ranks and no
/// file: `weft plan`.
///
/// @param method who writes
/// @param bytes the data of all ranks
/// @param window the most bytes of the file that a rank holds at a time
/// @param realms each aggregator's part of the file, if the method has aggregators
/// @param ranks what each rank does
/// @param exact false if the write has so many rounds that the counts are scaled up from the first
public record AccessPlan(
    Method method, long bytes, long window, List<Realm> realms, List<Load> ranks, boolean exact) {
  /// The most ranks that [#ofWrite] takes.
  public static final int MAX_RANKS = 1 << 18;

  /// Who writes.
  public enum Method {
    /// The call is small: its data travels to rank 0 while the ranks agree on it.
    RANK_ZERO,
    /// Each rank writes its own data.
    EACH_RANK,
    /// Ranks send their data to aggregators.
    AGGREGATORS
  }

  /// One aggregator's part of the file.
  ///
  /// @param aggregator its rank
  /// @param start the first byte of its first block
  /// @param size the bytes in a block
  /// @param period the bytes from one of its blocks to the next
  /// @param clients how many ranks have data for it
  public record Realm(int aggregator, long start, long size, long period, int clients) {}

  /// What one rank does, apart from agreeing on the call, which takes a few short messages.
  ///
  /// @param layoutMessages messages that tell aggregators what it writes
  /// @param layoutBytes their bytes
  /// @param dataMessages messages of its data, one for each window that it touches
  /// @param dataBytes their bytes
  /// @param bufferBytes the most memory that it needs beyond its data
  /// @param rounds the windows that it writes
  /// @param ioCalls its system calls: one for each window, and an estimate where that has holes
  public record Load(
      long layoutMessages,
      long layoutBytes,
      long dataMessages,
      long dataBytes,
      long bufferBytes,
      long rounds,
      long ioCalls) {}

  /// Keeps copies of the lists.
  public AccessPlan {
    realms = List.copyOf(realms);
    ranks = List.copyOf(ranks);
  }

  /// Plans a write in which each rank fills the bytes of one datatype, laid over the file from byte
  /// 0. Unless the hints name a file system, it is one that several nodes share.
  ///
  /// @throws IllegalArgumentException if there are too many ranks, or pairs of rank and aggregator
  public static AccessPlan ofWrite(
      int ranks, int ranksPerNode, Hints hints, IntFunction<Datatype> bytesOfRank) {
    if (ranks < 1 || ranks > MAX_RANKS || ranksPerNode < 1) {
      throw new IllegalArgumentException(
          "%d ranks, %d on each node: a plan takes 1 to %d ranks"
              .formatted(ranks, ranksPerNode, MAX_RANKS));
    }
    Map<String, String> all = new TreeMap<>(hints.asMap());
    all.putIfAbsent(Hint.WEFT_FILE_SYSTEM.key(), FileSystemKind.OTHER);
    if (Placement.needsHosts(all)) {
      throw new IllegalArgumentException(
          "hint cb_config_list: a plan's nodes have no names, so give one number for all, as in *:2");
    }
    var placement = new Placement(ranks, rank -> rank / ranksPerNode, List.of(), false);
    return new Simulation(
            new Tuning(all, placement), placement, rank -> layout(bytesOfRank.apply(rank)))
        .run();
  }

  private static Layout layout(Datatype type) {
    Layout layout = Types.layout(type);
    if (layout.low() < 0) {
      throw new IllegalArgumentException(type + " starts before the file does");
    }
    return layout;
  }
}
