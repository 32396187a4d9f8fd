package dev.weft.io.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// ROMIO's file domains and realms, on the cases that its own formulas give.
class RealmsTest {
  @Test
  void evenDomainsLeaveTheLastOnesEmpty() {
    List<String> domains = blocks(Realms.domains(16, 0, 97, 0, 1));
    assertThat(domains).startsWith("0..6", "7..13").endsWith("84..90", "91..96", "empty", "empty");
  }

  @Test
  void domainsHaveAMinimumSize() {
    assertThat(blocks(Realms.domains(4, 0, 1000, 400, 1)))
        .containsExactly("0..399", "400..799", "800..999", "empty");
  }

  @Test
  void domainsMeetAtTheNearestStripe() {
    assertThat(blocks(Realms.domains(3, 100, 1100, 0, 256)))
        .containsExactly("100..511", "512..767", "768..1099");
    Realms crowded = Realms.domains(4, 0, 100, 0, 64);
    assertThat(blocks(crowded)).containsExactly("empty", "0..63", "empty", "64..99");
    assertThat(IntStream.of(0, 63, 64, 99).map(crowded::owner)).containsExactly(1, 1, 3, 3);
  }

  @Test
  void realmsRepeat() {
    Realms realms = Realms.repeating(3, 100, 334, 1);
    assertThat(blocks(realms)).containsExactly("100..433", "434..767", "768..1101");
    assertThat(realms.period()).isEqualTo(1002);
    assertThat(IntStream.of(1101, 1102, 1436).map(realms::owner)).containsExactly(2, 0, 1);
  }

  @Test
  void alignmentWidensARealm() {
    Realms realms = Realms.repeating(3, 100, 334, 256);
    assertThat(blocks(realms)).containsExactly("0..511", "512..1023", "1024..1535");
    assertThat(realms.period()).isEqualTo(1536);
  }

  private static List<String> blocks(Realms realms) {
    return IntStream.range(0, realms.count())
        .mapToObj(i ->
            realms.start(i) == realms.start(i + 1)
                ? "empty"
                : realms.start(i) + ".." + (realms.start(i + 1) - 1))
        .toList();
  }
}
