package dev.weft.comm.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import dev.weft.comm.engine.Condition;
import dev.weft.comm.engine.Waiter;
import dev.weft.comm.mpi.binding.Launch;
import dev.weft.comm.mpi.binding.MemoryFile;
import dev.weft.comm.mpi.binding.Messages;
import dev.weft.comm.mpi.binding.Mpi;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// This process's membership of its MPI job. MPI can start only once, so it lasts from the first
/// `Weft.run` until the JVM exits.
final class MpiProcess {
  private static final long RUNNING = 1;
  private static final long EXITING = 0;

  /// Launchers drop output that they have not yet read when a job is aborted.
  private static final Duration TIME_TO_PRINT = Duration.ofMillis(100);

  private static @Nullable CompletableFuture<MpiProcess> joined;

  final Mpi mpi;
  final Messages messages;
  final int maxTag;
  final NodeMemory memory;

  /// Carries requests to each rank's [Agent].
  final long agentComm;

  private final long[] nodes;
  private final Waiter waiter = new Waiter(MpiJob.pace(() -> false));
  private final AtomicBoolean inRun = new AtomicBoolean();

  private MpiProcess(Mpi mpi) {
    this.mpi = mpi;
    messages = new Messages(mpi);
    maxTag = mpi.maxTag();
    agentComm = mpi.duplicate(mpi.world());
    nodes = allgather(mpi.nodeLeader());
    memory = shareMemory();
  }

  /// Joins the job unless that is done. Collective the first time.
  static synchronized MpiProcess of(Launch launch) {
    if (joined == null) {
      CompletableFuture<MpiProcess> started = new CompletableFuture<>();
      Thread.ofPlatform().name("weft-mpi").daemon().start(() -> live(launch, started));
      joined = started;
    }
    try {
      return joined.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof CommException cause) {
        throw cause;
      }
      throw e;
    }
  }

  /// MPI must be started and finished by one thread, which the program's own may not live to do.
  private static void live(Launch launch, CompletableFuture<MpiProcess> started) {
    CompletableFuture<Boolean> exiting = new CompletableFuture<>();
    CompletableFuture<Boolean> finished = new CompletableFuture<>();
    try {
      MpiProcess process = new MpiProcess(Mpi.start(launch));
      Runnable hook =
          () -> {
            exiting.complete(true);
            finished.join();
          };
      Runtime.getRuntime().addShutdownHook(new Thread(hook, "weft-mpi-exit"));
      started.complete(process);
      exiting.join();
      process.exit();
    } catch (Throwable e) {
      started.completeExceptionally(e);
    } finally {
      finished.complete(true);
    }
  }

  int node(int worldRank) {
    return (int) nodes[worldRank];
  }

  /// Waits until every process has come to the same `Weft.run`.
  void enterRun() {
    if (!inRun.compareAndSet(false, true)) {
      throw new IllegalStateException(
          "under MPI, one Weft.run(body) must end before the next begins; Weft.run(ranks, body) may"
              + " nest");
    }
    long[] intents = allgather(RUNNING);
    for (int rank = 0; rank < intents.length; rank++) {
      if (intents[rank] == EXITING) {
        String problem = "rank %d has exited instead of joining this Weft.run".formatted(rank);
        throw abort(new CommException(ErrorClass.OTHER, problem), 1);
      }
    }
  }

  void leaveRun() {
    inRun.set(false);
  }

  /// Prints the cause and ends the job. It returns only as far as the compiler knows.
  synchronized Error abort(Throwable cause, int status) {
    try {
      StringWriter text = new StringWriter();
      text.append("weft: rank %d of %d failed: ".formatted(mpi.rank(), mpi.size()));
      cause.printStackTrace(new PrintWriter(text));
      System.out.flush();
      System.err.print(text);
      System.err.flush();
      LockSupport.parkNanos(TIME_TO_PRINT.toNanos());
      mpi.abort(status);
    } finally {
      Runtime.getRuntime().halt(status);
    }
    return new AssertionError(cause);
  }

  /// Finishing waits for the other ranks, so a rank that exits from inside a run just goes, and the
  /// launcher ends the rest.
  private void exit() {
    if (!inRun.compareAndSet(false, true)) {
      if (programCalledExit()) {
        System.err.println(
            "weft: rank " + mpi.rank() + " called System.exit inside Weft.run, which ends the job");
      }
    } else if (Arrays.stream(allgather(EXITING)).allMatch(intent -> intent == EXITING)) {
      mpi.finish();
    } else {
      // Leaving now could end the job before those that ran on have said why.
      LockSupport.parkNanos(TIME_TO_PRINT.multipliedBy(20).toNanos());
    }
  }

  /// As opposed to a signal, such as the launcher sends when another rank has failed.
  private static boolean programCalledExit() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame ->
            frame.getClassName().equals("java.lang.Runtime")
                && frame.getMethodName().equals("exit"));
  }

  private NodeMemory shareMemory() {
    MemoryFile mine = MemoryFile.create();
    long[] fields = allgather(mine.pid(), mine.descriptor(), mine.nonce());
    MemoryFile[] files = new MemoryFile[mpi.size()];
    boolean reachable = true;
    for (int rank = 0; rank < files.length; rank++) {
      files[rank] = new MemoryFile(fields[3 * rank], fields[3 * rank + 1], fields[3 * rank + 2]);
      reachable &= node(rank) != node(mpi.rank()) || files[rank].reachable();
    }
    boolean everywhere = Arrays.stream(allgather(reachable ? 1 : 0)).allMatch(vote -> vote == 1);
    return new NodeMemory(files, mpi.rank(), everywhere);
  }

  private long[] allgather(long... mine) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment all = arena.allocate(JAVA_LONG, (long) mine.length * mpi.size());
      long request = mpi.startAllgather(arena.allocateFrom(JAVA_LONG, mine), all);
      waiter.await(Condition.of("the other processes", () -> messages.test(request)));
      return all.toArray(JAVA_LONG);
    }
  }
}
