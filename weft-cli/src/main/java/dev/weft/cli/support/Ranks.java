package dev.weft.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Weft;
import dev.weft.comm.Comm;
import dev.weft.comm.Op;
import dev.weft.comm.Request;
import dev.weft.datatype.Buf;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/// The `-n` option, as a picocli mixin, and the ranks that it asks for.
public final class Ranks {
  private static final int DEFAULT = 0;
  private static final int NOBODY = Integer.MAX_VALUE;
  private static final Duration WAIT_FOR_OTHERS = Duration.ofSeconds(2);

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "RANKS",
      converter = Positive.class,
      description =
          "How many thread ranks to start (default: one per core). Under mpiexec its processes are"
              + " the ranks.")
  private int count = DEFAULT;

  /// The default: the MPI job's processes, or else one thread per core.
  public Ranks() {}

  /// Makes `Weft.run(body)` start the ranks that were asked for.
  public void publish() {
    if (count != DEFAULT) {
      System.setProperty("weft.ranks", Integer.toString(count));
    }
  }

  /// Runs `body` on every rank. What it throws ends the command with one message, on MPI processes
  /// as on threads, so all that can fail belongs inside it.
  public void run(Weft.Body body) {
    if (!Launcher.startedThisProcess()) {
      if (count == DEFAULT) {
        Weft.run(body);
      } else {
        Weft.run(count, body);
      }
      return;
    }
    AtomicBoolean failed = new AtomicBoolean();
    Weft.run(comm -> failed.set(!runAsProcess(comm, body)));
    if (failed.get()) {
      throw new Errors.Reported();
    }
  }

  /// Rank 0's `text`. Collective.
  public static String fromFirst(Comm comm, String text) {
    byte[] mine = text.getBytes(UTF_8);
    int length = comm.bcast(mine.length, 0);
    byte[] bytes = comm.rank() == 0 ? mine : new byte[length];
    comm.bcast(Buf.of(bytes), 0);
    return new String(bytes, UTF_8);
  }

  /// Returns whether all ranks succeeded. If not, the lowest that failed has said why.
  private boolean runAsProcess(Comm comm, Weft.Body body) throws InterruptedException {
    try (Comm outcomes = comm.dup()) {
      Throwable failure = null;
      try {
        body.run(comm);
      } catch (Throwable e) {
        failure = e;
      }
      int[] speaker = {NOBODY};
      int[] mine = {failure == null ? NOBODY : comm.rank()};
      Request agreement = outcomes.iallreduce(Buf.of(mine), Buf.of(speaker), Op.MIN);
      if (failure == null) {
        agreement.await();
      } else if (!completesSoon(agreement)) {
        // The others are still at work, or waiting for this rank.
        comm.abort(report(failure));
      } else if (speaker[0] == comm.rank()) {
        report(failure);
      }
      outcomes.barrier();
      return speaker[0] == NOBODY;
    }
  }

  private int report(Throwable failure) {
    return Errors.report(
        Objects.requireNonNull(command, "only the parser makes a process's command"), failure);
  }

  private static boolean completesSoon(Request request) throws InterruptedException {
    long deadline = System.nanoTime() + WAIT_FOR_OTHERS.toNanos();
    while (request.test().isEmpty()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Thread.sleep(1);
    }
    return true;
  }

  static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("0*[1-9]\\d{0,8}") || Integer.parseInt(text) > Weft.MAX_THREAD_RANKS) {
        throw new TypeConversionException(
            "'%s' is not a number of ranks from 1 to %d".formatted(text, Weft.MAX_THREAD_RANKS));
      }
      return Integer.valueOf(text);
    }
  }
}
