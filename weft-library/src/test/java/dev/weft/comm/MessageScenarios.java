package dev.weft.comm;

import static dev.weft.comm.Fixtures.assertFails;
import static dev.weft.comm.Fixtures.last;
import static dev.weft.comm.Fixtures.next;
import static dev.weft.comm.Fixtures.previous;
import static dev.weft.datatype.Datatype.INT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.testing.Scenario;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/// Point-to-point messages.
final class MessageScenarios {
  private MessageScenarios() {}

  @Scenario(maxRanks = 3)
  static void sendrecvMayUseOneStridedBufferForBoth(Comm comm) {
    int[] values = new int[40_000];
    Buf evens = Buf.of(values, 0, 20_000, INT.resized(0, 8));
    for (int round = 0; round < 5; round++) {
      Arrays.fill(values, comm.rank());
      comm.sendrecv(evens, next(comm), 0, evens, previous(comm), 0);
      assertThat(IntStream.range(0, 20_000).map(i -> values[2 * i]).distinct())
          .containsExactly(previous(comm));
    }
  }

  /// Short messages have a quicker way than long or synchronous ones, until it is full.
  @Scenario(maxRanks = 8)
  static void burstsFromSeveralRanksKeepTheirOrderAmongLongerMessages(Comm comm) {
    int messages = 5000;
    int[] data = new int[5000];
    if (comm.rank() == 0) {
      int[] next = new int[comm.size()];
      for (int left = messages * (comm.size() - 1); left > 0; left--) {
        Status status = comm.recv(Buf.of(data), Comm.ANY_SOURCE, Comm.ANY_TAG);
        assertThat(status.bytes()).isEqualTo((long) Integer.BYTES * status.tag());
        assertThat(data[status.tag() - 1]).isEqualTo(next[status.source()]++);
      }
      return;
    }
    var random = new Random(comm.rank());
    for (int number = 0; number < messages; number++) {
      int length = 1 + random.nextInt(random.nextInt(20) == 0 ? data.length : 40);
      data[length - 1] = number;
      if (random.nextInt(100) == 0) {
        comm.ssend(Buf.of(data, 0, length), 0, length);
      } else {
        comm.send(Buf.of(data, 0, length), 0, length);
      }
    }
  }

  /// The receiver waits for the last, so the others pile up beyond what its quick way holds.
  @Scenario(maxRanks = 3)
  static void aBacklogOfShortMessagesKeepsItsOrder(Comm comm) {
    int messages = 3000;
    int[] data = new int[256];
    for (int number = 0; number <= messages; number++) {
      data[0] = number;
      comm.bsend(Buf.of(data), next(comm), number / messages);
      comm.iprobe(previous(comm), 2);
    }
    comm.recv(Buf.of(data), previous(comm), 1);
    for (int number = 0; number < messages; number++) {
      comm.recv(Buf.of(data), previous(comm), Comm.ANY_TAG);
      assertThat(data[0]).isEqualTo(number);
    }
  }

  /// The lengths straddle each point where an engine changes its method. Threads copy these
  /// straight across, in chunks that cut runs in two.
  @Scenario(maxRanks = 3)
  static void runsOfOneLengthMayHaveDifferentStrides(Comm comm) {
    for (int run : new int[] {1, 3, 16, 25, 700}) {
      int count = 40_000 / run;
      int[] sent = IntStream.rangeClosed(1, count * 2 * run + 1).toArray();
      int[] received = new int[count * (run + 5) + 2];
      int[] expected = new int[received.length];
      for (int i = 0; i < count; i++) {
        System.arraycopy(sent, 1 + i * 2 * run, expected, 2 + i * (run + 5), run);
      }
      Buf out = Buf.of(sent, 1, 1, Datatype.vector(count, run, 2L * run, INT));
      Buf in = Buf.of(received, 2, 1, Datatype.vector(count, run, run + 5L, INT));
      comm.sendrecv(out, next(comm), 0, in, previous(comm), 0);
      assertThat(Arrays.mismatch(received, expected)).as("runs of %d", run).isEqualTo(-1);
    }
  }

  @Scenario(maxRanks = 8)
  static void anyMemoryAndLayoutReachesAnyOther(Comm comm) {
    Random random = new Random(1);
    for (int length : new int[] {0, 2, 256, 258, 4000, 16_384, 16_386, 70_000}) {
      for (int trial = 0; trial < (length > 1000 ? 4 : 24); trial++) {
        try (Arena arena = Arena.ofConfined()) {
          Sample out = Sample.room(random.nextInt(12), length, arena).fill(comm.rank());
          Sample in = Sample.room(random.nextInt(12), length, arena);
          Status status = comm.sendrecv(out.buf(), next(comm), 3, in.buf(), previous(comm), 3);
          assertThat(status).isEqualTo(new Status(previous(comm), 3, 4L * length, false));
          in.assertHolds(previous(comm));
          out.assertHolds(comm.rank());
        }
      }
    }
  }

