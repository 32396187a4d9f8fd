package dev.weft.cli.support;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What an MPI launcher tells a process before it has joined the job.
public final class Launcher {
  private static final List<String> RANK_VARIABLES =
      List.of("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK");

  private Launcher() {}

  /// Whether a launcher started this process.
  public static boolean startedThisProcess() {
    return rank() != null;
  }

  /// Whether this process speaks for the job: it is rank 0, or no launcher started it.
  public static boolean isFirstProcess() {
    String rank = rank();
    return rank == null || rank.equals("0");
  }

  private static @Nullable String rank() {
    for (String variable : RANK_VARIABLES) {
      String rank = System.getenv(variable);
      if (rank != null && !rank.isEmpty()) {
        return rank;
      }
    }
    // Slurm also numbers a batch script and an interactive shell, which are no MPI jobs.
    String tasks = System.getenv("SLURM_STEP_NUM_TASKS");
    return tasks == null || tasks.equals("1") ? null : System.getenv("SLURM_PROCID");
  }
}
