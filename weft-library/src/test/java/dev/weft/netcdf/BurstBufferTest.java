package dev.weft.netcdf;

import static dev.weft.netcdf.NcFiles.ints;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.io.FileStatistics;
import dev.weft.io.Hints;
import dev.weft.io.RawFiles;
import dev.weft.io.Spy;
import dev.weft.io.storage.StorageWrapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BurstBufferTest {
  private static final int FILL = -2147483647;

  @TempDir Path folder;
  private Path path;
  private Path logs;
  private Hints logged;
  private final CompletableFuture<Void> blocked = new CompletableFuture<>();
  private final CompletableFuture<Void> gate = new CompletableFuture<>();

  /// Holds back all writes after the header until the gate opens.
  private final StorageWrapper gated =
      Spy.on((call, offset, _) -> {
        if (call.equals("write") && offset > 0) {
          blocked.complete(null);
          gate.join();
        }
      });

  @BeforeEach
  void name() {
    path = folder.resolve("data.nc");
    logs = folder.resolve("logs é=#\\");
    logged = Hints.none().withBurstBuffer(logs);
  }

  @Test
  void aBadFolderIsFoundBeforeTheFileIsTouched() throws IOException {
    Files.writeString(path, "old");
    Files.writeString(logs, "not a folder");
    assertThatThrownBy(() ->
            NcFile.create(
                path, NcFiles.line(1).build(), logged, StandardOpenOption.TRUNCATE_EXISTING))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(logs.toString());
    assertThat(path).hasContent("old");
  }

  @Test
  void anInterruptBreaksNothingAndIsKept() throws IOException {
    Thread.currentThread().interrupt();
    try (var file = NcFile.create(path, NcFiles.line(2).build(), logged)) {
      file.variable("v").writeAll(Selection.all(), Buf.of(new int[] {1, 2}));
      file.redefineAll(file.schema().toBuilder().variable("w", NcType.INT, "x").build());
      file.variable("w").writeAll(Selection.at(1), Buf.of(new int[] {3}));
      try (var reader = NcFile.open(path)) {
        assertThat(reader.variable("v").readInts()).containsExactly(1, 2);
        assertThat(reader.variable("w").readInts()).containsExactly(FILL, 3);
      }
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void aFollowerSeesEveryWriteThatHasReturned() throws IOException {
    Schema schema = Schema.builder().unlimited("t").variable("v", NcType.INT, "t").build();
    try (var file = NcFile.create(path, schema, logged);
        var follower = NcFile.open(path)) {
      for (int record = 0; record < 20; record++) {
        file.variable("v").writeAll(Selection.at(record), Buf.of(new int[1]));
        follower.refresh();
        assertThat(follower.recordCount()).isEqualTo(record + 1);
      }
    }
  }

  @Test
  void aRangeErrorNamesItsRankOnce() {
    Weft.run(
        2,
        comm -> {
          try (var file = NcFile.create(comm, path, NcFiles.line(2).build(), logged)) {
            Buf value = Buf.of(new double[] {comm.rank() * 1e30});
            assertThatThrownBy(() -> file.variable("v").writeAll(Selection.at(comm.rank()), value))
                .hasMessageEndingWith("the rest moved (rank 1)");
          }
        });
  }

  @Test
  void h27LogLargerThanTheFlushBuffer() {
    Path direct = folder.resolve("direct.nc");
    Hints small = logged.with("nc_burst_buf_flush_buffer_size", "1024");
    Weft.run(
        4,
        comm -> {
          try (Comm three = comm.split(comm.rank() / 3, comm.rank())) {
            for (Path each : comm.rank() < 3 ? List.of(direct, path) : List.<Path>of()) {
              try (var file =
                  NcFile.create(
                      three,
                      each,
                      NcFiles.line(2200).build(),
                      each.equals(path) ? small : Hints.none())) {
                Batch batch = file.batch();
                for (int put = 0; put < new int[] {0, 1, 20}[comm.rank()]; put++) {
                  batch.write(
                      file.variable("v"),
                      Selection.run(100L * (put + comm.rank()), 100),
                      Buf.of(RawFiles.filled(100, put + 50 * comm.rank())));
                }
                batch.flushAll();
              }
            }
          }
        });
    assertThat(path).hasSameBinaryContentAs(direct);
  }

  @Test
  void h28LogDoesNotChangeWhatAProgramMeans() throws IOException {
    try (var file = NcFile.create(path, NcFiles.line(8).build(), logged)) {
      Variable v = file.variable("v");
      v.write(Selection.at(3), Buf.of(new int[] {1}));
      v.write(Selection.at(3), Buf.of(new int[] {2}));
      assertThat(v.readInts(Selection.at(3))).containsExactly(2);
      v.write(
          Selection.of(List.of(Selection.at(7), Selection.at(0), Selection.at(5))),
          Buf.of(new int[] {4, 5, 6}));
    }
    assertThat(ints(path, "v")).containsExactly(5, FILL, FILL, 2, FILL, 6, FILL, 4);
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("data.nc", logs.getFileName().toString());
  }

  @Test
  void writesReturnBeforeTheyDrainAndThenMerge() throws IOException {
    Weft.run(
        2,
        comm -> {
          try (var file = NcFile.create(comm, path, NcFiles.records(2).build(), logged, gated)) {
            Variable v = file.variable("v");
            for (int step = 0; step < 100; step++) {
              v.writeAll(Selection.at(step, comm.rank()), Buf.of(new int[] {step}));
            }
            // The later call wins, though its rank is the lower.
            v.writeAll(
                comm.rank() == 0 ? Selection.at(99, 1) : Selection.none(),
                Buf.of(RawFiles.filled(1 - comm.rank(), -5)));
            assertThat(file.recordCount()).isEqualTo(100);
            assertThatThrownBy(() -> v.writeAll(Selection.at(0, 0), Buf.of(new long[] {1L << 40})))
                .isInstanceOf(NcRangeException.class);
            assertThatThrownBy(
                    () -> v.writeAll(Selection.at(0, 2L * comm.rank()), Buf.of(new int[1])))
                .isInstanceOf(IndexOutOfBoundsException.class);
            gate.complete(null);
            file.syncAll();
            FileStatistics statistics = file.statistics();
            assertThat(statistics.writeCalls()).isLessThan(10);
            assertThat(statistics.bytesLogged()).isGreaterThan(400);
            assertThat(statistics.peakDrainBytes()).isBetween(200L, 400L);
            assertThat(statistics.drain()).isPositive();
          }
        });
    assertThat(ints(path, "v")).hasSize(200).startsWith(FILL, 0, 1, 1).endsWith(98, 99, -5);
  }

  @Test
  void cancelWorksUntilAWriteDrains() throws IOException {
    try (var file = NcFile.create(path, NcFiles.line(3).build(), logged, gated)) {
      Batch batch = file.batch();
      BatchRequest draining =
          batch.write(file.variable("v"), Selection.at(0), Buf.of(new int[] {1}));
      batch.flushAll();
      blocked.join();
      BatchRequest dropped =
          batch.write(file.variable("v"), Selection.at(1), Buf.of(new int[] {2}));
      batch.write(file.variable("v"), Selection.at(2), Buf.of(new int[] {3}));
      batch.flushAll();
      assertThat(List.of(draining.cancel(), dropped.cancel())).containsExactly(false, true);
      gate.complete(null);
    }
    assertThat(ints(path, "v")).containsExactly(1, FILL, 3);
  }

  @Test
  void spaceOfDrainedWritesIsGivenBack() throws IOException {
    try (var file = NcFile.create(path, NcFiles.line(1 << 20).build(), logged)) {
      Buf data = Buf.of(new int[1 << 20]);
      for (int step = 0; step < 20; step++) {
        file.variable("v").writeAll(Selection.all(), data);
      }
      file.variable("v").readInts(Selection.at(0));
      assertThat(file.statistics().bytesLogged()).isGreaterThan(80 << 20);
      assertThat(Arrays.stream(logs.toFile().listFiles()).mapToLong(File::length).sum())
          .isLessThan(1 << 20);
    }
  }

  @Test
  void readerWaitsForARunningJobsLogAndAWriterIsRefused() throws Exception {
    try (var file = NcFile.create(path, NcFiles.line(1).build(), logged, gated);
        var readers = Executors.newSingleThreadExecutor()) {
      file.variable("v").writeAll(Selection.all(), Buf.of(new int[] {7}));
      Future<int[]> seen = readers.submit(() -> ints(path, "v"));
      assertThatThrownBy(() -> NcFile.open(path, WRITE)).hasMessageContaining("running job");
      assertThatThrownBy(() -> NcFile.create(path, file.schema(), TRUNCATE_EXISTING))
          .hasMessageContaining("running job");
      assertThatThrownBy(() -> NcRecovery.replayAll(Comm.self(), path))
          .hasMessageContaining("running job");
      Thread.sleep(50);
      gate.complete(null);
      assertThat(seen.get()).containsExactly(7);
    }
  }

  @Test
  void folderThatCannotHoldLogsFailsTheOpenOnAllRanks() throws IOException {
    Path plain = Files.createFile(folder.resolve("plain"));
    Hints underAFile = Hints.none().withBurstBuffer(plain.resolve("logs"));
    Weft.run(
        2,
        comm ->
            assertThatThrownBy(() -> NcFile.create(comm, path, NcFiles.line(1).build(), underAFile))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("logs"));
    assertThat(folder.toFile().list()).containsExactly("plain");
  }
}
