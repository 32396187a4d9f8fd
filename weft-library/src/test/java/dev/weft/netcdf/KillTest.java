package dev.weft.netcdf;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Weft;
import dev.weft.comm.Comm;
import dev.weft.comm.Share;
import dev.weft.datatype.Buf;
import dev.weft.io.Hints;
import dev.weft.io.RawFiles;
import dev.weft.io.Spy;
import dev.weft.testing.Cluster;
import dev.weft.testing.Outside;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// Kills a real process at a random moment of writing, draining, redefining or recovering.
/// `-Dweft.kills=N` runs more seeds.
public class KillTest {
  private static final int WIDTH = 3000;
  private static final int FILL = -2147483647;

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("weft.kills", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noWriteThatReturnedIsLost(int seed) throws Exception {
    var random = new Random(seed * 7919L);
    boolean logged = seed % 4 != 3;
    Path path = folder.resolve("data.nc");
    int calls = 1 + random.nextInt(40);
    killSoonAfter(
        () -> returned() >= calls,
        random.nextInt(8_000),
        logged ? "log" : "direct",
        1 + random.nextInt(3));
    if (logged && seed % 2 == 0) {
      long size = Files.size(path);
      // Some kills come while it reads the logs, and some once it has begun to write.
      BooleanSupplier begun = () -> random.nextInt(400) == 0 || path.toFile().length() != size;
      killSoonAfter(
          () -> Files.exists(folder.resolve("recovering")) && begun.getAsBoolean(),
          random.nextInt(3_000),
          "recover",
          2);
    }
    Weft.run(1 + random.nextInt(4), comm -> NcRecovery.replayAll(comm, path));
    assertThat(NcCheck.of(path).faults()).allMatch(fault -> fault.kind() == NcFault.Kind.WARNING);
    try (NcFile file = NcFile.open(path)) {
      check(file, returned(), logged);
    }
  }

  @ParameterizedTest
  @CsvSource({"OPEN_MPI, log", "MPICH, direct"})
  void killedMpiRankEndsTheJobAndLosesNothing(Outside.Mpi mpi, String job) throws Exception {
    var command = Outside.process(Cluster.mpi(mpi, 2).command(KillTest.class), job, 0, folder);
    var ended = CompletableFuture.supplyAsync(() -> Outside.run(Duration.ofSeconds(60), command));
    while (returned() < 20 && !ended.isDone()) {
      Thread.sleep(1);
    }
    long victim = Long.parseLong(Files.readString(folder.resolve("process-1")));
    ProcessHandle.of(victim).orElseThrow().destroyForcibly();
    assertThat(ended.get().status()).isNotZero();
    // A launcher may end before the processes that it has killed.
    ProcessHandle.of(Long.parseLong(Files.readString(folder.resolve("process-0"))))
        .ifPresent(other -> other.onExit().join());
    NcRecovery.replayAll(Comm.self(), folder.resolve("data.nc"));
    try (NcFile file = NcFile.open(folder.resolve("data.nc"))) {
      check(file, returned(), job.equals("log"));
    }
  }

  /// Call `k` writes the value `k`: in turn to a record of `a`, to `fixed`, and to a record of `b`,
  /// except that every fourth of the last kind adds a variable. The call after the last that
  /// returned may have happened in part.
  private static void check(NcFile file, int returned, boolean logged) throws IOException {
    int begun = Math.ceilDiv(returned, 3);
    assertThat(file.recordCount()).isBetween(logged ? begun : begun - 1L, begun + 1L);
    for (int record = 0; record < file.recordCount(); record++) {
      Selection row = Selection.all().inRecord(record);
      assertThat(values(file, "a", row)).isSubsetOf(possible(3 * record, FILL, returned));
      assertThat(values(file, "b", row))
          .isSubsetOf(
              redefines(3 * record + 2) ? List.of(FILL) : possible(3 * record + 2, FILL, returned));
    }
    int next = (returned + 1) / 3 * 3 + 1;
    assertThat(values(file, "fixed", Selection.all()))
        .isSubsetOf(possible(next, next > 3 ? next - 3 : FILL, returned));
    assertThat(file.variables()).hasSizeBetween(3 + returned / 12, 3 + (returned + 1) / 12);
    for (Variable added : file.variables().subList(3, file.variables().size())) {
      assertThat(values(file, added.name(), Selection.all())).containsOnly(FILL);
    }
  }

  private static List<Integer> possible(int call, int before, int returned) {
    return call < returned
        ? List.of(call)
        : call == returned ? List.of(call, before) : List.of(before);
  }

  private static List<Integer> values(NcFile file, String name, Selection selection)
      throws IOException {
    return Arrays.stream(file.variable(name).readInts(selection)).distinct().boxed().toList();
  }

  private static boolean redefines(int call) {
    return call % 12 == 11;
  }

  private int returned() {
    try {
      byte[] count = Files.readAllBytes(folder.resolve("returned"));
      return count.length < Integer.BYTES ? 0 : ByteBuffer.wrap(count).getInt();
    } catch (IOException _) {
      return 0;
    }
  }

  private void killSoonAfter(BooleanSupplier moment, int micros, String job, int ranks)
      throws Exception {
    List<String> java = Outside.java(KillTest.class, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    Path output = folder.resolve("output");
    Process process =
        Outside.process(java, job, ranks, folder)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      while (process.isAlive() && !moment.getAsBoolean()) {
        Thread.sleep(1);
      }
      LockSupport.parkNanos(1000L * micros);
    } finally {
      process.destroyForcibly().waitFor();
    }
    assertThat(output).isEmptyFile();
  }

  /// The process that gets killed.
  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[2]);
    int threads = Integer.parseInt(arguments[1]);
    if (threads == 0) {
      Weft.run(comm -> work(comm, arguments[0], folder));
    } else {
      Weft.run(threads, comm -> work(comm, arguments[0], folder));
    }
  }

  private static void work(Comm comm, String job, Path folder) throws IOException {
    Files.writeString(
        folder.resolve("process-" + comm.rank()), Long.toString(ProcessHandle.current().pid()));
    if (job.equals("recover")) {
      Files.write(folder.resolve("recovering"), new byte[0]);
      NcRecovery.replayAll(comm, folder.resolve("data.nc"));
    } else {
      Hints logged = Hints.none().withBurstBuffer(folder.resolve("logs"));
      write(comm, folder, job.equals("log") ? logged : Hints.none());
    }
  }

  private static void write(Comm comm, Path folder, Hints hints) throws IOException {
    Schema schema =
        Schema.builder()
            .unlimited("t")
            .dimension("x", WIDTH)
            .variable("fixed", NcType.INT, "x")
            .variable("a", NcType.INT, "t", "x")
            .variable("b", NcType.INT, "t", "x")
            .build();
    var slow = Spy.on((_, _, _) -> LockSupport.parkNanos(300_000));
    Share share = comm.share(WIDTH);
    Selection mine = Selection.run(share.start(), share.count());
    try (var file =
            NcFile.create(
                comm,
                folder.resolve("data.nc"),
                schema,
                hints.withIndependentWindow(5000).withFixedRoom(4 * WIDTH),
                slow);
        var progress = FileChannel.open(folder.resolve("returned"), CREATE, WRITE)) {
      for (int call = 0; call < 3000; call++) {
        Buf data = Buf.of(RawFiles.filled((int) share.count(), call));
        if (redefines(call)) {
          // The first fits in place; the others move the records.
          file.redefineAll(
              file.schema().toBuilder()
                  .variable("n" + call, NcType.INT, call < 12 ? "x" : "t")
                  .build());
        } else if (call % 3 == 1) {
          file.variable("fixed").writeAll(mine, data);
        } else {
          file.variable(call % 3 == 0 ? "a" : "b").writeAll(mine.inRecord(call / 3), data);
        }
        if (comm.rank() == 0) {
          progress.write(ByteBuffer.allocate(Integer.BYTES).putInt(0, call + 1), 0);
        }
      }
    }
  }
}
