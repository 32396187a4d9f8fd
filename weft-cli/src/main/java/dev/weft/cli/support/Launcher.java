package dev.weft.cli.support;

import java.util.List;

/// What an MPI launcher tells a process before it has joined the job.
public final class Launcher {
  private static final List<String> RANK_VARIABLES =
      List.of("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK");

  private Launcher() {}

  /// Whether this process speaks for the job: it is rank 0, or no launcher started it.
  public static boolean isFirstProcess() {
    for (String variable : RANK_VARIABLES) {
      String rank = System.getenv(variable);
      if (rank != null) {
        return rank.equals("0");
      }
    }
    return true;
  }
}
