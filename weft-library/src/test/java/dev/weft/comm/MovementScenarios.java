package dev.weft.comm;

import static dev.weft.comm.Fixtures.assertFails;
import static dev.weft.comm.Fixtures.last;
import static dev.weft.datatype.Datatype.INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.testing.Scenario;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Collectives that only move data, blocking and not.
final class MovementScenarios {
  private MovementScenarios() {}

  /// The root runs ahead until its rings are full, with lengths on both sides of a slot's.
  @Scenario(maxRanks = 17)
  static void aRunOfBroadcastsArrivesInOrder(Comm comm) {
    for (int length = 0; length < 140; length++) {
      byte[] expected = new byte[length];
      Arrays.fill(expected, (byte) length);
      byte[] mine = comm.rank() == 0 ? expected.clone() : new byte[length];
      comm.bcast(Buf.of(mine), 0);
      assertThat(mine).isEqualTo(expected);
    }
  }

  @Scenario
  static void nobodyLeavesABarrierBeforeTheLastArrives(Comm comm, Path folder) throws Exception {
    for (int late : new int[] {0, last(comm)}) {
      Path arrived = folder.resolve("arrived" + late);
      if (comm.rank() == late) {
        Thread.sleep(10);
        Files.writeString(arrived, "");
      }
      comm.barrier();
      assertThat(arrived).exists();
    }
  }

  @Scenario
  static void bcastFromAnyRootInAnyLayout(Comm comm) {
    for (int root : new int[] {0, comm.size() / 2, last(comm)}) {
      for (int length : new int[] {0, 6, 20_000}) {
        try (Arena arena = Arena.ofConfined()) {
          Sample data = Sample.room(comm.rank() + root, length, arena);
          comm.bcast(comm.rank() == root ? data.fill(root).buf() : data.buf(), root);
          data.assertHolds(root);
        }
      }
      assertThat(comm.bcast(comm.rank() + 0.5, root)).isEqualTo(root + 0.5);
      assertThat(comm.bcast(comm.rank(), root)).isEqualTo(root);
    }
  }

  @Scenario
  static void scatterAndGatherUndoEachOther(Comm comm) {
    int root = last(comm);
    for (int length : lengths(comm)) {
      try (Arena arena = Arena.ofConfined()) {
        int total = comm.rank() == root ? length * comm.size() : 0;
        Sample mine = Sample.room(comm.rank(), length, arena);
        comm.scatter(Sample.room(1, total, arena).fill(0).buf(), mine.buf(), root);
        mine.assertHolds(comm.rank() * length);
        Sample all = Sample.room(9, total, arena);
        comm.gather(mine.buf(), all.buf(), root);
        all.assertHolds(0);
      }
    }
  }

  @Scenario
  static void allgatherInPlaceAndNot(Comm comm) {
    for (int length : lengths(comm)) {
      try (Arena arena = Arena.ofConfined()) {
        Sample all = Sample.room(1, length * comm.size(), arena);
        comm.allgather(
            Sample.room(comm.rank(), length, arena).fill(comm.rank() * length).buf(), all.buf());
        all.assertHolds(0);
        int[] inPlace = new int[length * comm.size()];
        IntStream.range(comm.rank() * length, (comm.rank() + 1) * length)
            .forEach(i -> inPlace[i] = i);
        comm.allgather(Buf.of(inPlace));
        assertThat(inPlace).isEqualTo(IntStream.range(0, inPlace.length).toArray());
      }
    }
    assertThat(comm.allgather(comm.rank())).isEqualTo(IntStream.range(0, comm.size()).toArray());
    assertThat(comm.allgather(-0.5 * comm.rank())[last(comm)]).isEqualTo(-0.5 * last(comm));
  }

  @Scenario
  static void theVFormsTakeALengthForEachRank(Comm comm) {
    long[] counts = LongStream.range(0, comm.size()).map(rank -> rank % 3).toArray();
    int[] expected =
        IntStream.range(0, comm.size())
            .flatMap(r -> IntStream.range(0, r % 3).map(_ -> r))
            .toArray();
    int[] mine = new int[comm.rank() % 3];
    comm.scatterv(Comm.blocks(Buf.of(expected), counts), Buf.of(mine), 0);
    assertThat(mine).isEqualTo(MessageScenarios.filled(mine.length, comm.rank()));
    int[] all = new int[expected.length];
    comm.gatherv(Buf.of(mine), Comm.blocks(Buf.of(all), counts), last(comm));
    assertThat(all).isEqualTo(comm.rank() == last(comm) ? expected : new int[all.length]);
    comm.allgatherv(Buf.of(mine), Comm.blocks(Buf.of(all), counts));
    assertThat(all).isEqualTo(expected);
  }

  @Scenario
  static void alltoallTransposes(Comm comm) {
    for (int length : lengths(comm)) {
      int total = length * comm.size();
      int[] in = IntStream.range(0, total).map(i -> comm.rank() * total + i).toArray();
      int[] expected =
          IntStream.range(0, total)
              .map(i -> i / length * total + comm.rank() * length + i % length)
              .toArray();
      int[] out = new int[total];
      comm.alltoall(Buf.of(in), Buf.of(out));
      assertThat(out).isEqualTo(expected);
      int[] original = in.clone();
      comm.alltoall(Buf.of(in));
      assertThat(in).isEqualTo(expected);
      // In place is a matter of memory, and some ranks may be while others are not.
      int[] back = comm.rank() % 3 == 2 ? out : in;
      comm.alltoall(Buf.of(in), Buf.of(back));
      assertThat(back).isEqualTo(original);
    }
  }

