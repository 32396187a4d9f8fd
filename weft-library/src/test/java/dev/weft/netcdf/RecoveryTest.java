package dev.weft.netcdf;

import static dev.weft.netcdf.NcFiles.ints;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.io.Hints;
import dev.weft.io.Spy;
import dev.weft.testing.StoredLogs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Logs that three ranks left when their disk failed, after the first record had drained.
class RecoveryTest {
  private static final int FILL = -2147483647;
  private static final int[] WHOLE = {0, 1, 2, 10, FILL, 12, 92, 21, 22};

  @TempDir Path folder;
  private Path path;
  private Path logs;

  @BeforeEach
  void leaveLogs() {
    path = folder.resolve("data.nc");
    logs = folder.resolve("logs");
    var broken = new CompletableFuture<Void>();
    var allLogged = new CompletableFuture<Void>();
    var disk =
        Spy.on((call, _, _) -> {
          if (call.equals("write") && broken.isDone()) {
            allLogged.join();
            throw new IOException("Input/output error");
          }
        });
    Schema schema = NcFiles.records(3).variable("never", NcType.SHORT, "t").build();
    Weft.run(
        3,
        comm -> {
          int rank = comm.rank();
          var file = NcFile.create(comm, path, schema, Hints.none().withBurstBuffer(logs), disk);
          Variable v = file.variable("v");
          v.writeAll(Selection.at(0, rank), Buf.of(new int[] {rank}));
          v.readAll(Selection.none(), Buf.EMPTY);
          broken.complete(null);
          v.writeAll(Selection.at(2, rank), Buf.of(new int[] {20 + rank}));
          v.writeAll(Selection.at(2, 0), Buf.of(new int[] {90 + rank}));
          Batch batch = file.batch();
          BatchRequest request =
              batch.write(v, Selection.at(1, rank), Buf.of(new int[] {10 + rank}));
          batch.flushAll();
          assertThat(rank == 1 && request.cancel()).isEqualTo(rank == 1);
          comm.barrier();
          allLogged.complete(null);
          assertThatThrownBy(file::syncAll)
              .isInstanceOf(IOException.class)
              .hasMessageContainingAll("Input/output error", "weft recover");
          assertThatThrownBy(() -> v.writeAll(Selection.none(), Buf.EMPTY))
              .isInstanceOf(IOException.class);
          assertThatThrownBy(file::close).isInstanceOf(IOException.class);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void replaysOnAnyNumberOfRanks(int ranks) throws IOException {
    assertThatThrownBy(() -> NcFile.open(path))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("weft recover");
    assertThat(replay(ranks)).isEqualTo(new NcRecovery.Outcome(9, 36, 0));
    assertThat(ints(path, "v")).isEqualTo(WHOLE);
    assertThat(ints(path, "never")).containsExactly(-32767, -32767, -32767);
    assertThat(logs).isEmptyDirectory();
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("data.nc", "logs");
    assertThat(replay(ranks)).isEqualTo(new NcRecovery.Outcome(0, 0, 0));
  }

  @Test
  void storedLogsOfVersionOneReplay(@TempDir Path elsewhere) throws IOException {
    path = StoredLogs.copyTo(elsewhere);
    assertThat(replay(2)).isEqualTo(new NcRecovery.Outcome(9, 36, 0));
    assertThat(ints(path, "v")).isEqualTo(WHOLE);
  }

  @Test
  void listsTheWritesAndChangesNothing() throws IOException {
    byte[] before = Files.readAllBytes(path);
    assertThat(NcRecovery.list(path))
        .extracting(write -> write.call() + "/" + write.rank() + write.variables())
        .hasSize(9)
        .startsWith("2/0[v]", "2/1[v]", "2/2[v]", "3/0[v]");
    assertThat(path).hasBinaryContent(before);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 30, 100})
  void dropsATornLastEntry(int missing) throws IOException {
    Path log = logOf(2);
    byte[] bytes = Files.readAllBytes(log);
    Files.write(log, Arrays.copyOf(bytes, bytes.length - missing));
    Files.write(logOf(0), new byte[100], APPEND);
    assertThat(replay(2)).isEqualTo(new NcRecovery.Outcome(8, 32, 2));
    assertThat(ints(path, "v")).containsExactly(0, 1, 2, 10, FILL, FILL, 92, 21, 22);
  }

  @Test
  void reportsDamageAtAnyByteAndChangesNothing() throws IOException {
    Path log = logOf(1);
    byte[] intact = Files.readAllBytes(log);
    byte[] before = Files.readAllBytes(path);
    for (int i = 0; i < intact.length; i++) {
      byte[] damaged = intact.clone();
      damaged[i] ^= (byte) (1 << (i % 8));
      Files.write(log, damaged);
      assertThatThrownBy(() -> NcRecovery.replayAll(Comm.self(), path))
          .as("byte %d", i)
          .hasMessageContainingAll(log.toString(), "damaged at byte");
    }
    assertThat(path).hasBinaryContent(before);
    Files.write(log, intact);
    replay(1);
    assertThat(ints(path, "v")).isEqualTo(WHOLE);
  }

  @Test
  void missingLogIsReportedAndTheRestCanBeSalvaged() throws IOException {
    Files.delete(logOf(2));
    assertThatThrownBy(() -> NcRecovery.replayAll(Comm.self(), path))
        .hasMessageContainingAll("rank 2", "is not there");
    NcRecovery.salvageAll(Comm.self(), path);
    assertThat(ints(path, "v")).containsExactly(0, 1, 2, 10, FILL, FILL, 91, 21, FILL);
  }

  @Test
  void logsAreNeverReplayedIntoAnotherFile() throws IOException {
    Path other = folder.resolve("other.nc");
    NcFile.create(other, NcFiles.records(4).build()).close();
    Files.write(path, Files.readAllBytes(other));
    assertThatThrownBy(() -> NcRecovery.replayAll(Comm.self(), path))
        .hasMessageContaining("another header");
    NcFile.create(path, NcFiles.records(3).build(), TRUNCATE_EXISTING).close();
    assertThat(logs).isEmptyDirectory();
    assertThat(ints(path, "v")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void copyLeavesTheLogsToItsOriginal(boolean replaced) throws IOException {
    Path original = Files.move(path, folder.resolve("moved.nc"));
    Path manifest =
        Files.move(folder.resolve("data.nc.weft-log"), folder.resolve("moved.nc.weft-log"));
    path = Files.copy(original, folder.resolve("copy.nc"));
    Files.createLink(folder.resolve("copy.nc.weft-log"), manifest);
    if (replaced) {
      NcFile.create(path, NcFiles.records(3).build(), TRUNCATE_EXISTING).close();
    } else {
      replay(2);
    }
    assertThat(ints(path, "v")).isEqualTo(replaced ? new int[0] : WHOLE);
    path = original;
    replay(2);
    assertThat(ints(path, "v")).isEqualTo(WHOLE);
    assertThat(logs).isEmptyDirectory();
  }

  @Test
  void drainedDataThatWasCutOffIsReportedAndSalvagedAsFillValues() throws IOException {
    byte[] bytes = Files.readAllBytes(path);
    byte[] cut = Arrays.copyOf(bytes, bytes.length - 6);
    Files.write(path, cut);
    assertThatThrownBy(() -> NcRecovery.replayAll(Comm.self(), path))
        .hasMessageContainingAll("cut short", "--salvage");
    assertThat(path).hasBinaryContent(cut);
    NcRecovery.salvageAll(Comm.self(), path);
    assertThat(ints(path, "v")).containsExactly(0, FILL, FILL, 10, FILL, 12, 92, 21, 22);
  }

  @Test
  void cutIsNoticedWithFillOffToo() throws IOException {
    Path plain = folder.resolve("plain.nc");
    Schema schema = Schema.builder().dimension("x", 9).variable("v", NcType.INT, "x").build();
    Path manifest = folder.resolve("plain.nc.weft-log");
    Hints kept = Hints.none().withBurstBuffer(logs).with("nc_burst_buf_del_on_close", "disable");
    byte[] unfinished;
    try (var file = NcFile.create(plain, schema, kept, NcOption.NO_FILL)) {
      unfinished = Files.readAllBytes(manifest);
      file.variable("v").writeAll(Selection.all(), Buf.of(WHOLE));
    }
    Files.write(manifest, unfinished);
    byte[] bytes = Files.readAllBytes(plain);
    Files.write(plain, Arrays.copyOf(bytes, bytes.length - 4));
    assertThatThrownBy(() -> NcRecovery.replayAll(Comm.self(), plain))
        .hasMessageContaining("cut short");
  }

  @Test
  void checkDoesNotPassAFileThatAwaitsRecovery() {
    assertThatThrownBy(() -> NcCheck.of(path)).hasMessageContaining("weft recover");
  }

  @Test
  void laterVersionIsRefusedByName() throws IOException {
    Path manifest = folder.resolve("data.nc.weft-log");
    Files.writeString(manifest, Files.readString(manifest).replace("version=1", "version=2"));
    assertThatThrownBy(() -> NcFile.open(path)).hasMessageContaining("log version 2");
    NcRecovery.discard(path);
    assertThat(manifest).doesNotExist();
  }

  private Path logOf(int rank) throws IOException {
    List<NcRecovery.Write> writes = NcRecovery.list(path);
    return writes.stream().filter(write -> write.rank() == rank).findFirst().orElseThrow().log();
  }

  private NcRecovery.Outcome replay(int ranks) {
    var outcome = new AtomicReference<NcRecovery.Outcome>();
    Weft.run(ranks, comm -> outcome.set(NcRecovery.replayAll(comm, path)));
    return outcome.get();
  }
}
