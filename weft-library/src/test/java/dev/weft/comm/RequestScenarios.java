package dev.weft.comm;

import static dev.weft.comm.Comm.ANY_SOURCE;
import static dev.weft.comm.Comm.ANY_TAG;
import static dev.weft.comm.Fixtures.assertFails;
import static dev.weft.comm.Fixtures.next;
import static dev.weft.comm.Fixtures.previous;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.comm.engine.Counter;
import dev.weft.comm.engine.Crew;
import dev.weft.datatype.Buf;
import dev.weft.testing.Scenario;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/// Waiting for, testing, cancelling and restarting requests.
final class RequestScenarios {
  private RequestScenarios() {}

  @Scenario(maxRanks = 2)
  static void awaitSomeLosesNoRequestToAnotherThatFails(Comm comm) {
    List<Request> receives =
        IntStream.range(0, 3)
            .mapToObj(tag -> comm.irecv(Buf.of(new int[1]), comm.rank(), tag))
            .toList();
    for (int tag = 0; tag < 3; tag++) {
      comm.bsend(Buf.of(new int[tag == 1 ? 2 : 1]), comm.rank(), tag);
    }
    List<Integer> completed = new ArrayList<>();
    List<ErrorClass> failures = new ArrayList<>();
    while (receives.stream().anyMatch(Request::isActive)) {
      try {
        completed.addAll(Request.awaitSome(receives));
      } catch (CommException e) {
        failures.add(e.errorClass());
      }
    }
    assertThat(completed).containsExactlyInAnyOrder(0, 2);
    assertThat(failures).containsExactly(ErrorClass.TRUNCATE);
  }

  @Scenario
  static void anyAndSomeCompleteOnlyWhatHasArrived(Comm comm) {
    int[] got = new int[3];
    List<Request> receives =
        IntStream.range(0, 3)
            .mapToObj(tag -> comm.irecv(Buf.of(got, tag, 1), previous(comm), tag))
            .toList();
    assertThat(Request.testAny(receives)).isEmpty();
    assertThat(Request.testSome(receives)).isEmpty();
    sendAfterBarrier(comm, 2);
    assertThat(Request.awaitAny(receives)).hasValue(2);
    assertThat(receives.get(2).await().tag()).isEqualTo(2);
    assertThat(Request.testAll(receives)).isEmpty();
    sendAfterBarrier(comm, 0);
    assertThat(Request.awaitSome(receives)).containsExactly(0);
    sendAfterBarrier(comm, 1);
    while (Request.testAll(receives).isEmpty()) {
      assertThat(receives.get(1).isActive()).isTrue();
    }
    assertThat(got).containsExactly(100, 101, 102);
    assertThat(Request.awaitAny(receives)).isEmpty();
    assertThat(Request.awaitSome(receives)).isEmpty();
  }

  @Scenario
  static void aLongMessageStaysInsideThePostedBuffer(Comm comm) {
    int length = 100_000;
    MemorySegment room = Arena.ofAuto().allocate(length);
    Request receive = comm.irecv(Buf.of(room.asSlice(0, length / 2)), previous(comm), 0);
    comm.barrier();
    comm.send(Buf.of(Arena.ofAuto().allocate(length).fill((byte) 9)), next(comm), 0);
    assertFails(ErrorClass.TRUNCATE, receive::await);
    assertThat(room.asSlice(length / 2).toArray(JAVA_BYTE)).containsOnly(0);
  }

  /// Receives get messages as MPI's rule says, in whatever order they are awaited.
  @Scenario
  static void theOldestPostedReceiveGetsTheOldestMessage(Comm comm) {
    var random = new Random(3);
    for (int round = 0; round < 10; round++) {
      List<Integer> tags = random.ints(12, 0, 3).boxed().toList();
      var unclaimed = new ArrayList<>(IntStream.range(0, tags.size()).boxed().toList());
      int[] expected = new int[tags.size()];
      int[] got = new int[tags.size()];
      List<Request> receives = new ArrayList<>();
      for (int i = 0; i < got.length; i++) {
        int tag =
            random.nextBoolean()
                ? ANY_TAG
                : tags.get(unclaimed.get(random.nextInt(unclaimed.size())));
        expected[i] =
            unclaimed.stream()
                .filter(m -> tag == ANY_TAG || tags.get(m) == tag)
                .findFirst()
                .orElseThrow();
        unclaimed.removeAll(List.of(expected[i]));
        receives.add(
            comm.irecv(Buf.of(got, i, 1), random.nextBoolean() ? ANY_SOURCE : previous(comm), tag));
      }
      comm.barrier();
      for (int m = 0; m < tags.size(); m++) {
        comm.bsend(Buf.of(new int[] {m}), next(comm), tags.get(m));
      }
      assertThat(comm.iprobe(previous(comm), round % 3)).isEmpty();
      Collections.shuffle(receives, random);
      Request.awaitAll(receives);
      assertThat(got).isEqualTo(expected);
    }
  }

  /// The sender cannot join the calls until the receiver, which is inside them, has its message.
  @Scenario
  static void aPostedReceiveGoesOnDuringOtherCalls(Comm comm) {
    for (Runnable call : List.<Runnable>of(comm::barrier, () -> comm.dup().close())) {
      int[] got = {-1};
      Request receive = comm.irecv(Buf.of(got), previous(comm), 0);
      comm.barrier();
      LockSupport.parkNanos(comm.rank() == 0 ? 20_000_000 : 0);
      comm.ssend(Buf.of(new int[] {comm.rank()}), next(comm), 0);
      call.run();
      receive.await();
      assertThat(got).containsExactly(previous(comm));
    }
  }

