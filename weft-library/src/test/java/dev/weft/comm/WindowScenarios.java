package dev.weft.comm;

import static dev.weft.comm.Fixtures.assertFails;
import static dev.weft.comm.Fixtures.last;
import static dev.weft.comm.Fixtures.next;
import static dev.weft.comm.Fixtures.previous;
import static dev.weft.datatype.Datatype.DOUBLE;
import static dev.weft.datatype.Datatype.INT;
import static dev.weft.datatype.Datatype.LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.testing.Scenario;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// One-sided access.
final class WindowScenarios {
  private WindowScenarios() {}

  @Scenario(maxRanks = 2)
  static void paddedStructsNeedTheirTypeAtTheTarget(Comm comm) {
    Datatype padded =
        Datatype.struct(new long[] {1, 1}, new long[] {0, 8}, new Datatype[] {INT, LONG});
    Buf item = Buf.of(MemorySegment.ofArray(new long[] {7, 9}), 0, 1, padded);
    try (Window window = comm.allocateWindow(1, padded)) {
      window.fence();
      assertFails(ErrorClass.TYPE, () -> window.put(item, next(comm), 0));
      window.put(item, next(comm), 0, 1, padded);
      window.fence();
      assertThat(window.memory().toArray(JAVA_LONG)).containsExactly(7, 9);
    }
  }

  @Scenario(maxRanks = 2)
  static void theOperandMayLieInTheWindow(Comm comm) {
    long[] ones = LongStream.generate(() -> 1).limit(20_001).toArray();
    try (Window window = comm.window(Buf.of(ones))) {
      window.fence();
      window.accumulate(Buf.of(ones, 0, 20_000), comm.rank(), 1, Op.SUM);
      window.fence();
    }
    assertThat(Arrays.copyOfRange(ones, 1, ones.length)).containsOnly(2);
  }

  /// The first and the last rank put to each other in turn and then at once, for every pair of
  /// layouts.
  @Scenario(minRanks = 2, maxRanks = 8)
  static void putAndFence(Comm comm) {
    boolean isA = comm.rank() == 0;
    boolean isB = comm.rank() == last(comm);
    int variant = 0;
    for (int length : new int[] {0, 2, 600, 2, 20_000, 6, 2, 600}) {
      try (Arena arena = Arena.ofConfined()) {
        Sample exposed = Sample.room(variant++, length, arena);
        Sample origin = Sample.room(5 * variant, length, arena);
        try (Window window = comm.window(Buf.of(exposed.memory(), 2L * length + 2, INT))) {
          window.fence();
          exchange(window, origin.fill(100), exposed, isA ? last(comm) : Comm.PROC_NULL, isB, 100);
          exchange(window, origin.fill(200), exposed, isB ? 0 : Comm.PROC_NULL, isA, 200);
          int other = isA ? last(comm) : isB ? 0 : Comm.PROC_NULL;
          exchange(window, origin.fill(300), exposed, other, isA || isB, 300);
        }
      }
    }
  }

  private static void exchange(
      Window window, Sample origin, Sample exposed, int to, boolean checks, int first) {
    window.put(origin.buf(), to, 0, exposed.count(), exposed.type());
    window.fence();
    if (checks) {
      exposed.assertHolds(first);
    }
    window.fence();
  }

  @Scenario
  static void getsHaveLayoutsOnBothSides(Comm comm) {
    try (Arena arena = Arena.ofConfined()) {
      Sample exposed = Sample.room(3, 20_000, arena).fill(comm.rank());
      try (Window window = comm.window(Buf.of(exposed.memory(), 40_002, INT))) {
        window.fence();
        Sample room = Sample.room(comm.rank() + 9, 20_000, arena);
        window.get(room.buf(), next(comm), 0, exposed.count(), exposed.type());
        int[] singles = new int[comm.size() > 8 ? 3 : 300];
        for (int i = 0; i < singles.length; i++) {
          window.get(Buf.of(singles, i, 1), previous(comm), 3L * i);
        }
        window.fence();
        room.assertHolds(next(comm));
        assertThat(singles)
            .isEqualTo(
                IntStream.range(0, singles.length).map(i -> previous(comm) + 2 * i).toArray());
      }
    }
  }

