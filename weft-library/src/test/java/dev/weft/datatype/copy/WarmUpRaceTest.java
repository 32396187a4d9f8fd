package dev.weft.datatype.copy;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;

/// Threads share kernels, so one may start or put off a trial at any point in another's copy.
class WarmUpRaceTest {
  private static final int INTS = 512;
  private static final int[] EXPECTED = IntStream.rangeClosed(1, INTS).toArray();

  @RepeatedTest(8)
  void copiesAreWholeWhileAKernelWarmsUp() throws Exception {
    MemorySegment stored =
        Arena.ofAuto().allocateFrom(JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN), EXPECTED);
    var fresh =
        new Copier(
            Specializer.kindOf(stored),
            Specializer.kindOf(MemorySegment.ofArray(EXPECTED)),
            Integer.BYTES);
    Callable<Integer> copies = () -> wrongCopies(fresh, stored);
    try (var threads = Executors.newFixedThreadPool(3)) {
      for (Future<Integer> wrong : threads.invokeAll(Collections.nCopies(3, copies))) {
        assertThat(wrong.get()).isZero();
      }
    }
  }

  private static int wrongCopies(Copier copier, MemorySegment stored) {
    int[] into = new int[INTS];
    int wrong = 0;
    for (int i = 0; i < 20_000; i++) {
      Arrays.fill(into, 0);
      copier.run(stored, 0, MemorySegment.ofArray(into), 0, stored.byteSize());
      wrong += Arrays.equals(into, EXPECTED) ? 0 : 1;
    }
    return wrong;
  }
}
