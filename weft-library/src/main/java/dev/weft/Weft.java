package dev.weft;

import dev.weft.comm.Comm;
import dev.weft.comm.mpi.MpiJob;
import dev.weft.comm.threads.ThreadJob;
import java.util.Objects;

/// Runs a program on many ranks.
///
/// Thread ranks share static fields and MPI ranks do not. A program that keeps its state inside the
/// body runs unchanged on both.
public final class Weft {
  /// The most thread ranks that one job may have.
  public static final int MAX_THREAD_RANKS = ThreadJob.MAX_RANKS;

  private Weft() {}

  /// What each rank runs.
  @FunctionalInterface
  public interface Body {
    /// Runs one rank. `comm` holds all ranks of the job, and is valid until this method returns.
    void run(Comm comm) throws Throwable;
  }

  /// Joins the MPI job if a launcher such as `mpiexec` started this process. Otherwise runs one
  /// thread rank for each core, or as many as the system property `weft.ranks` says, which `weft
  /// run -n` sets. It may be called several times.
  ///
  /// Under MPI, a body that throws has its exception printed and ends all processes with status 1.
  /// On threads it ends as [#run(int, Body)] does.
  public static void run(Body body) {
    Objects.requireNonNull(body, "body");
    if (!MpiJob.runIfLaunched(body)) {
      run(defaultRanks(), body);
    }
  }

  /// Runs `ranks` threads, even under an MPI launcher, and returns when all have finished.
  ///
  /// The first rank to throw ends the job: the others' waits are broken and this method throws that
  /// exception, with the rank named in a suppressed note. A checked exception is wrapped.
  ///
  /// @throws java.io.UncheckedIOException if a rank threw an `IOException`, which is its cause
  /// @throws java.util.concurrent.CompletionException if a rank threw another checked exception
  /// @throws dev.weft.comm.CommException if the ranks deadlock, or leave work unfinished
  /// @throws IllegalArgumentException unless `ranks` is from 1 to [#MAX_THREAD_RANKS]
  public static void run(int ranks, Body body) {
    ThreadJob.run(ranks, Objects.requireNonNull(body, "body"));
  }

  private static int defaultRanks() {
    String asked = System.getProperty("weft.ranks");
    try {
      return asked == null ? Runtime.getRuntime().availableProcessors() : Integer.parseInt(asked);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("weft.ranks is not a number of ranks: " + asked, e);
    }
  }
}