  @Scenario
  static void accumulationsFromAllRanksAddUp(Comm comm) {
    double[] sums = new double[comm.rank() == 0 ? 20_001 : 0];
    double[] halves = new double[10_000];
    Arrays.fill(halves, 0.5);
    try (Window window = comm.window(Buf.of(sums))) {
      window.fence();
      window.accumulate(Buf.of(halves), 0, 1, halves.length, DOUBLE.resized(0, 16), Op.SUM);
      window.accumulate(Buf.of(new double[] {comm.rank()}), 0, 0, Op.MAX);
      window.fence();
      double[] before = new double[3];
      double[] withNoData = new double[3];
      window.getAccumulate(Buf.of(new double[3]), Buf.of(before), 0, 0, Op.NO_OP);
      window.getAccumulate(Buf.EMPTY, Buf.of(withNoData), 0, 0, Op.NO_OP);
      window.fence();
      assertThat(withNoData).isEqualTo(before);
      assertThat(before).containsExactly(last(comm), comm.size() / 2.0, 0);
    }
    for (int i = 1; i < sums.length; i++) {
      assertThat(sums[i] == i % 2 * comm.size() / 2.0).isTrue();
    }
  }

  @Scenario
  static void plainBytesAreAddedAsTheTargetTypeSays(Comm comm) {
    try (Window window = comm.allocateWindow(1, LONG)) {
      Buf bytes = Buf.of(MemorySegment.ofArray(new long[] {200}));
      window.fence();
      assertFails(ErrorClass.TYPE, () -> window.accumulate(bytes, 0, 0, Op.SUM));
      window.accumulate(bytes, 0, 0, 1, LONG, Op.SUM);
      window.fence();
      assertThat(window.fetchAndOp(0, 0, 0, Op.NO_OP)).isEqualTo(200L * comm.size());
      window.fence();
    }
  }

  @Scenario
  static void oneBufferMaySwapWithTheTarget(Comm comm) {
    long[] theirs = {100};
    try (Window window = comm.window(Buf.of(theirs))) {
      long[] mine = {5};
      window.fence();
      window.getAccumulate(Buf.of(mine), Buf.of(mine), next(comm), 0, Op.REPLACE);
      window.fence();
      assertThat(new long[] {mine[0], theirs[0]}).containsExactly(100, 5);
    }
  }

  @Scenario
  static void pairsKeepTheirPaddingInEveryCall(Comm comm) {
    try (Window window = comm.allocateWindow(2, Datatype.DOUBLE_INT)) {
      long[] pairs = {Double.doubleToLongBits(1.5), 7, Double.doubleToLongBits(2.5), 8};
      long[] got = new long[pairs.length];
      window.fence();
      window.accumulate(Buf.of(pairs, 0, 2, Datatype.DOUBLE_INT), 0, 0, Op.MAXLOC);
      window.fence();
      window.get(Buf.of(got, 0, 2, Datatype.DOUBLE_INT), 0, 0);
      window.fence();
      assertThat(got).isEqualTo(pairs);
    }
  }

  @Scenario
  static void fetchAndOpHandsOutEachTicketOnce(Comm comm) {
    for (Datatype type : List.of(INT, LONG)) {
      try (Window window = comm.allocateWindow(2, type)) {
        window.lockAll();
        long ticket = window.fetchAndOp(1, last(comm), 1, Op.SUM);
        boolean won = window.compareAndSwap(0, -1 - comm.rank(), 0, 0) == 0;
        window.unlockAll();
        assertThat(comm.allgather(ticket))
            .containsExactlyInAnyOrder(LongStream.range(0, comm.size()).toArray());
        assertThat(comm.allreduce(won ? 1 : 0, Op.SUM)).isEqualTo(1);
        window.lockShared(0);
        assertThat(window.fetchAndOp(0, 0, 0, Op.NO_OP) == -1 - comm.rank()).isEqualTo(won);
        window.unlock(0);
      }
    }
  }

