package dev.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.Selection;
import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Mpi;
import dev.weft.testing.Outside.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Runs the examples as a user does. Nothing may appear on standard error.
class ExamplesTest {
  private static final Duration LIMIT = Duration.ofSeconds(100);

  @TempDir static Path reference;
  @TempDir Path folder;

  @BeforeAll
  @Timeout(400)
  static void runHeatOnThreeThreads() {
    run(reference, Outside.weft(), "run", "-n", 3, example("Heat"));
  }

  @Test
  void heatWritesAValidFileThatNetcdfReads() {
    run(reference, Outside.pnetcdf("ncvalidator"), "heat.nc");
    assertThat(run(reference, Outside.netcdf("ncdump"), "-v", "time", "heat.nc"))
        .contains("(20 currently)", "temperature:units = \"K\"", "time = 1, 2, 3,");
  }

  /// One rank has no halo to exchange, and six have neighbours along both axes.
  @Test
  void heatIsTheSameOnAnyGridAndReplacesItsOutput() {
    for (int ranks : new int[] {1, 6}) {
      onThreads(ranks, "Heat");
      assertThat(folder.resolve("heat.nc")).hasSameBinaryContentAs(reference.resolve("heat.nc"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void heatIsTheSameOnProcesses(Mpi mpi) {
    assertThat(run(folder, mpi.launch(3), Outside.weft(), "run", example("Heat")))
        .isEqualTo("Wrote 20 frames to heat.nc (ranks: 3)\n");
    assertThat(folder.resolve("heat.nc")).hasSameBinaryContentAs(reference.resolve("heat.nc"));
  }

  @Test
  void aRestartOnOtherRanksEndsAsAnUnbrokenRunDoes() throws IOException {
    Path checkpoint = folder.resolve("checkpoint.nc");
    onThreads(1, "Checkpoint", "700");
    Path unbroken = Files.move(checkpoint, folder.resolve("unbroken.nc"));
    assertThat(onThreads(4, "Checkpoint", "300")).isEqualTo("Ran from step 0 to 300\n");
    assertThat(onThreads(3, "Checkpoint", "700")).isEqualTo("Ran from step 300 to 700\n");
    assertThat(checkpoint).hasSameBinaryContentAs(unbroken);
  }

  @Test
  void eachPointOfTheMeshHasItsOwnValues() throws IOException {
    onThreads(5, "Mesh");
    try (NcFile file = NcFile.open(folder.resolve("mesh.nc"))) {
      double[] lat = file.variable("lat").readDoubles();
      double[] lon = file.variable("lon").readDoubles();
      double[] atNoon = file.variable("sunshine").readDoubles(Selection.all().inRecord(12));
      assertThat(lat).isSorted().hasSameSizeAs(atNoon);
      for (int i = 0; i < lat.length; i++) {
        double sun = Math.cos(Math.toRadians(lat[i])) * Math.cos(Math.toRadians(lon[i]));
        assertThat(atNoon[i]).isCloseTo(1361 * Math.max(0, sun), within(0.001));
      }
    }
  }

  @Test
  void summaryUnpacksAndSkipsWhatIsMissing() throws IOException {
    Files.writeString(
        folder.resolve("in.cdl"),
        """
        netcdf in {
        dimensions: x = 3;
        variables: char name(x); int unset(x);
          short depth(x); depth:scale_factor = 0.5; depth:units = "m";
        data: depth = 8, _, 3;
        }
        """);
    run(folder, Outside.netcdf("ncgen"), "-b", "in.cdl");
    assertThat(onThreads(1, "Summary", "in.nc"))
        .isEqualTo(
            """
            char name(x) [3]
            int unset(x) [3]: no values
            short depth(x) [3]: 1.5 to 4.0 m
            """);
  }

  @Test
  void theReadmesProgramRuns() throws IOException {
    String readme = Files.readString(Outside.root().resolve("README.md"));
    int start = readme.indexOf("import module dev.weft;\n");
    Files.writeString(
        folder.resolve("Rows.java"), readme.substring(start, readme.indexOf("```", start)));
    run(folder, Outside.weft(), "run", "-n", 4, "Rows.java");
    try (NcFile file = NcFile.open(folder.resolve("rows.nc"))) {
      assertThat(file.variable("temperature").readFloats(Selection.at(9, 1023, 1023)))
          .containsExactly(276);
    }
  }

  private String onThreads(int ranks, String name, String... args) {
    return run(folder, Outside.weft(), "run", "-n", ranks, example(name), List.of(args));
  }

  private static Path example(String name) {
    return Outside.root().resolve("examples", name + ".java");
  }

  private static String run(Path directory, Object... command) {
    Result result = Outside.run(LIMIT, Outside.process(command).directory(directory.toFile()));
    assertThat(result.succeeded().stderr()).isEmpty();
    return result.text();
  }
}
