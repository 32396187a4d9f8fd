package dev.weft.comm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.comm.engine.Counter;
import dev.weft.comm.engine.Crew;
import dev.weft.comm.engine.Envelope;
import dev.weft.comm.engine.Job;
import dev.weft.comm.engine.Lane;
import dev.weft.comm.engine.Pending;
import dev.weft.datatype.Buf;
import dev.weft.testing.Scenario;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// What the file layer relies on.
final class CrewScenarios {
  private CrewScenarios() {}

  @Scenario(minRanks = 2)
  static void bytesOfAnyLengthArriveInOrderFromAnySource(Comm comm) {
    Crew crew = Crew.of(comm);
    int[] lengths = {0, 1, 2043, 2044, 2045, 7, 100_000, 3};
    if (crew.rank() > 0) {
      for (int length : lengths) {
        crew.send(pattern(crew.rank(), length + 5), length, 0, 15);
      }
    } else {
      int[] next = new int[crew.size()];
      for (int left = lengths.length * (crew.size() - 1); left > 0; left--) {
        Envelope got = crew.receive(Crew.ANY, 15);
        assertThat(Arrays.copyOf(got.bytes(), got.length()))
            .isEqualTo(pattern(got.source(), lengths[next[got.source()]++]));
      }
    }
    crew.close();
  }

  @Scenario
  static void crewsAreApartAndOutliveTheirCommunicator(Comm comm) {
    Comm copy = comm.dup();
    Crew one = Crew.of(copy);
    Crew other = Crew.of(copy);
    copy.close();
    int next = (comm.rank() + 1) % comm.size();
    one.send(new byte[] {1}, 1, next, 0);
    other.send(new byte[] {2}, 1, next, 0);
    assertThat(other.receive(Crew.ANY, 0).bytes()[0]).isEqualTo((byte) 2);
    assertThat(one.receive(Crew.ANY, 0).bytes()[0]).isEqualTo((byte) 1);
    one.close();
    other.close();
  }

  @Scenario
  static void aLaneExchangesWhileTheRankDoesToo(Comm comm) throws ExecutionException {
    Crew crew = Crew.of(comm);
    Lane lane = crew.lane("test");
    int before = (comm.rank() + comm.size() - 1) % comm.size();
    Job<Byte> job =
        lane.submit(
            "a ring",
            () -> {
              MemorySegment out = Arena.ofAuto().allocate(300_000).fill((byte) crew.rank());
              MemorySegment in = Arena.ofAuto().allocate(out.byteSize());
              Pending receive = crew.startReceive(in, before, 1);
              crew.startSend(out, (crew.rank() + 1) % crew.size(), 1).await();
              receive.await();
              return in.get(JAVA_BYTE, in.byteSize() - 1);
            });
    assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(comm.size());
    assertThat(job.await()).isEqualTo((byte) before);
    lane.close();
    crew.close();
  }

  @Scenario
  static void aCounterHandsOutEachNumberOnce(Comm comm) {
    for (int reuse = 0; reuse < 3; reuse++) {
      Crew crew = Crew.of(comm);
      Counter counter = crew.counter();
      Counter other = crew.counter();
      long[] mine = LongStream.range(0, 10).map(_ -> counter.getAndAdd(1)).toArray();
      long[] all = new long[mine.length * comm.size()];
      comm.allgather(Buf.of(mine), Buf.of(all));
      Arrays.sort(all);
      assertThat(all).isEqualTo(LongStream.range(0, all.length).toArray());
      if (comm.rank() == comm.size() - 1) {
        assertThat(other.getAndAdd(0)).isZero();
        other.set(1L << 40);
      }
      comm.barrier();
      assertThat(other.getAndAdd(0)).isEqualTo(1L << 40);
      crew.close();
    }
  }

  @Scenario(minRanks = 2, maxRanks = 8)
  static void aCounterWorksWhileTheOthersHaveClosedAndAreBusy(Comm comm, Path folder)
      throws Exception {
    Crew crew = Crew.of(comm);
    Counter counter = crew.counter();
    Path done = folder.resolve("done");
    boolean last = comm.rank() == comm.size() - 1;
    if (!last) {
      crew.close();
    }
    comm.barrier();
    if (last) {
      counter.getAndAdd(5);
      assertThat(counter.getAndAdd(5)).isEqualTo(5);
      crew.close();
      Files.createFile(done);
    }
    Fixtures.stayOutsideUntil(done);
  }

  @Scenario
  static void memoryIsSharedOnOneNodeAndStartsWithZeros(Comm comm) {
    for (int reuse = 1; reuse <= 3; reuse++) {
      Crew crew = Crew.of(comm);
      Optional<List<MemorySegment>> shared = crew.shareMemory(100_000);
      assertThat(shared.isPresent())
          .isEqualTo(IntStream.range(0, crew.size()).allMatch(rank -> crew.node(rank) == 0));
      if (shared.isPresent()) {
        passFlagsAround(crew, shared.get(), reuse);
      }
      crew.close();
      comm.barrier();
    }
  }

  private static void passFlagsAround(Crew crew, List<MemorySegment> pieces, long value) {
    var flag = JAVA_LONG.varHandle();
    MemorySegment mine = pieces.get(crew.rank());
    MemorySegment next = pieces.get((crew.rank() + 1) % crew.size());
    assertThat(mine.get(JAVA_LONG, 0)).isZero();
    mine.set(JAVA_LONG, 99_992, value * 1000 + crew.rank());
    flag.setVolatile(mine, 0L, value);
    crew.await("a flag", () -> (long) flag.getVolatile(next, 0L) == value);
    assertThat(next.get(JAVA_LONG, 99_992))
        .isEqualTo(value * 1000 + (crew.rank() + 1) % crew.size());
  }

  private static byte[] pattern(int seed, int length) {
    Random random = new Random(seed);
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) random.nextInt();
    }
    return bytes;
  }
}