  @Scenario
  static void anExclusiveLockGuardsAReadAndAWrite(Comm comm) {
    try (Window window = comm.allocateWindow(1, LONG)) {
      for (int round = 0; round < 5; round++) {
        long[] cell = new long[1];
        window.lock(0);
        window.get(Buf.of(cell), 0, 0);
        window.flush(0);
        cell[0]++;
        window.put(Buf.of(cell), 0, 0);
        window.unlock(0);
      }
      window.fence();
      assertThat(window.memory().get(JAVA_LONG, 0))
          .isEqualTo(comm.rank() == 0 ? 5L * comm.size() : 0);
    }
  }

  @Scenario(minRanks = 2, maxRanks = 8)
  static void aTargetNeedTakeNoPartAndMayHaveClosed(Comm comm, Path folder) throws Exception {
    long[] mine = {comm.rank() + 10};
    Window window = comm.window(Buf.of(mine));
    if (comm.rank() != last(comm)) {
      window.close();
    }
    comm.barrier();
    if (comm.rank() == last(comm)) {
      window.lock(0);
      assertThat(window.fetchAndOp(99, 0, 0, Op.REPLACE)).isEqualTo(10);
      window.close();
      Files.createFile(folder.resolve("done"));
    }
    Fixtures.stayOutsideUntil(folder.resolve("done"));
    comm.barrier();
    assertThat(mine[0]).isEqualTo(comm.rank() == 0 ? 99 : comm.rank() + 10);
  }

  @Scenario(maxRanks = 8)
  static void freedMemoryIsAnErrorAtTheOrigin(Comm comm) {
    Window window;
    try (Arena arena = Arena.ofShared()) {
      window = comm.window(Buf.of(arena.allocate(8), 1, LONG));
    }
    try (window) {
      window.fence();
      assertFails(ErrorClass.WIN, () -> window.fetchAndOp(1, next(comm), 0, Op.SUM));
      assertFails(
          ErrorClass.WIN,
          () -> {
            window.put(Buf.of(new long[1]), next(comm), 0);
            window.flush(next(comm));
          });
    }
  }

  @Scenario
  static void badAccessesAreRefusedAtTheOrigin(Comm comm) {
    Buf two = Buf.of(new int[2]);
    try (Arena arena = Arena.ofConfined()) {
      assertFails(ErrorClass.BUFFER, () -> comm.window(Buf.of(arena.allocate(8))));
    }
    assertFails(ErrorClass.BUFFER, () -> comm.window(Buf.of(new int[4], 0, 2, INT.resized(0, 8))));
    Window window = comm.allocateWindow(4, INT);
    assertFails(ErrorClass.RMA_SYNC, () -> window.put(two, 0, 0));
    assertFails(ErrorClass.RMA_SYNC, () -> window.unlock(0));
    window.lockShared(0);
    assertFails(ErrorClass.RMA_SYNC, () -> window.lock(0));
    assertFails(ErrorClass.RMA_SYNC, window::fence);
    assertFails(ErrorClass.RANK, () -> window.put(two, comm.size(), 0));
    for (long displacement : new long[] {-1, 3, 1L << 62, Long.MAX_VALUE}) {
      assertFails(ErrorClass.RMA_RANGE, () -> window.get(two, 0, displacement));
    }
    assertFails(ErrorClass.COUNT, () -> window.put(two, 0, 0, 3, INT));
    assertFails(ErrorClass.TYPE, () -> window.put(Buf.of(new float[1]), 0, 0));
    assertFails(ErrorClass.OP, () -> window.accumulate(two, 0, 0, Op.ofInts(Integer::sum)));
    assertFails(ErrorClass.ARG, () -> window.fetchAndOp(1L << 40, 0, 0, Op.SUM));
    window.close();
    assertFails(ErrorClass.WIN, () -> window.put(two, 0, 0));
  }
}
