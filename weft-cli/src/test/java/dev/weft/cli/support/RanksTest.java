package dev.weft.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Mpi;
import dev.weft.testing.Outside.Result;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

class RanksTest {
  private static final Duration LIMIT = Duration.ofSeconds(60);

  @Test
  void aFailureOfAllProcessesIsReportedOnce() {
    assertOneMessage(Mpi.OPEN_MPI, 0);
  }

  @Test
  void aFailureOfOneProcessEndsThoseThatWaitForIt() {
    assertOneMessage(Mpi.MPICH, 1);
  }

  @Test
  void aSlurmBatchScriptStillChoosesItsThreads() {
    List<String> batch = List.of("env", "SLURM_PROCID=0");
    Result result = Outside.run(LIMIT, batch, Outside.java(Failing.class), "-n", 5, 4);
    assertThat(result.stderr()).isEqualTo("failing: rank 4 gave up\n");
  }

  private static void assertOneMessage(Mpi mpi, int firstToFail) {
    Result result = Outside.run(LIMIT, mpi.launch(2), Outside.java(Failing.class), firstToFail);
    assertThat(result.status()).isNotZero();
    assertThat(result.stderr())
        .containsOnlyOnce("gave up")
        .contains("failing: rank " + firstToFail + " gave up\n")
        .doesNotContain("\tat ");
  }

  /// The ranks from one on throw, and those before it wait for them.
  @Command(name = "failing")
  static final class Failing implements Runnable {
    @Mixin Ranks ranks;
    @Parameters int firstToFail;

    static void main(String[] args) {
      System.exit(
          new CommandLine(new Failing())
              .setExecutionExceptionHandler(
                  (failure, command, _) -> Errors.report(command.getCommandSpec(), failure))
              .execute(args));
    }

    @Override
    public void run() {
      ranks.run(comm -> {
        if (comm.rank() >= firstToFail) {
          throw new IOException("rank " + comm.rank() + " gave up");
        }
        comm.barrier();
      });
    }
  }
}