  @Scenario
  static void ranksMaySayNothingInDifferentWays(Comm comm) {
    Datatype empty = Datatype.contiguous(0, INT);
    Buf nothing = Buf.of(new int[1], 0, comm.rank() == 0 ? 5 : 0, comm.rank() == 0 ? empty : INT);
    comm.alltoallv(
        Collections.nCopies(comm.size(), nothing),
        Collections.nCopies(comm.size(), Buf.of(new int[0])));
    int[] out = new int[comm.size()];
    comm.alltoall(
        Buf.of(IntStream.range(0, comm.size()).map(to -> 10 * comm.rank() + to).toArray()),
        Buf.of(out));
    assertThat(out)
        .isEqualTo(IntStream.range(0, comm.size()).map(from -> 10 * from + comm.rank()).toArray());
  }

  @Scenario
  static void alltoallvTakesALayoutForEachPair(Comm comm) {
    try (Arena arena = Arena.ofConfined()) {
      int me = comm.rank();
      List<Sample> out =
          each(comm, to -> Sample.room(to, 2 * ((me + 2 * to) % 4), arena).fill(100 * me + to));
      List<Sample> in = each(comm, from -> Sample.room(from + 5, 2 * ((from + 2 * me) % 4), arena));
      comm.alltoallv(out.stream().map(Sample::buf).toList(), in.stream().map(Sample::buf).toList());
      for (int from = 0; from < comm.size(); from++) {
        in.get(from).assertHolds(100 * from + me);
      }
    }
  }

  @Scenario
  static void nonblockingFormsOverlapWithBlockingOnes(Comm comm) {
    int size = comm.size();
    int[] ranks = IntStream.range(0, size).toArray();
    long[] ones = LongStream.range(0, size).map(_ -> 1).toArray();
    Buf me = Buf.of(new int[] {comm.rank()});
    int[][] rows = new int[6][size];
    int[] cells = {comm.rank(), -1, -1};
    List<Request> requests =
        List.of(
            comm.ibarrier(),
            comm.ibcast(Buf.of(cells, 0, 1), last(comm)),
            comm.iscatter(Buf.of(ranks), Buf.of(cells, 1, 1), 0),
            comm.iscatterv(Comm.blocks(Buf.of(ranks), ones), Buf.of(cells, 2, 1), 0),
            comm.igather(me, Buf.of(rows[0]), 0),
            comm.igatherv(me, Comm.blocks(Buf.of(rows[1]), ones), 0),
            comm.iallgather(me, Buf.of(rows[2])),
            comm.iallgatherv(me, Comm.blocks(Buf.of(rows[3]), ones)),
            comm.ialltoall(Buf.of(MessageScenarios.filled(size, comm.rank())), Buf.of(rows[4])),
            comm.ialltoallv(Collections.nCopies(size, me), Comm.blocks(Buf.of(rows[5]), ones)));
    assertThat(comm.allgather(comm.rank())).isEqualTo(ranks);
    Request.awaitAll(requests.reversed());
    assertThat(cells).containsExactly(last(comm), comm.rank(), comm.rank());
    for (int row = comm.rank() == 0 ? 0 : 2; row < rows.length; row++) {
      assertThat(rows[row]).isEqualTo(ranks);
    }
  }

  @Scenario(minRanks = 2, maxRanks = 8)
  static void aNonblockingCollectiveGoesOnWhileTheRankIsBusy(Comm comm, Path folder)
      throws Exception {
    Request barrier = comm.ibarrier();
    if (comm.rank() == last(comm)) {
      barrier.await();
      Files.createFile(folder.resolve("passed"));
    }
    Fixtures.stayOutsideUntil(folder.resolve("passed"));
    barrier.await();
  }

  @Scenario
  static void badArgumentsAreRefusedBeforeAnythingMoves(Comm comm) {
    Buf one = Buf.of(new int[1]);
    assertFails(ErrorClass.ROOT, () -> comm.bcast(one, comm.size()));
    assertFails(ErrorClass.COUNT, () -> comm.allgather(one, Buf.of(new int[comm.size() + 1])));
    assertFails(ErrorClass.COUNT, () -> comm.alltoallv(List.of(), List.of()));
    try (Arena arena = Arena.ofConfined()) {
      assertFails(ErrorClass.BUFFER, () -> comm.ibcast(Buf.of(arena.allocate(4)), 0));
    }
    assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(comm.size());
  }

  /// Short blocks, and blocks that are long together.
  private static int[] lengths(Comm comm) {
    return new int[] {0, 2, 40_000 / comm.size() * 2};
  }

  private static <T> List<T> each(Comm comm, IntFunction<T> maker) {
    return IntStream.range(0, comm.size()).mapToObj(maker).toList();
  }
}
