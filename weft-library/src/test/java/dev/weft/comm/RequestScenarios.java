package dev.weft.comm;

import static dev.weft.comm.Fixtures.assertFails;
import static dev.weft.comm.Fixtures.next;
import static dev.weft.comm.Fixtures.previous;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.datatype.Buf;
import dev.weft.testing.Scenario;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/// Waiting for, testing, cancelling and restarting requests.
final class RequestScenarios {
  private RequestScenarios() {}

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
