package dev.weft.io.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.datatype.layout.Layout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SolidityTest {
  @Test
  void columnsOfNeighbouringRanksInterlock() {
    assertThat(proven(List.of(comb(100, 16, 8, 40), comb(116, 24, 8, 40)))).isTrue();
  }

  @Test
  void anOverlapAsLargeAsTheHoleProvesNothing() {
    var parts = List.of(comb(0, 2, 8, 4), comb(1, 1, 8, 4), comb(3, 1, 8, 4));
    assertThat(Span.of(parts).bytes()).isEqualTo(Span.of(parts).length());
    assertThat(proven(parts)).isFalse();
  }

  @Test
  void whatIsProvenHasNoHole() {
    var random = new Random(1);
    int proofsOfCombs = 0;
    for (int round = 0; round < 200_000; round++) {
      List<Footprint> parts = new ArrayList<>();
      var covered = new BitSet();
      for (int left = 2 + random.nextInt(2); left > 0; left--) {
        int period = 3 + random.nextInt(2);
        Footprint whole =
            comb(random.nextInt(5), 1 + random.nextInt(period), 1 + random.nextInt(3), period);
        long from = random.nextInt(4) == 0 ? random.nextLong(whole.bytes()) : 0;
        parts.add(whole.slice(from, whole.to()));
        for (long position = from; position < whole.to(); position++) {
          covered.set((int) (whole.base() + whole.layout().offsetAt(position)));
        }
      }
      if (proven(parts)) {
        assertThat((long) covered.cardinality()).isEqualTo(Span.of(parts).length());
        proofsOfCombs += parts.stream().anyMatch(Footprint::contiguous) ? 0 : 1;
      }
    }
    assertThat(proofsOfCombs).isGreaterThan(100);
  }

  private static boolean proven(List<Footprint> parts) {
    Span span = Span.of(parts);
    return Solidity.proven(parts, span.bytes(), span.low(), span.high());
  }

  private static Footprint comb(long start, long tooth, long teeth, long period) {
    Layout layout = Layout.run(start / 2, tooth).repeat(teeth, period);
    return new Footprint(layout, start - start / 2, 0, layout.size(), 1);
  }
}
