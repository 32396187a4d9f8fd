package dev.weft.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import dev.weft.Weft;
import dev.weft.io.tuning.HintText;
import dev.weft.io.tuning.Placement;
import dev.weft.io.tuning.Tuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HintsTest {
  @TempDir Path folder;

  @Test
  void parsesKeysOfRomioAndPnetcdfAndIgnoresOthers() {
    Hints hints = Hints.parse(" cb_buffer_size = 4MiB; romio_cb_write=Enable ;for_another=1;");
    assertThat(hints).isEqualTo(Hints.none().withWindow(4 << 20).with("romio_cb_write", "enable"));
    assertThat(hints).hasToString("cb_buffer_size=4194304;romio_cb_write=enable");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cb_nodes=0",
        "cb_nodes=two",
        "cb_buffer_size=0",
        "cb_buffer_size=99999999999999999999",
        "cb_buffer_size=9007199254740993GiB",
        "romio_ds_write=on",
        "cb_config_list=a:b",
        "striping_unit=-1",
        "romio_cb_ds_threshold=101",
        "nc_burst_buf",
        "nc_burst_buf_dirname=",
        "cb_config_list=a\0b:1",
        "weft_file_system=lokal"
      })
  void badValueNamesItsKey(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Hints.parse(text))
        .withMessageContaining(text.replaceAll("=.*", ""));
  }

  @Test
  void programWinsOverRomioHintsAndLosesToPnetcdfHints() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("hints"),
            "\uFEFFcb_nodes 1\r\n# note\r\n\r\ncb_nodes 9\r\nstriping_unit\t2 # two\r\nromio_ds_read = enable\r\ncb_buffer_size 3");
    var environment = Map.of("ROMIO_HINTS", file.toString(), "PNETCDF_HINTS", "cb_buffer_size=30");
    var program = Hints.none().withStripe(20).withWindow(20).asMap();
    assertThat(HintText.withEnvironment(program, environment::get))
        .containsExactly(
            entry("cb_buffer_size", "30"),
            entry("cb_nodes", "1"),
            entry("romio_ds_read", "enable"),
            entry("striping_unit", "20"));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> HintText.withEnvironment(program, Map.of("PNETCDF_HINTS", "cb_nodes=x")::get))
        .withMessageContainingAll("PNETCDF_HINTS", "cb_nodes");
  }

  @Test
  void hintsInEffectCanBeGivenToProcessesAgain() {
    var processes = new Placement(2, _ -> 0, List.of(), false);
    var first = new Tuning(Hints.parse("weft_file_system=Local").asMap(), processes);
    var second = new Tuning(first.inEffect(), processes);
    assertThat(second.mapsMemory()).isTrue();
    assertThat(second.cheapReads()).isTrue();
  }

  @Test
  void fileReportsTheHintsInEffect() {
    Weft.run(
        3,
        comm -> {
          try (var file =
              RawFiles.readWrite(comm, folder.resolve("f"), Hints.none().withAggregators(50))) {
            assertThat(file.hints().asMap())
                .containsEntry("cb_nodes", "3")
                .containsKeys("cb_buffer_size", "weft_file_system");
          }
        });
  }

  /// Twelve processes, four on each of the hosts a, b and c.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          weft_file_system=lustre                            | 0 4 8         | 4194304
          weft_file_system=nfs;cb_nodes=2                    | 0 4           | 4194304
          weft_file_system=gpfs;cb_config_list=*:2           | 0 4 8 2 6 10  | 4194304
          weft_file_system=gpfs;cb_config_list=b:2,*:0       | 4 6           | 4194304
          weft_file_system=lustre;striping_factor=2          | 0 4           | 4194304
          weft_file_system=lustre;striping_unit=3m           | 0 4 8         | 6291456
          weft_file_system=ext4;nc_num_aggrs_per_node=1      | 0 4 8         | 262144
          """)
  void aggregatorsAndWindowsFollowThePlacement(String hints, String ranks, long window) {
    var tuning =
        new Tuning(
            Hints.parse(hints).asMap(),
            new Placement(12, rank -> rank / 4, List.of("a", "b", "c"), false));
    assertThat(
            IntStream.range(0, tuning.aggregatorCount())
                .mapToObj(realm -> "" + tuning.aggregator(realm)))
        .containsExactly(ranks.split(" "));
    assertThat(tuning.collectiveWindow(0)).isEqualTo(window);
  }
}