  @Scenario
  static void everyModeDeliversAndNoneOvertakes(Comm comm) {
    int[] lengths = {1, 30_000, 1, 300, 1, 30_000, 2, 1};
    List<Buf> out = IntStream.range(0, 8).mapToObj(i -> Buf.of(filled(lengths[i], i))).toList();
    int[][] in = new int[8][30_000];
    List<Request> requests = new ArrayList<>();
    for (int[] room : in) {
      requests.add(comm.irecv(Buf.of(room), previous(comm), Comm.ANY_TAG));
    }
    comm.barrier();
    comm.send(out.get(0), next(comm), 0);
    comm.bsend(out.get(1), next(comm), 1);
    comm.ssend(out.get(2), next(comm), 2);
    comm.rsend(out.get(3), next(comm), 3);
    requests.add(comm.isend(out.get(4), next(comm), 4));
    requests.add(comm.ibsend(out.get(5), next(comm), 5));
    requests.add(comm.issend(out.get(6), next(comm), 6));
    requests.add(comm.irsend(out.get(7), next(comm), 7));
    List<Status> statuses = Request.awaitAll(requests);
    for (int i = 0; i < in.length; i++) {
      assertThat(statuses.get(i).tag()).isEqualTo(i);
      assertThat(statuses.get(i).count(INT)).isEqualTo(lengths[i]);
      assertThat(in[i][lengths[i] - 1]).isEqualTo(i);
    }
  }

  @Scenario
  static void aSynchronousSendWaitsForItsReceive(Comm comm) {
    Request send = comm.issend(Buf.of(new int[] {1}), next(comm), 0);
    comm.probe(previous(comm), 0);
    comm.barrier();
    assertThat(send.test()).isEmpty();
    comm.barrier();
    comm.recv(Buf.of(new int[1]), previous(comm), 0);
    send.await();
  }

  @Scenario(minRanks = 2, maxRanks = 8)
  static void aBufferedSendArrivesWhileItsSenderIsBusy(Comm comm, Path folder) throws Exception {
    int[] data = filled(300_000, comm.rank());
    if (comm.rank() == 0) {
      comm.bsend(Buf.of(data), last(comm), 0);
      Arrays.fill(data, -1);
      Fixtures.stayOutsideUntil(folder.resolve("received"));
    } else if (comm.rank() == last(comm)) {
      comm.recv(Buf.of(data), 0, 0);
      assertThat(data).isEqualTo(filled(data.length, 0));
      Files.createFile(folder.resolve("received"));
    }
  }

  @Scenario
  static void wildcardsKeepEachSendersOrder(Comm comm) {
    for (int i = 0; i < 20; i++) {
      comm.bsend(Buf.of(new int[] {comm.rank()}), 0, comm.maxTag() - i);
    }
    int[] seen = new int[comm.size()];
    int[] value = new int[1];
    for (int left = 20 * comm.size(); comm.rank() == 0 && left > 0; left--) {
      Status status = comm.recv(Buf.of(value), Comm.ANY_SOURCE, Comm.ANY_TAG);
      assertThat(value).containsExactly(status.source());
      assertThat(status.tag()).isEqualTo(comm.maxTag() - seen[status.source()]++);
    }
  }

  @Scenario
  static void tagsAndCommunicatorsKeepMessagesApart(Comm comm) {
    try (Comm other = comm.dup()) {
      other.bsend(Buf.of(new int[] {10}), next(comm), 1);
      comm.bsend(Buf.of(new int[] {1}), next(comm), 1);
      comm.bsend(Buf.of(new int[] {2}), next(comm), 2);
      comm.barrier();
      int[] got = new int[3];
      comm.recv(Buf.of(got, 0, 1), previous(comm), 2);
      comm.recv(Buf.of(got, 1, 1), previous(comm), 1);
      other.recv(Buf.of(got, 2, 1), previous(comm), Comm.ANY_TAG);
      assertThat(got).containsExactly(2, 1, 10);
    }
  }

  @Scenario
  static void theNullRankDoesNothing(Comm comm) {
    int[] data = {5};
    comm.ssend(Buf.of(data), Comm.PROC_NULL, 0);
    Status nothing = new Status(Comm.PROC_NULL, Comm.ANY_TAG, 0, false);
    assertThat(comm.recv(Buf.of(data), Comm.PROC_NULL, 0)).isEqualTo(nothing);
    assertThat(comm.probe(Comm.PROC_NULL, 0)).isEqualTo(nothing);
    assertThat(comm.mprobe(Comm.PROC_NULL, 0).recv(Buf.of(data))).isEqualTo(nothing);
    assertThat(data).containsExactly(5);
  }

