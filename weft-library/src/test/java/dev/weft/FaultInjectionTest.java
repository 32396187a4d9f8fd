package dev.weft;

import static dev.weft.datatype.Datatype.INT;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.comm.Comm;
import dev.weft.comm.Op;
import dev.weft.datatype.Buf;
import dev.weft.io.ForwardingStorage;
import dev.weft.io.Hints;
import dev.weft.io.ParallelFile;
import dev.weft.io.RawFiles;
import dev.weft.io.storage.Storage;
import dev.weft.io.storage.StorageWrapper;
import dev.weft.io.transfer.Io;
import dev.weft.netcdf.Batch;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcFiles;
import dev.weft.netcdf.NcRecovery;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Selection;
import dev.weft.netcdf.Variable;
import dev.weft.testing.Outside;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/// Fails each call to storage in turn, in programs that take every path to it.
public class FaultInjectionTest {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final int RANKS = 3;
  private static final int EACH = 6;
  private static final int[] EARLIER = IntStream.range(100, 100 + RANKS * EACH).toArray();

  enum Fault {
    /// That call alone fails.
    ERROR,
    /// That call moves half its bytes, and every write after it fails.
    FULL_DISK,
    /// That call moves one byte, which is no failure.
    SHORT_TRANSFER
  }

  @TempDir Path folder;

