package dev.weft.comm;

import static dev.weft.comm.Fixtures.assertFails;
import static dev.weft.comm.Fixtures.next;
import static dev.weft.comm.Fixtures.previous;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.datatype.Buf;
import dev.weft.testing.Scenario;
import java.util.Collections;
import java.util.List;

/// Faults that the costly checks catch on every engine.
final class CheckScenarios {
  private CheckScenarios() {}

  @Scenario
  static void typeSignaturesMustMatch(Comm comm) {
    Buf ints = Buf.of(new int[2]);
    assertThatThrownBy(
            () -> comm.sendrecv(ints, next(comm), 0, Buf.of(new float[2]), previous(comm), 0))
        .hasMessageContaining("sent INT with tag 0, which is received as FLOAT");
    comm.sendrecv(ints, next(comm), 0, Buf.of(new byte[8]), previous(comm), 0);
  }

  @Scenario
  static void bothBuffersOfACollectiveMustMatch(Comm comm) {
    Buf floats = Buf.of(new float[comm.size()]);
    Buf ints = Buf.of(new int[comm.size()]);
    List<Buf> blocks = Collections.nCopies(comm.size(), ints.slice(0, 1));
    assertFails(ErrorClass.TYPE, () -> comm.allgather(floats.slice(0, 1), ints));
    assertFails(ErrorClass.TYPE, () -> comm.alltoall(floats, ints));
    assertFails(ErrorClass.TYPE, () -> comm.allgatherv(floats.slice(0, 1), blocks));
  }

  @Scenario
  static void aBufferMustNotChangeInFlight(Comm comm) {
    int[] out = new int[1];
    int[] in = new int[1];
    Request receive = comm.irecv(Buf.of(in), previous(comm), 0);
    Request send = comm.isend(Buf.of(out), next(comm), 0);
    out[0]++;
    in[0]++;
    assertFails(ErrorClass.BUFFER, send::await);
    assertFails(ErrorClass.BUFFER, receive::await);
  }

  @Scenario(minRanks = 2, maxRanks = 2)
  static void everyCollectiveIsComparedBeforeItStarts(Comm comm) {
    assertThatThrownBy(comm.rank() == 0 ? comm::barrier : () -> comm.bcast(1, 1))
        .hasMessageContainingAll("barrier()", "bcast(root 1)");
    Buf mine = comm.rank() == 0 ? Buf.of(new int[1]) : Buf.of(new float[1]);
    assertThatThrownBy(() -> comm.allreduce(mine, Op.SUM))
        .hasMessageContainingAll("of INT", "of FLOAT");
  }
}