  @Scenario
  static void aShortMessageLeavesTheRestAndCountsItsElements(Comm comm) {
    int[] room = filled(8, -1);
    Datatype pair = Datatype.vector(2, 1, 2, INT);
    Status status =
        comm.sendrecv(
            Buf.of(new int[] {1, 2, 3}),
            next(comm),
            0,
            Buf.of(room, 0, 2, pair),
            previous(comm),
            0);
    assertThat(room).containsExactly(1, -1, 2, 3, -1, -1, -1, -1);
    assertThat(status.count(pair)).isEqualTo(Status.UNDEFINED);
    assertThat(status.elements(pair)).isEqualTo(3);
  }

  @Scenario
  static void sendrecvMayReceiveOverWhatItSends(Comm comm) {
    int length = 50_000;
    MemorySegment both = Arena.ofAuto().allocateFrom(JAVA_INT, filled(length + 1, comm.rank()));
    comm.sendrecv(
        Buf.of(both, length, INT),
        next(comm),
        0,
        Buf.of(both.asSlice(4), length, INT),
        previous(comm),
        0);
    assertThat(both.asSlice(4).toArray(JAVA_INT)).isEqualTo(filled(length, previous(comm)));
  }

  @Scenario
  static void aLongMessageIsAnErrorAndTheNextStillArrives(Comm comm) {
    for (int length : new int[] {3, 100_000}) {
      MemorySegment room = Arena.ofAuto().allocate(JAVA_INT, length);
      Request send = comm.isend(Buf.of(filled(length, 9)), next(comm), 0);
      assertFails(
          ErrorClass.TRUNCATE, () -> comm.recv(Buf.of(room, length - 1, INT), previous(comm), 0));
      assertThat(room.getAtIndex(JAVA_INT, length - 1)).isZero();
      send.await();
    }
    int[] token = {comm.rank()};
    comm.sendrecvReplace(Buf.of(token), next(comm), 0, previous(comm), 0);
    assertThat(token).containsExactly(previous(comm));
  }

  @Scenario
  static void probesDescribeAndMatchedProbesSetAside(Comm comm) {
    assertThat(comm.iprobe(Comm.ANY_SOURCE, 99)).isEmpty();
    assertThat(comm.improbe(previous(comm), 99)).isEmpty();
    comm.bsend(Buf.of(filled(50_000, 1)), next(comm), 4);
    comm.bsend(Buf.of(filled(2, 2)), next(comm), 4);
    assertThat(comm.probe(previous(comm), Comm.ANY_TAG))
        .isEqualTo(new Status(previous(comm), 4, 200_000, false));
    Message first = comm.mprobe(Comm.ANY_SOURCE, 4);
    int[] second = new int[2];
    comm.recv(Buf.of(second), previous(comm), 4);
    assertThat(second).containsExactly(2, 2);
    int[] room = new int[(int) first.status().count(INT)];
    first.irecv(Buf.of(room)).await();
    assertThat(room).isEqualTo(filled(50_000, 1));
    assertFails(ErrorClass.REQUEST, () -> first.recv(Buf.of(room)));
  }

  @Scenario
  static void badArgumentsNameTheirClass(Comm comm) {
    Buf one = Buf.of(new int[1]);
    assertFails(ErrorClass.RANK, () -> comm.send(one, comm.size(), 0));
    assertFails(ErrorClass.RANK, () -> comm.send(one, Comm.ANY_SOURCE, 0));
    assertFails(ErrorClass.RANK, () -> comm.recv(one, -3, 0));
    assertFails(ErrorClass.TAG, () -> comm.send(one, 0, Comm.ANY_TAG));
    assertFails(ErrorClass.TAG, () -> comm.irecv(one, 0, -2));
    assertFails(
        ErrorClass.BUFFER, () -> comm.recv(Buf.of(Arena.ofAuto().allocate(4).asReadOnly()), 0, 0));
    Buf freed;
    try (Arena arena = Arena.ofConfined()) {
      freed = Buf.of(arena.allocate(1 << 17));
    }
    assertThatThrownBy(() -> comm.send(freed, next(comm), 0))
        .isInstanceOf(IllegalStateException.class);
    Comm closed = comm.dup();
    closed.close();
    assertFails(ErrorClass.COMM, () -> closed.send(one, 0, 0));
    assertFails(ErrorClass.COMM, closed::barrier);
  }

  @Scenario(maxRanks = 8)
  static void severalThreadsOfARankSendAndReceive(Comm comm) throws Exception {
    List<Callable<Integer>> tasks = new ArrayList<>();
    for (int thread = 0; thread < 3; thread++) {
      int tag = thread;
      tasks.add(() -> {
        int[] token = {tag};
        for (int i = 0; i < 20; i++) {
          comm.sendrecvReplace(Buf.of(token), next(comm), tag, previous(comm), tag);
          token[0] += 10;
        }
        return token[0];
      });
    }
    try (var pool = Executors.newFixedThreadPool(tasks.size())) {
      assertThat(pool.invokeAll(tasks))
          .extracting(Future::resultNow)
          .containsExactly(200, 201, 202);
    }
  }

  static int[] filled(int length, int value) {
    int[] values = new int[length];
    Arrays.fill(values, value);
    return values;
  }
}
