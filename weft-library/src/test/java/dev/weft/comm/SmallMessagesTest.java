package dev.weft.comm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Weft;
import dev.weft.datatype.Buf;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// Between threads, small messages have a quicker way than the others, which must not show.
class SmallMessagesTest {
  private static final int MESSAGES = 20_000;

  @Test
  void burstsFromSeveralRanksKeepTheirOrderAmongLongerMessages() {
    Weft.run(
        4,
        comm -> {
          if (comm.rank() == 0) {
            receiveInOrder(comm);
            return;
          }
          var random = new Random(comm.rank());
          int[] out = new int[400];
          for (int number = 0; number < MESSAGES; number++) {
            int length = 1 + random.nextInt(random.nextInt(20) == 0 ? out.length : 3);
            out[length - 1] = number;
            comm.send(Buf.of(out, 0, length), 0, length);
          }
        });
  }

  private static void receiveInOrder(Comm comm) {
    int[] next = new int[comm.size()];
    int[] in = new int[400];
    for (int left = MESSAGES * (comm.size() - 1); left > 0; left--) {
      Status status = comm.recv(Buf.of(in), Comm.ANY_SOURCE, Comm.ANY_TAG);
      assertThat(status.bytes()).isEqualTo((long) Integer.BYTES * status.tag());
      assertThat(in[status.tag() - 1]).isEqualTo(next[status.source()]++);
    }
  }

  @Test
  void aSenderIsHeldBackOnceItsReceiverHasTooMuchUnread() {
    Weft.run(
        2,
        comm -> {
          Buf kibibyte = Buf.of(new byte[1024]);
          int[] sent = {0};
          if (comm.rank() == 1) {
            comm.recv(Buf.of(sent), 0, 1);
            for (int left = sent[0]; left > 0; left--) {
              comm.recv(kibibyte, 0, 0);
            }
            return;
          }
          Request last;
          do {
            last = comm.isend(kibibyte, 1, 0);
          } while (++sent[0] < 100_000 && last.test().isPresent());
          assertThat(sent[0]).isBetween(50_000, 65_536);
          comm.send(Buf.of(sent), 1, 1);
          last.await();
        });
  }
}
