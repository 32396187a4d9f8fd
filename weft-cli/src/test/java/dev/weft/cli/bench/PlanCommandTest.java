package dev.weft.cli.bench;

import static dev.weft.cli.Tools.weft;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanCommandTest {
  @Test
  void dividesBoundsAmongAggregators() {
    assertThat(words(weft("plan", 3, 100, 1099).succeeded().text()))
        .contains("0 0 100 334 1002 1 1", "1 1 434 334 1002 1 1", "2 2 768 334 1002 1 1");
  }

  @Test
  void boundsFollowTheHintsForRealmsThatDoNotRepeat() {
    assertThat(
            words(
                weft("plan", 3, 100, 1099, "--hints", "striping_unit=256;romio_cb_write=disable")
                    .succeeded()
                    .text()))
        .contains("0 0 100 412 1000 1 1", "1 1 512 256 1000 1 1", "2 2 768 332 1000 1 1");
  }

  @Test
  void layoutMessagesDoNotGrowWithTheArray() {
    assertThat(layoutLines(4096)).hasSize(2).isEqualTo(layoutLines(1024));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "slab",
        "block",
        "cyclic",
        "transposed",
        "ghost",
        "records",
        "tiny",
        "irregular",
        "darray",
        "ordered"
      })
  void plansEveryWorkload(String workload) {
    assertThat(weft("plan", "-n", 5, "--per-node", 2, workload).succeeded().text())
        .startsWith("5 ranks, ")
        .contains("I/O calls");
  }

  @Test
  void refusesBadArgumentsInOneLine() {
    assertThat(weft("plan", 3, 100, 99).stderr()).contains("lies before").hasLineCount(1);
    assertThat(weft("plan", "-n", 0, "slab").stderr()).contains("0 ranks").hasLineCount(1);
    assertThat(weft("plan", "--hints", "cb_nodes=x", "slab").stderr()).contains("cb_nodes");
    assertThat(weft("plan", 0, 1, 2).stderr()).contains("0 aggregators");
    assertThat(weft("plan", 3, 0, Long.MAX_VALUE).stderr()).contains("must lie below");
    assertThat(weft("plan", "e3sm").stderr()).contains("no pattern to plan");
    assertThat(weft("plan", "irregular", "b=100000", "c=100000").stderr()).contains("at most");
    assertThat(weft("plan", "--hints", "cb_config_list=a:4", "slab").stderr()).contains("no names");
  }

  private static List<String> layoutLines(int side) {
    var result = weft("plan", "-n", 512, "--grid", "block", "a=" + side, "b=" + side, "c=" + side);
    return words(result.succeeded().text()).stream()
        .filter(line -> line.startsWith("layout"))
        .toList();
  }

  private static List<String> words(String text) {
    return text.lines().map(line -> line.strip().replaceAll(" +", " ")).toList();
  }
}
