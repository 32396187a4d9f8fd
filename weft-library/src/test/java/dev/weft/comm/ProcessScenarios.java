package dev.weft.comm;

import static dev.weft.comm.Fixtures.next;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.comm.engine.Crew;
import dev.weft.datatype.Buf;
import dev.weft.testing.Scenario;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// What can go wrong only where an MPI library shares the process.
final class ProcessScenarios {
  private ProcessScenarios() {}

  /// Compiled code finds a null by a fault, and a collection stops it by another.
  @Scenario
  @SuppressWarnings("CatchNullPointerException")
  static void theJvmKeepsItsSignals(Comm comm) {
    int[][] rows = {{1}, null};
    int caught = 0;
    // The nulls start late, since code that has seen one is compiled with a plain test.
    for (int i = 0; i < 3_000_000; i++) {
      try {
        rows[i / 2_000_000][0]++;
      } catch (NullPointerException _) {
        caught++;
      }
      if (i % 900_000 == 0) {
        System.gc();
      }
    }
    assertThat(comm.allreduce(caught, Op.SUM)).isEqualTo(1_000_000 * comm.size());
  }

  /// MPICH has contexts for fewer communicators than this at one time.
  @Scenario(maxRanks = 2)
  static void closedCommunicatorsAreFreedAndLeaveNoMessageBehind(Comm comm) {
    for (int i = 0; i < 1000; i++) {
      try (Comm copy = comm.dup()) {
        assertThat(copy.iprobe(Comm.ANY_SOURCE, Comm.ANY_TAG)).isEmpty();
        copy.barrier();
        if (i == 0) {
          copy.bsend(Buf.of(new int[1]), next(comm), 0);
        }
      }
    }
  }

  /// Each rank's threads start in another order, so only tags can pair their calls. The offsets
  /// vary how many communicators each leader has made before.
  @Scenario(maxRanks = 2)
  static void threadsCopyDifferentCommunicatorsAtOnce(Comm comm) throws InterruptedException {
    try (Comm forward = comm.dup();
        Comm backward = comm.split(0, -comm.rank())) {
      for (int offset = 0; offset < 12; offset++) {
        long lead =
            comm.allreduce(comm.rank() == 0 ? keysUsed(comm) : -keysUsed(comm), Op.SUM) - offset;
        for (long i = 0; i < (comm.rank() == 0 ? -lead : lead); i++) {
          keysUsed(comm);
        }
        List<Thread> threads = new ArrayList<>();
        for (Comm original :
            comm.rank() == 0 ? List.of(forward, backward) : List.of(backward, forward)) {
          threads.add(Thread.ofPlatform().start(() -> original.dup().close()));
          Thread.sleep(20);
        }
        for (Thread thread : threads) {
          thread.join();
        }
        assertThat(forward.allreduce(1, Op.SUM)).isEqualTo(comm.size());
      }
    }
  }

  /// Uses one more.
  private static long keysUsed(Comm comm) {
    return (int) comm.context.owner.newKey();
  }

  @Scenario
  static void sharedMemoryIsReused(Comm comm) throws IOException {
    for (int i = 0; i < 200; i++) {
      Crew crew = Crew.of(comm);
      crew.shareMemory(1 << 20);
      crew.close();
      comm.barrier();
    }
    assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
        .filteredOn(line -> line.contains("memfd:weft"))
        .hasSizeBetween(1, 30);
  }

  @Scenario(maxRanks = 2)
  static void aMessageMayExceedTwoGibibytes(Comm comm) {
    long bytes = (1L << 31) + 24;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocate(bytes + 8, 8);
      long[] marks = {0, 1L << 30, bytes - 8};
      if (comm.rank() == 0) {
        Arrays.stream(marks).forEach(at -> memory.set(JAVA_LONG, at, at + 1));
        comm.send(Buf.of(memory.asSlice(0, bytes)), 1, 0);
      } else {
        assertThat(comm.probe(0, 0).bytes()).isEqualTo(bytes);
        assertThat(comm.irecv(Buf.of(memory), 0, 0).await().bytes()).isEqualTo(bytes);
        Arrays.stream(marks).forEach(at -> assertThat(memory.get(JAVA_LONG, at)).isEqualTo(at + 1));
      }
    }
  }
}
