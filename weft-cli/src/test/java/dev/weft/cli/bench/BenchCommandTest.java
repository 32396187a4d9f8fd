package dev.weft.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.cli.Tools;
import dev.weft.comm.Comm;
import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Mpi;
import dev.weft.testing.Outside.Result;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchCommandTest {
  private static final Duration LIMIT = Duration.ofSeconds(100);
  private static final List<String> RAW_FILES = List.of("darray", "ordered", "floor");

  @TempDir Path folder;

  @Test
  void eachFileEqualsThePeers() {
    String sizes = " a=3 b=7 c=5 repeats=1 dir=" + folder;
    List<String> peer = peer("ranks=3" + sizes);
    assertThat(peer).hasSize(11);
    assertSameWork(peer, bench("-n 3" + sizes).succeeded());

    // Only the ordered file depends on the ranks, of which some now have nothing to move.
    bench("-n 9" + sizes).succeeded();
    Benchmark.names().stream()
        .filter(name -> !name.equals("ordered") && !name.equals("e3sm"))
        .forEach(this::assertSameFile);
  }

  @Test
  void theE3smFileEqualsThePeersWhetherOrNotTheRunsAreSorted() {
    Path map = Outside.corpus("e3sm").resolve("map_f_case_16p.nc");
    String sizes = " a=2 repeats=1 dir=" + folder;
    List<String> peer = peer("e3sm map=" + map + sizes);
    assertSameWork(peer, bench("-n 2 e3sm " + map + sizes).succeeded());
    assertSameWork(peer, bench("-n 5 b=1 e3sm " + map + sizes).succeeded());
  }

  @Test
  void refusesTheMapOfAnotherCase() {
    Path map = Outside.corpus("e3sm").resolve("map_g_case_16p.nc");
    assertThat(bench("e3sm " + map).stderr())
        .isEqualTo("weft bench: %s: not a decomposition map of E3SM's F case\n", map);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          slap            | did you mean 'slab'?
          slab repeat=3   | did you mean 'repeats'?
          slab a=0        | a=0 is not a number from 1
          slab repeats=x  | repeats=x is not a number from 1
          e3sm            | needs a decomposition map
          slab a=99999999 | do not fit a Java array
          """)
  void aMistakeIsOneLine(String words, String message) {
    Result result = bench(words);
    assertThat(result.status()).isNotZero();
    assertThat(result.stderr()).contains(message).hasLineCount(1);
  }

  @Test
  void aReadThatMissesAValueFails() {
    int[] data = {1, 2, 3};
    Workload lossy =
        new Workload() {
          @Override
          public long bytes() {
            return 12;
          }

          @Override
          public List<MemorySegment> memory() {
            return List.of(MemorySegment.ofArray(data));
          }

          @Override
          public void run(Path path, Direction direction) {
            data[0] = 1;
            data[1] = 2;
          }
        };
    assertThatThrownBy(() -> Timing.of(Comm.self(), lossy, Direction.READ, folder, 1))
        .hasMessageContaining("after a read, rank 0 has a wrong value at byte");
  }

  @Test
  void theComparisonCoversEveryEngine() throws IOException {
    Path page = folder.resolve("page.md");
    Files.writeString(page, "before\n<!-- compare -->\nold\n<!-- /compare -->\nafter\n");
    Path chart = folder.resolve("chart.svg");
    Outside.weft();
    String words =
        "cyclic a=2 b=3 c=5 repeats=1 rounds=1 warm=1 page=%s chart=%s".formatted(page, chart);
    String report = script("benchmarks/compare", words);
    assertThat(report).contains("2 threads", "2 Open MPI processes", "2 MPICH processes");
    assertThat(report.lines().filter(line -> line.startsWith("| cyclic |"))).hasSize(6);
    assertThat(page).hasContent("before\n<!-- compare -->\n" + report + "<!-- /compare -->\nafter");
    assertThat(Files.readString(chart)).startsWith("<svg").contains(">cyclic<");
  }

  private void assertSameWork(List<String> peer, Result weft) {
    assertThat(weft.text())
        .matches("(\\w+\tbytes=\\d+(\t(first_)?(write|read)=\\d+\\.\\d{6}){4}\n)+");
    assertThat(weft.text().lines().map(BenchCommandTest::nameAndBytes))
        .containsExactlyElementsOf(peer.stream().map(BenchCommandTest::nameAndBytes).toList());
    peer.forEach(line -> assertSameFile(line.substring(0, line.indexOf('\t'))));
  }

  private static String nameAndBytes(String line) {
    return line.substring(0, line.indexOf("\twrite="));
  }

  private void assertSameFile(String workload) {
    Path ours = folder.resolve("weft-" + workload);
    Path theirs = folder.resolve("peer-" + workload);
    if (RAW_FILES.contains(workload)) {
      Outside.run(LIMIT, "cmp", ours, theirs).succeeded();
    } else {
      Outside.run(LIMIT, Outside.pnetcdf("cdfdiff"), ours, theirs).succeeded();
      Outside.run(LIMIT, Outside.pnetcdf("ncvalidator"), ours).succeeded();
    }
  }

  private static List<String> peer(String words) {
    return script("benchmarks/peers/run", "setting=ompi " + words).lines().toList();
  }

  private static String script(String name, String words) {
    List.of(Mpi.values()).forEach(Mpi::home);
    boolean present = Outside.run(LIMIT, "sh", "-c", "gcc -v && python3 -V").status() == 0;
    Outside.require(present, "gcc or python3");
    Path script = Outside.root().resolve(name);
    return Outside.run(LIMIT, script, List.of(words.split(" "))).succeeded().text();
  }

  private static Result bench(String words) {
    return Tools.weft("bench", List.of(words.split(" ")));
  }
}
