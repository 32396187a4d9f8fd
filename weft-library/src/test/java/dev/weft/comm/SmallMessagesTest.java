package dev.weft.comm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Weft;
import dev.weft.datatype.Buf;
import org.junit.jupiter.api.Test;

/// Between threads, small messages have a quicker way than the others, which must not show.
class SmallMessagesTest {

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
