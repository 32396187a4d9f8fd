package dev.weft.comm;

import static dev.weft.testing.Outside.Mpi.MPICH;
import static dev.weft.testing.Outside.Mpi.OPEN_MPI;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import dev.weft.comm.engine.Crew;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.Selection;
import dev.weft.testing.Cluster;
import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Mpi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// A job in which one rank fails ends, says why, and does not report success.
class FailureTest {
  private static final Duration LIMIT = Duration.ofSeconds(40);

  @Test
  void anOperatorThatThrowsInTheBackgroundEndsTheJob() {
    Op failing =
        Op.ofLongs((_, _) -> {
          throw new ArithmeticException("the real cause");
        });
    assertThatThrownBy(() ->
            Weft.run(
                2,
                comm -> {
                  Request sum = comm.iallreduce(Buf.of(new long[1]), Buf.of(new long[1]), failing);
                  comm.recv(Buf.of(new int[1]), 1 - comm.rank(), 0);
                  sum.await();
                }))
        .hasMessage("the real cause");
  }

  @Test
  void aRankThatPollsAWindowStopsAndALateCauseIsShown() {
    var stopped = new CompletableFuture<Void>();
    var ready = new CyclicBarrier(3);
    assertThatThrownBy(() ->
            Weft.run(
                3,
                comm -> {
                  Window window = comm.allocateWindow(1, Datatype.INT);
                  window.lockAll();
                  ready.await();
                  if (comm.rank() == 0) {
                    throw new IllegalStateException("first");
                  }
                  if (comm.rank() == 1) {
                    stopped.join();
                    throw new IllegalStateException("late");
                  }
                  try {
                    while (window.fetchAndOp(0, 2, 0, Op.NO_OP) == 0) {
                      Thread.onSpinWait();
                    }
                  } finally {
                    stopped.complete(null);
                  }
                }))
        .hasMessage("first")
        .hasStackTraceContaining("IllegalStateException: late");
  }

  /// The faulty programs. In each, the other ranks wait for the one at fault.
  enum Fault {
    THROWS,
    ABORTS,
    IS_KILLED,
    MISMATCHES,
    MISMATCHES_IN_THE_BACKGROUND,
    SKIPS_A_RUN;

    public static void main(String[] arguments) {
      Fault fault = valueOf(arguments[0]);
      int[] rank = new int[1];
      Weft.run(comm -> rank[0] = comm.rank());
      if (fault != SKIPS_A_RUN || rank[0] != 1) {
        Weft.run(fault::run);
      }
    }

    void run(Comm comm) throws IOException, InterruptedException {
      int culprit = comm.size() / 2;
      try (Comm copy = comm.dup();
          Window window = comm.allocateWindow(1, Datatype.INT)) {
        Crew.of(comm).counter();
        window.fence();
        if (comm.rank() == culprit) {
          strike(comm);
        } else if (this == MISMATCHES) {
          comm.allreduce(1, Op.SUM);
        } else if (this == MISMATCHES_IN_THE_BACKGROUND) {
          comm.iallreduce(Buf.of(new int[1]), Buf.of(new int[1]), Op.SUM).await();
        } else if (comm.rank() == 0) {
          copy.recv(Buf.of(new int[1]), culprit, 0);
        }
        copy.barrier();
      }
    }

    private void strike(Comm comm) throws IOException, InterruptedException {
      switch (this) {
        case THROWS -> throw new IOException("the disk is on fire");
        case ABORTS -> comm.abort(42);
        case MISMATCHES -> comm.allreduce(1, Op.MAX);
        case MISMATCHES_IN_THE_BACKGROUND ->
            comm.iallreduce(Buf.of(new int[1]), Buf.of(new int[1]), Op.MIN).await();
        case IS_KILLED ->
            Outside.process("sh", "-c", "kill -9 " + ProcessHandle.current().pid())
                .start()
                .waitFor();
        case SKIPS_A_RUN -> {}
      }
    }
  }

  /// A program that ends with many things wrong, none of which stops it on the way.
  static final class Sloppy {
    private Sloppy() {}

    public static void main(String[] arguments) {
      Schema schema = Schema.builder().dimension("x", 8).variable("v", NcType.INT, "x").build();
      Weft.run(comm -> {
        Buf four = Buf.of(new int[4]);
        Selection mine = Selection.at(2L * comm.rank()).count(4);
        NcFile file = NcFile.create(comm, Path.of(arguments[0]), schema);
        file.variable("v").writeAll(mine, four);
        file.batch().write(file.variable("v"), mine, four);
        comm.irecv(Buf.of(new int[1]), 0, 5);
      });
    }
  }

