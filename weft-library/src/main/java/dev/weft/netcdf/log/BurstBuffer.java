package dev.weft.netcdf.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.io.plan.Footprint;
import dev.weft.io.transfer.Agreement;
import dev.weft.io.transfer.Extents;
import dev.weft.io.transfer.Io;
import dev.weft.io.transfer.Piece;
import dev.weft.io.transfer.SharedFile;
import dev.weft.io.tuning.Hint;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// One rank's burst buffer: a collective write goes into its log and returns, and a worker takes it
/// from there. The workers use the file's own crew, so the ranks meet on a second one meanwhile.
public final class BurstBuffer {
  /// The file that logs drain into.
  public interface Target {
    /// Collective. Writes the pieces as part of a call that spans `extents`.
    void writeAll(String operation, Extents extents, Io.Source<List<Piece>> pieces)
        throws IOException;

    /// All that a replay must know of the file as it is now, and cannot read from it.
    long[] state() throws IOException;
  }

  private final SharedFile file;
  private final Agreement ranks;
  private final Target target;
  private @Nullable Manifest manifest;
  private @Nullable LogWriter log;
  private @Nullable Drain drain;
  private long calls;

  private BurstBuffer(SharedFile file, Agreement ranks, Target target) {
    this.file = file;
    this.ranks = ranks;
    this.target = target;
  }

  /// Whether the hints ask for a burst buffer.
  public static boolean wanted(Map<String, String> hints) {
    return Hint.NC_BURST_BUF.is(hints, Hint.ENABLE);
  }

  /// Makes the logs' folder, and so finds a bad one before the file is touched.
  public static void prepareFolder(Map<String, String> hints) throws IOException {
    Path folder = folder(hints);
    if (Files.isRegularFile(folder)) {
      throw new FileSystemException(
          folder.toString(), null, "is not a folder, so it cannot hold logs");
    }
    if (!Files.isWritable(Files.createDirectories(folder))) {
      throw new AccessDeniedException(folder.toString(), null, "cannot write logs there");
    }
  }

  private static Path folder(Map<String, String> hints) {
    return Path.of(Hint.NC_BURST_BUF_DIRNAME.text(hints, "")).toAbsolutePath();
  }

  /// Collective.
  public static BurstBuffer start(SharedFile file, Agreement ranks, Target target)
      throws IOException {
    var buffer = new BurstBuffer(file, ranks, target);
    try {
      String[] where =
          new String(ranks.broadcast("open", () -> {}, buffer::startRankZero), UTF_8).split("/", 2);
      var logs = new LogSet(Path.of(where[1]), where[0], ranks.crew().size());
      ranks.together("open", () -> buffer.startLog(logs));
    } catch (IOException | RuntimeException e) {
      buffer.close(true);
      throw e;
    }
    return buffer;
  }

  /// Collective, once this one is closed. If no other can start, later calls on this one say why.
  public BurstBuffer successor(SharedFile redefined, Target its) throws IOException {
    try {
      return start(redefined, ranks, its);
    } catch (IOException | RuntimeException e) {
      drain().fail(e);
      throw e;
    }
  }

  /// Collective. `logged` hears what the call spans once it is in all logs, even if values were out
  /// of range.
  public void writeAll(String operation, Io.Source<List<Piece>> source, Io.Sink<Extents> logged)
      throws IOException {
    List<Piece> pieces = new ArrayList<>();
    Io.Source<Extents> check =
        () -> {
          drain().requireWorking();
          pieces.addAll(source.get());
          return Extents.of(pieces);
        };
    Extents extents = ranks.agree(operation, check, Extents.BALLOT, all -> all);
    calls++;
    List<RuntimeException> outOfRange = new ArrayList<>(0);
    List<LoggedWrite> mine = new ArrayList<>(1);
    boolean allInRange;
    try {
      allInRange =
          !ranks.any(
              operation,
              () -> {
                mine.add(append(extents, pieces, outOfRange));
                return !outOfRange.isEmpty();
              });
    } catch (IOException | RuntimeException e) {
      checkpointAll(); // some logs hold this call, which must never be replayed
      throw e;
    }
    logged.accept(extents);
    drain().add(mine.getFirst());
    if (!allInRange) {
      ranks.together(
          operation,
          () -> {
            if (!outOfRange.isEmpty()) {
              throw outOfRange.getFirst();
            }
          });
    }
  }

  /// The number of the latest write.
  public long lastCall() {
    return calls;
  }

  /// Takes the pieces `[from, to)` of a write back, unless it has begun to drain.
  public boolean cancel(long call, int from, int to) throws IOException {
    return drain().cancel(call, from, to);
  }

  /// Waits until all writes are in the file, which does not depend on other ranks' programs.
  public void finishDraining() throws IOException {
    drain().finish();
  }

  /// Collective. For after the file has changed in any other way than by draining.
  public void checkpointAll() throws IOException {
    finishDraining();
    drain().checkpointAll(calls);
  }

  /// Local. Unless the file `lacksNothing`, all is left for recovery.
  public void close(boolean lacksNothing) throws IOException {
    boolean delete = !Hint.NC_BURST_BUF_DEL_ON_CLOSE.is(file.tuning().hints(), Hint.DISABLE);
    if (drain != null) {
      drain.close();
    }
    try (Manifest held = manifest;
        LogWriter mine = log) {
      if (lacksNothing && held != null) {
        held.finish(delete);
      }
      if (lacksNothing && delete && mine != null) {
        mine.delete();
      }
    }
  }

  /// The manifest comes last, so that it never names a log without a checkpoint.
  private byte[] startRankZero() throws IOException {
    Path folder = folder(file.tuning().hints());
    String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
    var logs = new LogSet(folder, id, ranks.crew().size());
    startLog(logs);
    drain().checkpoint(0);
    manifest = Manifest.create(file.disk().path(), logs);
    return (id + "/" + folder).getBytes(UTF_8);
  }

  private void startLog(LogSet logs) throws IOException {
    if (log == null) {
      log = new LogWriter(logs, ranks.crew().rank(), file.meter());
      drain = new Drain(file, target, log);
    }
  }

  private LoggedWrite append(Extents extents, List<Piece> pieces, List<RuntimeException> outOfRange)
      throws IOException {
    var description = LoggedWrite.describe(extents, pieces);
    Io.Source<Entry> append =
        () ->
            Objects.requireNonNull(log)
                .append(Entry.Kind.WRITE, calls, description, pieces, outOfRange::add);
    Entry entry;
    try {
      entry = append.get();
    } catch (IOException _) {
      finishDraining(); // the log's disk may be full of calls that are about to leave it
      entry = append.get();
    }
    return new LoggedWrite(entry, extents, pieces.stream().map(Footprint::withoutMemory).toList());
  }

  private Drain drain() {
    return Objects.requireNonNull(drain);
  }
}
