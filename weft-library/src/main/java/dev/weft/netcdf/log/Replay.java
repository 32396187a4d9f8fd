package dev.weft.netcdf.log;

import dev.weft.io.transfer.Agreement;
import dev.weft.io.transfer.Ballot;
import dev.weft.io.transfer.Extents;
import dev.weft.io.transfer.Io;
import dev.weft.io.transfer.Wire;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/// One rank's part in reading what a dead job's logs hold after their last checkpoint, and writing
/// it call by call. It takes the logs of neighbouring ranks, so that the highest still wins. The
/// logs never change, so a replay that is killed can start again.
public final class Replay {
  /// A write and the rank that made it.
  public record Found(int rank, LoggedWrite write) {}

  private final LogSet logs;
  private final Agreement ranks;
  private final boolean salvage;
  private final TreeMap<Long, List<Found>> byCall = new TreeMap<>();
  private final Map<Integer, LogReader> readers = new TreeMap<>();
  private long[] state = {};
  private long checkpoint;
  private long lastCall;

  /// With `salvage`, a log counts as far as it is intact; otherwise damage is an error.
  public Replay(LogSet logs, Agreement ranks, boolean salvage) {
    this.logs = logs;
    this.ranks = ranks;
    this.salvage = salvage;
  }

  /// Collective. Reads and checks everything. `check` throws for a write that the file cannot take.
  public void loadAll(Io.Sink<LoggedWrite> check) throws IOException {
    long[] found = ranks.agree("recover", this::scan, Ballot.MAX, all -> all);
    lastCall = found[0];
    checkpoint = found[1];
    state = Arrays.copyOfRange(found, 2, found.length);
    ranks.together(
        "recover",
        () -> {
          for (Map.Entry<Integer, LogReader> each : readers.entrySet()) {
            load(each.getKey(), each.getValue(), check);
          }
        });
  }

  /// What [BurstBuffer.Target#state] was at the last checkpoint.
  public long[] state() {
    return state;
  }

  /// This rank's share of the writes to replay, in order.
  public List<Found> writes() {
    return byCall.values().stream().flatMap(List::stream).toList();
  }

  /// How many of this rank's share of the logs end in the middle of an entry.
  public long tornLogs() {
    return readers.values().stream().filter(LogReader::torn).count();
  }

  /// Collective.
  public void writeAll(BurstBuffer.Target target) throws IOException {
    for (long call = nextCall(checkpoint); call < Long.MAX_VALUE; call = nextCall(call)) {
      List<LoggedWrite> mine =
          byCall.getOrDefault(call, List.of()).stream().map(Found::write).toList();
      Extents extents =
          ranks.agree(
              "recover",
              () -> mine.isEmpty() ? Extents.NONE : mine.getFirst().extents(),
              Extents.BALLOT,
              all -> all);
      Drain.writeAll(target, extents, mine);
    }
  }

  /// Deletes this rank's share of the logs.
  public void deleteLogs() throws IOException {
    for (int rank : readers.keySet()) {
      for (Path segment : logs.segments(rank)) {
        Files.deleteIfExists(segment);
      }
    }
  }

  private long nextCall(long after) throws IOException {
    Long mine = byCall.higherKey(after);
    return ~ranks
        .agree(
            "recover",
            () -> new long[] {~(mine == null ? Long.MAX_VALUE : mine)},
            Ballot.MAX,
            all -> all)[0];
  }

  /// Returns the last call in this rank's share, and on rank 0 the checkpoint and its state too.
  private long[] scan() throws IOException {
    long me = ranks.crew().rank();
    long size = ranks.crew().size();
    long last = 0;
    for (long rank = Math.ceilDiv(me * logs.ranks(), size);
        rank * size < (me + 1) * logs.ranks();
        rank++) {
      LogReader reader = LogReader.scan(logs, (int) rank, true);
      FileSystemException damage = reader.damage();
      if (damage != null && !salvage) {
        throw damage;
      }
      readers.put((int) rank, reader);
      Entry write = reader.last(Entry.Kind.WRITE);
      last = Math.max(last, write == null ? 0 : write.call());
    }
    LogReader first = readers.get(0);
    if (first == null) {
      return new long[] {last};
    }
    Entry mark = first.last(Entry.Kind.CHECKPOINT);
    if (mark == null) {
      throw missing(0, first.present() ? "has no checkpoint" : "is not there");
    }
    long[] saved = parse(mark, () -> Wire.getLongs(LogReader.description(mark)));
    long[] found = new long[2 + saved.length];
    found[0] = last;
    found[1] = mark.call();
    System.arraycopy(saved, 0, found, 2, saved.length);
    return found;
  }

  private void load(int rank, LogReader reader, Io.Sink<LoggedWrite> check) throws IOException {
    Map<Long, LoggedWrite> writes = new HashMap<>();
    long next = checkpoint + 1;
    for (Entry entry : reader.entries()) {
      if (entry.call() > checkpoint && entry.kind() == Entry.Kind.WRITE) {
        if (entry.call() != next && !salvage) {
          throw missing(rank, "lacks call " + next);
        }
        next = entry.call() + 1;
        LoggedWrite write = parse(entry, () -> LoggedWrite.read(entry));
        parse(entry, () -> accept(check, write));
        writes.put(entry.call(), write);
        byCall.computeIfAbsent(entry.call(), _ -> new ArrayList<>()).add(new Found(rank, write));
      } else if (entry.kind() == Entry.Kind.CANCEL && writes.containsKey(entry.call())) {
        LoggedWrite write = Objects.requireNonNull(writes.get(entry.call()));
        parse(entry, () -> cancel(write, Wire.getLongs(LogReader.description(entry))));
      }
    }
    // A call returns only when all logs hold it, so only the very last may be lacking.
    if (!salvage && lastCall > checkpoint && (next < lastCall || !reader.present())) {
      throw missing(rank, reader.present() ? "lacks call " + next : "is not there");
    }
  }

  private static LoggedWrite accept(Io.Sink<LoggedWrite> check, LoggedWrite write)
      throws IOException {
    check.accept(write);
    return write;
  }

  private static LoggedWrite cancel(LoggedWrite write, long[] range) {
    write.cancel(range[0], range[1]);
    return write;
  }

  /// An entry can match its checksum and still make no sense.
  private static <T> T parse(Entry entry, Io.Source<T> parser) throws IOException {
    try {
      return parser.get();
    } catch (RuntimeException e) {
      throw LogReader.damaged(entry.segment(), entry.offset(), "the entry makes no sense: " + e);
    }
  }

  private FileSystemException missing(int rank, String problem) {
    return new FileSystemException(
        logs.folder().toString(),
        null,
        "the log of rank %d (weft-%s-%d-*.log) %s".formatted(rank, logs.id(), rank, problem));
  }
}
