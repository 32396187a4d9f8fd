package dev.weft.netcdf.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.comm.Comm;
import dev.weft.io.plan.Footprint;
import dev.weft.io.plan.Span;
import dev.weft.io.transfer.Agreement;
import dev.weft.io.transfer.Extents;
import dev.weft.io.transfer.Opening;
import dev.weft.netcdf.log.LogSet;
import dev.weft.netcdf.log.LoggedWrite;
import dev.weft.netcdf.log.Manifest;
import dev.weft.netcdf.log.Replay;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One rank's hold on a file whose job has died, and on its share of that job's logs.
public final class Recovery implements Closeable {
  private final DirectDataset dataset;
  private final Agreement ranks;
  private @Nullable Manifest manifest;
  private @Nullable Replay replay;

  /// Collective.
  public Recovery(Comm comm, Path path, boolean writable) throws IOException {
    try (var opening = new Opening(comm, path)) {
      opening.settle(() -> writable ? List.of(READ, WRITE) : List.of(READ));
      dataset = opening.handOver(Datasets.read(opening.open()));
    }
    ranks = dataset.agreement();
  }

  /// Collective. Reads and checks the logs, and changes nothing.
  public void loadAll(boolean salvage) throws IOException {
    String where = new String(ranks.broadcast("recover", () -> {}, this::claim), UTF_8);
    if (!where.isEmpty()) {
      String[] parts = where.split("/", 3);
      var logs = new LogSet(Path.of(parts[2]), parts[0], Integer.parseInt(parts[1]));
      Replay loaded = new Replay(logs, ranks, salvage);
      loaded.loadAll(this::requireInside);
      if (!dataset.describedBy(loaded.state())) {
        throw new FileSystemException(
            path().toString(), null, "its logs were written for a file with another header");
      }
      replay = loaded;
    }
  }

  /// This rank's share of the writes that the file may lack.
  public List<Replay.Found> writes() {
    return replay == null ? List.of() : replay.writes();
  }

  public long tornLogs() {
    return replay == null ? 0 : replay.tornLogs();
  }

  public List<String> variablesOf(LoggedWrite write) {
    Extents extents = write.extents();
    return IntStream.range(0, extents.count())
        .mapToObj(i -> dataset.slots().get(extents.key(i)).variable().name())
        .toList();
  }

  /// Collective. The logs go only once the whole file is on the disk.
  public void replayAll(boolean salvage) throws IOException {
    if (replay != null) {
      if (!dataset.restore(replay.state()) && !salvage) {
        throw new FileSystemException(
            path().toString(),
            null,
            "it was cut short, and its logs no longer hold what it lacks;"
                + " 'weft recover --salvage' puts fill values there");
      }
      replay.writeAll(dataset);
      dataset.syncAll();
    }
    ranks.together(
        "recover",
        () -> {},
        () -> {
          if (manifest != null) {
            manifest.finish(true);
          }
        });
    Replay done = replay;
    if (done != null && ranks.any("recover", () -> manifest != null && manifest.ownsLogs())) {
      ranks.together("recover", done::deleteLogs); // rank 0 may not see them all
    }
  }

  @Override
  public void close() throws IOException {
    try (Manifest _ = manifest) {
      dataset.file().close();
    }
  }

  /// On rank 0.
  private byte[] claim() throws IOException {
    LogSet logs;
    if (dataset.file().mode().writable()) {
      manifest = Manifest.claim(path());
      logs = manifest == null ? null : manifest.load();
    } else {
      Manifest.Outstanding found = Manifest.find(path());
      if (found != null && found.inUse()) {
        throw Manifest.inUse(path());
      }
      logs = found == null ? null : found.logs();
    }
    return logs == null
        ? new byte[0]
        : (logs.id() + "/" + logs.ranks() + "/" + logs.folder()).getBytes(UTF_8);
  }

  private void requireInside(LoggedWrite write) {
    Extents extents = write.extents();
    long low = Long.MAX_VALUE;
    long high = 0;
    for (int i = 0; i < extents.count(); i++) {
      Slot slot = dataset.slots().get(extents.key(i));
      if (!slot.holds(extents.low(i), extents.high(i), dataset.header().maxRecords())) {
        throw new IllegalArgumentException("it lies outside " + slot.variable());
      }
      low = Math.min(low, extents.low(i));
      high = Math.max(high, extents.high(i));
    }
    List<Footprint> parts = write.footprints();
    Span span = Span.of(parts);
    if (span.low() < low || span.high() > high) {
      throw new IllegalArgumentException("its pieces lie outside its variables");
    }
  }

  private Path path() {
    return dataset.file().disk().path();
  }
}
