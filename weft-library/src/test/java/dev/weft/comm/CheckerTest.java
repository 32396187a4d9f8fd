package dev.weft.comm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weft.Weft;
import dev.weft.comm.engine.Crew;
import dev.weft.datatype.Buf;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// What Weft says about faulty programs on thread ranks.
class CheckerTest {
  private static final Buf ONE = Buf.of(new int[1]);

  @AfterEach
  void turnChecksOff() {
    System.clearProperty("weft.check");
  }

  @Test
  void aDeadlockNamesEachWaitAndItsLine() {
    int line = new Throwable().getStackTrace()[0].getLineNumber();
    Weft.Body body =
        comm -> {
          switch (comm.rank()) {
            case 0 -> comm.recv(ONE, 1, 7);
            case 1 -> comm.ssend(ONE, 0, 8);
            case 2 -> {}
            default -> comm.barrier();
          }
        };
    assertThat(failure(ErrorClass.DEADLOCK, 6, body))
        .contains("rank 0: at CheckerTest.java:" + (line + 4) + " (recv)")
        .contains("a message from rank 1 with tag 7")
        .contains("rank 1: at CheckerTest.java:" + (line + 5) + " (ssend)")
        .contains("rank 0 to receive 4 bytes with tag 8")
        .contains("rank 2: finished")
        .contains("ranks 3-5: at CheckerTest.java:" + (line + 7) + " (barrier)");
  }

  /// The library starts a cleaner at its first large write, which may be in the middle of a job.
  @Test
  void anIdleCleanerDoesNotHideADeadlock() {
    Weft.Body body =
        comm -> {
          Cleaner cleaner = Cleaner.create();
          try {
            comm.recv(ONE, 1 - comm.rank(), 0);
          } finally {
            Reference.reachabilityFence(cleaner);
          }
        };
    assertThat(failure(ErrorClass.DEADLOCK, 2, body)).contains("a message from rank 1");
  }

  @Test
  void aDeadlockMayInvolveLocksAndBackgroundWork() {
    Weft.Body body =
        comm -> {
          Window window = comm.allocateWindow(1, ONE.datatype());
          if (comm.rank() == 0) {
            window.lock(0);
          }
          comm.barrier();
          if (comm.rank() == 0) {
            comm.ibarrier().await();
          }
          window.lock(0);
        };
    assertThat(failure(ErrorClass.DEADLOCK, 2, body))
        .contains("its ibarrier", "in the background", "the lock on rank 0's window");
  }

  @Test
  void aSlowRankOrAThreadOfTheProgramIsNoDeadlock() {
    Weft.run(
        2,
        comm -> {
          if (comm.rank() == 0) {
            try (var pool = Executors.newSingleThreadExecutor()) {
              var late = CompletableFuture.runAsync(() -> sendLate(comm), pool);
              comm.recv(ONE, 1, 0);
              late.join();
            }
            sendLate(comm);
          } else {
            comm.recv(ONE, 0, 0);
            comm.sendrecv(ONE, 0, 0, ONE, 0, 0);
          }
        });
  }

  @Test
  void mismatchedCollectivesAreNamed() {
    assertThat(mismatch(comm -> comm.allreduce(1, comm.rank() == 0 ? Op.SUM : Op.MAX)))
        .contains("allreduce(SUM)", "allreduce(MAX)");
    assertThat(mismatch(comm -> comm.bcast(1, comm.rank())))
        .contains("bcast(root 0)", "bcast(root 1)");
    assertThat(mismatch(comm -> comm.bcast(Buf.of(new int[2 - comm.rank()]), 0)))
        .contains("bcast(root 0) expecting 4 bytes");
    assertThat(mismatch(comm -> comm.bcast(Buf.of(new int[1 + comm.rank()]), 0)))
        .contains("expecting 8 bytes", "with 4");
    Weft.Body wholeChunks =
        comm -> {
          Buf values = Buf.of(new int[65_536 << comm.rank()]);
          comm.reduce(values, values, Op.SUM, 0);
        };
    assertThat(mismatch(wholeChunks)).contains("reduce(SUM, root 0) expecting");
    Weft.Body differentCalls =
        comm -> {
          long _ = comm.rank() == 0 ? comm.scan(1L, Op.SUM) : comm.allgather(1L)[0];
        };
    assertThat(mismatch(differentCalls)).contains("scan(SUM)", "allgather()");
  }