  @Test
  void theCostlyChecksReportOnFilesAndRequestsBetweenProcesses(@TempDir Path folder) {
    Cluster cluster = Cluster.mpi(MPICH, 2).with("-Dweft.check=true");
    var result = Outside.run(LIMIT, cluster.command(Sloppy.class, folder.resolve("sloppy.nc")));
    assertThat(result.status()).isNotZero();
    assertThat(result.stderr())
        .contains("ranks 0 and 1 write the same bytes in one call")
        .contains("sloppy.nc was left open, made at FailureTest.java:", "never flushed")
        .contains("the request from irecv was never completed");
  }

  @Test
  void tooManyRanksAreRefusedInASmallHeap() {
    assertThat(failed(Cluster.threads(100_000_000).with("-Xmx64m"), Fault.THROWS).stderr())
        .contains("cannot start 100000000 thread ranks: the number must be from 1 to 4096");
  }

  @Test
  void onThreadsTheCallerGetsTheFirstException() {
    assertThatThrownBy(() -> Weft.run(4, Fault.THROWS::run))
        .isInstanceOf(UncheckedIOException.class)
        .hasRootCauseMessage("the disk is on fire")
        .hasStackTraceContaining("thrown on rank 2 of 4");
    assertThatThrownBy(() -> Weft.run(4, Fault.ABORTS::run)).hasMessageContaining("status 42");
  }

  @Test
  void onThreadsARankThatIsBusyElsewhereDoesNotHoldUpTheEnd() {
    Weft.Body body =
        comm -> {
          if (comm.rank() == 0) {
            throw new IllegalStateException("first");
          }
          Thread.sleep(Duration.ofHours(1));
        };
    assertThatThrownBy(() -> Weft.run(2, body)).hasMessage("first");
  }

  @ParameterizedTest
  @EnumSource
  void aRankThatThrowsEndsTheJob(Mpi mpi) {
    assertThat(failed(Cluster.mpi(mpi, 4), Fault.THROWS).stderr())
        .contains("rank 2 of 4 failed: java.io.IOException: the disk is on fire");
  }

  @ParameterizedTest
  @EnumSource
  void aKilledRankEndsTheJob(Mpi mpi) {
    Outside.Result result = failed(Cluster.mpi(mpi, 2), Fault.IS_KILLED);
    assertThat(result.text() + result.stderr()).contains("signal 9");
  }

  @Test
  void abortGivesItsStatus() {
    assertThat(failed(Cluster.mpi(MPICH, 2), Fault.ABORTS).status()).isEqualTo(42);
  }

  @Test
  void mismatchedCollectivesAreNamedBetweenProcesses() {
    assertThat(failed(Cluster.mpi(MPICH, 2), Fault.MISMATCHES).stderr())
        .contains("mismatched collective calls", "allreduce(SUM)", "allreduce(MAX)");
  }

  @Test
  void soAreNonblockingOnes() {
    assertThat(failed(Cluster.mpi(MPICH, 2), Fault.MISMATCHES_IN_THE_BACKGROUND).stderr())
        .contains("mismatched collective calls", "allreduce(SUM)", "allreduce(MIN)");
  }

  @Test
  void aProcessThatExitsBetweenRunsEndsTheJob() {
    assertThat(failed(Cluster.mpi(MPICH, 2), Fault.SKIPS_A_RUN).stderr())
        .contains("rank 1 has exited instead of joining");
  }

  @Test
  void anotherMpisLibraryIsRefused() {
    String library = OPEN_MPI.home().resolve("lib/libmpi.so.40").toString();
    assertThat(
            failed(Cluster.mpi(MPICH, 2).withVariable("WEFT_MPI_LIBRARY", library), Fault.THROWS)
                .stderr())
        .contains("of 2, but " + library + " makes it rank 0 of 1");
  }

  @Test
  void aMissingLibraryIsNamed() {
    Cluster cluster = Cluster.mpi(MPICH, 1).withVariable("WEFT_MPI_LIBRARY", "/nowhere/libmpi.so");
    assertThat(failed(cluster, Fault.THROWS).stderr()).contains("tried /nowhere/libmpi.so");
  }

  private static Outside.Result failed(Cluster cluster, Fault fault) {
    Outside.Result result = Outside.run(LIMIT, cluster.command(Fault.class, fault));
    assertThat(result.status()).as("%s", result).isNotZero();
    return result;
  }
}