  /// Rank 0 makes no call at all until the last rank's send is complete.
  @Scenario
  static void aPostedReceiveIsMatchedWhileItsRankComputes(Comm comm) {
    Crew crew = Crew.of(comm);
    Counter sent = crew.counter();
    if (comm.rank() == 0) {
      Request receive = comm.irecv(Buf.of(new int[1]), ANY_SOURCE, 0);
      comm.barrier();
      while (comm.size() > 1 && sent.getAndAdd(0) == 0) {
        LockSupport.parkNanos(100_000);
      }
      receive.cancel();
      assertThat(receive.await().cancelled()).isEqualTo(comm.size() == 1);
    } else {
      comm.barrier();
      if (next(comm) == 0) {
        comm.ssend(Buf.of(new int[1]), 0, 0);
        sent.getAndAdd(1);
      }
    }
    crew.close();
  }

  @Scenario(maxRanks = 3)
  static void virtualThreadsExchangeLongMessages(Comm comm)
      throws InterruptedException, ExecutionException {
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<?>> exchanges = new ArrayList<>();
      for (int tag : IntStream.range(0, 50).toArray()) {
        exchanges.add(
            threads.submit(() -> {
              for (int length : new int[] {30_000, 1, 1, 30_000, 1, 30_000}) {
                int[] got = new int[length];
                int[] mine = new int[length];
                mine[length - 1] = tag;
                Request receive = comm.irecv(Buf.of(got), ANY_SOURCE, tag);
                comm.ssend(Buf.of(mine), next(comm), tag);
                receive.await();
                assertThat(got[length - 1]).isEqualTo(tag);
              }
            }));
      }
      for (Future<?> exchange : exchanges) {
        exchange.get();
      }
    }
  }

  @Scenario
  static void aCancelledReceiveTakesNoMessage(Comm comm) {
    int[] got = {-1};
    Request early = comm.irecv(Buf.of(got), previous(comm), 0);
    early.cancel();
    assertThat(early.await().cancelled()).isTrue();
    assertThat(got).containsExactly(-1);
    Request late = comm.irecv(Buf.of(got), previous(comm), 0);
    comm.barrier();
    comm.ssend(Buf.of(new int[] {7}), next(comm), 0);
    comm.barrier();
    late.cancel();
    assertThat(late.await().cancelled()).isFalse();
    assertThat(got).containsExactly(7);
  }

  @Scenario
  static void persistentRequestsSendWhatTheBufferHoldsAtEachStart(Comm comm) {
    int[] out = new int[1];
    int[] in = new int[1];
    PersistentRequest receive = comm.recvInit(Buf.of(in), previous(comm), 0);
    for (PersistentRequest send :
        List.of(
            comm.sendInit(Buf.of(out), next(comm), 0),
            comm.ssendInit(Buf.of(out), next(comm), 0),
            comm.bsendInit(Buf.of(out), next(comm), 0),
            comm.rsendInit(Buf.of(out), next(comm), 0))) {
      for (int round = 0; round < 2; round++) {
        out[0]++;
        PersistentRequest.startAll(List.of(receive, send));
        assertFails(ErrorClass.REQUEST, receive::start);
        Request.awaitAll(receive, send);
        assertThat(in).isEqualTo(out);
      }
    }
  }

  @Scenario
  static void aFreedSendStillArrives(Comm comm) {
    int[] in = new int[50_000];
    comm.isend(Buf.of(MessageScenarios.filled(in.length, 3)), next(comm), 0).free();
    Request receive = comm.irecv(Buf.of(in), previous(comm), 0);
    assertFails(ErrorClass.REQUEST, receive::free);
    receive.await();
    assertThat(in).isEqualTo(MessageScenarios.filled(in.length, 3));
  }

  @Scenario(minRanks = 2, maxRanks = 4)
  static void aRequestKeepsItsMemoryFromTheCollector(Comm comm) {
    int bytes = 8 << 20;
    Request send =
        comm.isend(
            Buf.of(Arena.ofAuto().allocate(bytes).fill((byte) 42)),
            comm.rank() == 0 ? 1 : Comm.PROC_NULL,
            0);
    for (int i = 0; comm.rank() == 0 && i < 3; i++) {
      System.gc();
      Arena.ofAuto().allocate(bytes).fill((byte) 1);
    }
    comm.barrier();
    if (comm.rank() == 1) {
      MemorySegment room = Arena.ofAuto().allocate(bytes);
      comm.recv(Buf.of(room), 0, 0);
      assertThat(room.mismatch(Arena.ofAuto().allocate(bytes).fill((byte) 42))).isEqualTo(-1);
    }
    send.await();
  }

  @Scenario
  static void anInterruptNeitherBreaksAWaitNorIsLost(Comm comm) {
    Thread.currentThread().interrupt();
    assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(comm.size());
    assertThat(Thread.interrupted()).isTrue();
  }

  private static void sendAfterBarrier(Comm comm, int tag) {
    comm.barrier();
    comm.send(Buf.of(new int[] {100 + tag}), next(comm), tag);
  }
}