  @Test
  void aCollectiveThatOthersNeverMakeIsNamedAtTheEnd() {
    for (int ranks : new int[] {2, 17}) {
      Weft.Body body =
          comm -> {
            if (comm.rank() == 1) {
              comm.gather(ONE, Buf.EMPTY, 0);
            }
          };
      assertThat(failure(ErrorClass.PENDING, ranks, body))
          .contains("rank 1 called gather(root 0), and rank 0 never matched it");
    }
  }

  @Test
  void lostWorkFailsTheJob() {
    assertThat(failure(ErrorClass.PENDING, 2, comm -> comm.irecv(ONE, 0, 5)))
        .contains("rank 1: the request from irecv was never completed", "with tag 5");
    Weft.Body probesOnly =
        comm -> {
          comm.send(ONE, 0, 0);
          comm.mprobe(0, 0);
        };
    assertThat(failure(ErrorClass.PENDING, 1, probesOnly)).contains("a probed message");
    assertThat(
            failure(
                ErrorClass.PENDING, 1, comm -> Crew.of(comm).lane("io").submit("a write", () -> 1)))
        .contains("a write was never awaited");
  }

  @Test
  void thingsLeftOpenOnlyWarn() {
    String warning =
        standardErrorOf(comm -> {
          comm.dup();
          comm.allocateWindow(1, ONE.datatype());
          comm.send(ONE, 0, 3 + comm.rank());
        });
    assertThat(warning)
        .contains("rank 1: a communicator from dup was not closed")
        .contains("rank 0: a window was not closed")
        .contains("rank 0: a message from rank 1 with tag 4 was never received");
    assertThat(standardErrorOf(comm -> comm.dup().close())).isEmpty();
  }

  @Test
  void theCostlyChecksSayWhereALeakWasMade() {
    System.setProperty("weft.check", "true");
    int line = new Throwable().getStackTrace()[0].getLineNumber();
    String warning = standardErrorOf(comm -> comm.split(0, 0));
    assertThat(warning).contains("made at CheckerTest.java:" + (line + 1) + " (split)");
  }

  @Test
  void theNumberOfRanksIsLimited() {
    for (int ranks : new int[] {0, Weft.MAX_THREAD_RANKS + 1, Integer.MAX_VALUE}) {
      assertThatThrownBy(() -> Weft.run(ranks, Comm::barrier))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("from 1 to 4096");
    }
  }

  private static void sendLate(Comm comm) {
    try {
      Thread.sleep(900);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    comm.send(ONE, 1, 0);
  }

  /// A mismatch that no rank waits on is found only at the end.
  private static String mismatch(Weft.Body body) {
    CommException thrown = catchThrowableOfType(CommException.class, () -> Weft.run(2, body));
    assertThat(thrown).hasMessageContaining("mismatched collective calls");
    return thrown.getMessage();
  }

  private static String failure(ErrorClass expected, int ranks, Weft.Body body) {
    CommException thrown = catchThrowableOfType(CommException.class, () -> Weft.run(ranks, body));
    assertThat(thrown).isNotNull();
    assertThat(thrown.errorClass()).as("%s", thrown).isEqualTo(expected);
    return thrown.getMessage();
  }

  private static String standardErrorOf(Weft.Body body) {
    PrintStream original = System.err;
    var captured = new ByteArrayOutputStream();
    System.setErr(new PrintStream(captured, true, StandardCharsets.UTF_8));
    try {
      Weft.run(2, body);
    } finally {
      System.setErr(original);
    }
    return captured.toString(StandardCharsets.UTF_8);
  }
}