  static Stream<Arguments> cases() {
    Hints rounds = Hints.none().withAggregation(true).withAggregators(2).withWindow(32);
    Hints rewriting = rounds.withMessages().withSieving(true).with("weft_file_system", "nfs");
    return Stream.of(Hints.none(), rounds, rewriting)
        .flatMap(hints -> Arrays.stream(Fault.values()).map(fault -> Arguments.of(fault, hints)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void rawFile(Fault fault, Hints hints) {
    Path path = folder.resolve("raw");
    everyCallInTurn(
        fault,
        (comm, run) -> {
          if (comm.rank() == 0) {
            RawFiles.counting(path, 10);
          }
          try (var file = ParallelFile.open(comm, path, READ, WRITE, hints, run)) {
            file.setView(40 + 4L * comm.rank(), INT, INT.resized(0, 4L * RANKS));
            int[] mine = RawFiles.filled(EACH, comm.rank());
            run.collective(comm, () -> file.writeAtAll(0, Buf.of(mine)));
            run.independent(comm, () -> file.writeAt(EACH, Buf.of(mine)));
            run.collective(comm, () -> file.iwriteAtAll(2 * EACH, Buf.of(mine)).await());
            run.independent(comm, () -> file.iwriteAt(3 * EACH, Buf.of(mine)).await());
            int[] back = new int[4 * EACH];
            run.collective(comm, () -> file.readAtAll(0, Buf.of(back)));
            run.unlessFailed(() -> assertThat(back).containsOnly(comm.rank()));
            run.independent(comm, () -> file.readAt(0, Buf.of(back)));
            file.setView(40, INT, INT);
            run.collective(comm, () -> file.writeOrdered(Buf.of(mine)));
            run.collective(comm, () -> file.readOrdered(Buf.of(mine)));
            run.collective(comm, () -> file.resize(500));
            run.collective(comm, file::syncAll);
          }
          assertThat(Files.readAllBytes(path)).startsWith(0, 0, 0, 0, 1, 0, 0, 0);
        });
  }

  @ParameterizedTest
  @MethodSource("cases")
  void netcdfFile(Fault fault, Hints hints) {
    everyCallInTurn(fault, (comm, run) -> netcdfProgram(comm, run, hints));
  }

  @ParameterizedTest
  @EnumSource
  void burstBuffer(Fault fault) {
    everyCallInTurn(
        fault,
        (comm, run) ->
            netcdfProgram(comm, run, Hints.none().withBurstBuffer(folder.resolve("logs"))));
  }

  private void netcdfProgram(Comm comm, Run run, Hints hints) throws IOException {
    Path path = folder.resolve("data.nc");
    if (comm.rank() == 0) {
      try (var file =
          NcFile.create(
              path,
              NcFiles.records(EARLIER.length).variable("w", NcType.SHORT, "t", "x").build(),
              TRUNCATE_EXISTING)) {
        file.variable("v").write(Selection.all(), Buf.of(EARLIER));
      }
    }
    NcFile[] opened = {null};
    run.collective(comm, () -> opened[0] = NcFile.open(comm, path, WRITE, hints, run));
    NcFile file = opened[0];
    int written = 0;
    if (file != null) {
      Variable v = file.variable("v");
      Selection mine = Selection.at(comm.rank()).count(EACH).stride(RANKS);
      Buf sevens = Buf.of(RawFiles.filled(EACH, 7));
      written = run.collective(comm, () -> v.writeAll(mine.inRecord(2), sevens)) ? 3 : 0;
      Batch batch = file.batch();
      batch.write(file.variable("w"), mine.inRecord(3), sevens);
      batch.read(v, mine.inRecord(0), Buf.of(new int[EACH]));
      run.collective(comm, batch::flushAll);
      if (run.collective(comm, () -> file.growRecordsAll(5))) {
        run.independent(comm, () -> v.write(mine.inRecord(4), sevens));
      }
      run.collective(
          comm, () -> file.redefineAll(file.schema().toBuilder().attribute("v", "a", "b").build()));
      run.collective(
          comm,
          () -> file.redefineAll(file.schema().toBuilder().variable("n", NcType.INT, "t").build()));
      run.collective(comm, () -> v.writeAll(mine.inRecord(5), sevens));
      run.independent(comm, file::close);
    }
    NcRecovery.replayAll(comm, path);
    int[] stored = NcFiles.ints(path, "v");
    assertThat(stored).startsWith(EARLIER).doesNotContain(0);
    if (stored.length >= written * EARLIER.length && written > 0) {
      assertThat(Arrays.copyOfRange(stored, 2 * EARLIER.length, 3 * EARLIER.length))
          .containsOnly(7);
    }
    run.unlessFailed(() -> assertThat(stored).hasSize(6 * EARLIER.length).endsWith(7));
    assertThat(folder.toFile().list()).isSubsetOf("data.nc", "logs");
  }

  @Test
  void realFileSizeLimitFailsAllRanksAndKeepsEarlierRecords() throws IOException {
    Path path = folder.resolve("limited.nc");
    List<String> java = Outside.java(FaultInjectionTest.class, "-XX:-UsePerfData");
    var result = Outside.run(LIMIT, "bash", "-c", "ulimit -f 1000; exec \"$@\"", "-", java, path);
    assertThat(result.succeeded().text().lines())
        .hasSize(RANKS)
        .allMatch(line -> line.contains("File too large"));
    assertThat(NcFiles.ints(path, "v")).hasSize(180_000).containsOnly(1);
  }

  /// Writes records of 360 kB until that fails.
  public static void main(String[] arguments) {
    Weft.run(
        RANKS,
        comm -> {
          try (var file =
              NcFile.create(comm, Path.of(arguments[0]), NcFiles.records(90_000).build())) {
            for (int record = 0; record < 100; record++) {
              file.variable("v")
                  .writeAll(
                      Selection.at(record, comm.rank()).count(1, 30_000).stride(1, RANKS),
                      Buf.of(RawFiles.filled(30_000, 1)));
            }
          } catch (IOException e) {
            System.out.println(e.getMessage());
          }
        });
  }

  @Test
  void realReadOnlyFolderFailsAllRanks() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-x------"));
    // The superuser ignores permissions, but not inside a user namespace that maps no user.
    List<String> plainUser = Files.isWritable(folder) ? List.of("unshare", "--user") : List.of();
    Outside.require(Outside.run(LIMIT, plainUser, "true").status() == 0, "a user namespace");
    var result =
        Outside.run(
            LIMIT, plainUser, Outside.java(FaultInjectionTest.class), folder.resolve("new.nc"));
    assertThat(result.succeeded().text().lines())
        .hasSize(RANKS)
        .allMatch(line -> line.contains("new.nc: permission denied"));
  }

  private interface Program {
    void run(Comm comm, Run run) throws IOException;
  }

  private static void everyCallInTurn(Fault fault, Program program) {
    int call = 0;
    for (boolean reached = true; reached; call++) {
      var run = new Run(fault, call);
      try {
        Weft.run(RANKS, comm -> program.run(comm, run));
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(fault + " at call " + call, e);
      }
      reached = run.calls.get() > call;
      assertThat(run.reported.get() > 0)
          .as("%s at call %d", fault, call)
          .isEqualTo(run.injected.get() > 0);
    }
    assertThat(call).isGreaterThan(10);
  }

  /// One run of a program, in which one call to storage goes wrong.
  private static final class Run implements StorageWrapper {
    final Fault fault;
    final int faultyCall;
    final AtomicInteger calls = new AtomicInteger();
    final AtomicInteger injected = new AtomicInteger();
    final AtomicInteger reported = new AtomicInteger();

    Run(Fault fault, int faultyCall) {
      this.fault = fault;
      this.faultyCall = faultyCall;
    }

    /// Returns whether the step succeeded, which must be so on all ranks or on none.
    boolean collective(Comm comm, Io.Action step) {
      long failures = independent(comm, step);
      assertThat(failures).isIn(0L, (long) RANKS);
      return failures == 0;
    }

    /// Returns on how many ranks the step failed.
    long independent(Comm comm, Io.Action step) {
      long failed = 0;
      try {
        step.run();
      } catch (IOException e) {
        assertThat(e).hasMessageContaining("injected");
        reported.incrementAndGet();
        failed = 1;
      }
      return comm.allreduce(failed, Op.SUM);
    }

    void unlessFailed(Runnable check) {
      if (injected.get() == 0) {
        check.run();
      }
    }

    @Override
    public Storage wrap(Storage storage) {
      return new ForwardingStorage(storage) {
        @Override
        protected void before(String call, long offset, long length) throws IOException {
          int number = calls.getAndIncrement();
          if (fault == Fault.ERROR
              ? number == faultyCall
              : fault == Fault.FULL_DISK && number > faultyCall && call.equals("write")) {
            injected.incrementAndGet();
            throw new IOException("injected " + fault);
          }
        }

        @Override
        public int read(long offset, ByteBuffer into) throws IOException {
          return advance(into, super.read(offset, allowed(into)));
        }

        @Override
        public int write(long offset, ByteBuffer from) throws IOException {
          // A disk fills up between blocks, so never within the header of these small files.
          return advance(
              from,
              super.write(
                  offset,
                  fault == Fault.FULL_DISK && offset < 1024 ? from.slice() : allowed(from)));
        }
      };
    }

    private ByteBuffer allowed(ByteBuffer bytes) {
      int length = bytes.remaining();
      if (calls.get() == faultyCall && fault != Fault.ERROR) {
        length = fault == Fault.FULL_DISK ? Math.ceilDiv(length, 2) : 1;
      }
      return bytes.slice(bytes.position(), length);
    }

    private static int advance(ByteBuffer bytes, int moved) {
      bytes.position(bytes.position() + Math.max(moved, 0));
      return moved;
    }
  }
}
