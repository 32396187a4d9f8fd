package dev.weft.netcdf.store;

import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.weft.comm.Comm;
import dev.weft.comm.engine.Crew;
import dev.weft.io.transfer.Agreement;
import dev.weft.io.transfer.Io;
import dev.weft.io.transfer.Opening;
import dev.weft.io.transfer.SharedFile;
import dev.weft.io.tuning.Tuning;
import dev.weft.netcdf.format.Alignment;
import dev.weft.netcdf.format.Header;
import dev.weft.netcdf.log.Backlog;
import dev.weft.netcdf.log.BurstBuffer;
import dev.weft.netcdf.log.Manifest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/// Creates and opens datasets. All of it is collective.
public final class Datasets {
  private Datasets() {}

  /// `options` and `lay` may throw, and then no file is touched.
  public static Dataset create(
      Comm comm, Path path, Io.Source<List<OpenOption>> options, Function<Alignment, Header> lay)
      throws IOException {
    try (var opening = new Opening(comm, path)) {
      Tuning tuning = opening.settle(options);
      Header header =
          Headers.agreeOn(
              opening.agreement(), "create", () -> lay.apply(Headers.alignment(tuning.hints())));
      if (BurstBuffer.wanted(tuning.hints())) {
        opening.agreement().together("create", () -> BurstBuffer.prepareFolder(tuning.hints()));
      }
      SharedFile file =
          opening.open(
              () -> {
                // The logs of a file that is replaced must never be replayed into the new one.
                if (opening.mode().has(TRUNCATE_EXISTING) || !Files.exists(path)) {
                  Manifest.discard(path);
                }
              },
              disk -> disk.write(0, ByteBuffer.wrap(header.encode(0))));
      return opening.handOver(buffered(comm, new DirectDataset(file, header, 0)));
    }
  }

  public static Dataset open(Comm comm, Path path, Io.Source<List<OpenOption>> options)
      throws IOException {
    try (var opening = new Opening(comm, path)) {
      opening.settle(options);
      SharedFile file =
          opening.open(() -> {}, _ -> Backlog.requireNone(path, opening.mode().writable()));
      return opening.handOver(buffered(comm, read(file)));
    }
  }

  static DirectDataset read(SharedFile file) throws IOException {
    Headers.Stored stored = Headers.readAll(file.agreement(), file.disk());
    return new DirectDataset(file, Objects.requireNonNull(stored.header()), stored.fileLength());
  }

  private static Dataset buffered(Comm comm, DirectDataset direct) throws IOException {
    SharedFile file = direct.file();
    if (!file.mode().writable() || !BurstBuffer.wanted(file.tuning().hints())) {
      return direct;
    }
    Crew crew = Crew.of(comm);
    try {
      var ranks = new Agreement(crew, file.meter());
      ranks.follow(file.tuning());
      return new LoggedDataset(direct, ranks);
    } catch (IOException | RuntimeException e) {
      crew.close();
      throw e;
    }
  }
}
