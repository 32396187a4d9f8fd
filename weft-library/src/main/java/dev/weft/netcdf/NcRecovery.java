package dev.weft.netcdf;

import dev.weft.comm.Comm;
import dev.weft.comm.Op;
import dev.weft.netcdf.log.Entry;
import dev.weft.netcdf.log.Manifest;
import dev.weft.netcdf.log.Replay;
import dev.weft.netcdf.store.Recovery;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/// Finishes a file whose job was killed while it wrote through a burst buffer: `weft recover`.
///
/// Every method refuses a file whose job still runs, and does nothing to one that has no logs.
public final class NcRecovery {
  /// One rank's part of one write, as its log holds it.
  ///
  /// @param call the write's number among those of its job, from 1
  /// @param rank the rank that made it
  /// @param bytes its data
  /// @param variables the variables that any rank wrote in that call
  /// @param log the file that holds it
  /// @param offset where it starts there
  public record Write(
      long call, int rank, long bytes, List<String> variables, Path log, long offset) {}

  /// What a replay did, on all ranks together.
  ///
  /// @param writes how many [Write]s it made
  /// @param bytes their data
  /// @param tornLogs how many logs ended in part of a write, which had not returned and was dropped
  public record Outcome(long writes, long bytes, long tornLogs) {}

  private NcRecovery() {}

  /// Returns the writes that [#replayAll] would make, in its order, and changes nothing.
  public static List<Write> list(Path file) throws IOException {
    try (var recovery = new Recovery(Comm.self(), file, false)) {
      recovery.loadAll(false);
      return recovery.writes().stream().map(found -> describe(found, recovery)).toList();
    }
  }

  /// Puts every write that had returned into the file, and deletes the logs. Collective, on any
  /// number of ranks. If it is killed, it can be run again.
  ///
  /// @throws IOException if a log is damaged or missing, or the file was cut short; nothing has
  ///   changed then
  public static Outcome replayAll(Comm comm, Path file) throws IOException {
    return replay(comm, file, false);
  }

  /// As [#replayAll], but takes each log as far as it is intact, and gives up the rest.
  public static Outcome salvageAll(Comm comm, Path file) throws IOException {
    return replay(comm, file, true);
  }

  /// Deletes the logs without a replay. What the file then holds of their job's writes is
  /// undefined.
  public static void discard(Path file) throws IOException {
    Manifest.discard(file);
  }

  private static Outcome replay(Comm comm, Path file, boolean salvage) throws IOException {
    try (var recovery = new Recovery(comm, file, true)) {
      recovery.loadAll(salvage);
      recovery.replayAll(salvage);
      List<Replay.Found> mine = recovery.writes();
      long bytes = mine.stream().mapToLong(found -> found.write().entry().dataBytes()).sum();
      return new Outcome(
          comm.allreduce((long) mine.size(), Op.SUM),
          comm.allreduce(bytes, Op.SUM),
          comm.allreduce(recovery.tornLogs(), Op.SUM));
    }
  }

  private static Write describe(Replay.Found found, Recovery recovery) {
    Entry entry = found.write().entry();
    return new Write(
        entry.call(),
        found.rank(),
        entry.dataBytes(),
        recovery.variablesOf(found.write()),
        entry.segment(),
        entry.offset());
  }
}
