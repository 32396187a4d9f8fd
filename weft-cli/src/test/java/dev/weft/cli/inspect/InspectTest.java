package dev.weft.cli.inspect;

import static dev.weft.cli.Tools.LIMIT;
import static dev.weft.cli.Tools.ncgen;
import static dev.weft.cli.Tools.realFiles;
import static dev.weft.cli.Tools.weft;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InspectTest {
  @TempDir Path folder;

  private Path sample() throws IOException {
    return ncgen(
        folder.resolve("a.nc"),
        "classic",
        """
        dimensions: t = UNLIMITED; x = 3;
        variables: short r(t, x); char c(x); double s; byte b(t); data: b = 1, 2;\
        """);
  }

  private static void assertSameAsNcoffsets(String line, Path file) {
    List<String> flags = List.of(line.split(" "));
    assertThat(weft("offsets", flags, file).succeeded().text())
        .isEqualTo(
            Outside.run(LIMIT, Outside.pnetcdf("ncoffsets"), flags, file).succeeded().text());
  }

  @ParameterizedTest
  @ValueSource(strings = {"--", "-s", "-g", "-r", "-x", "-sg -v b,s,c"})
  void offsetsPrintsWhatNcoffsetsDoes(String flags) throws IOException {
    assertSameAsNcoffsets(flags, sample());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-sgr", "-x"})
  void offsetsAgreesWithNcoffsetsOnRealFiles(String flags) throws IOException {
    for (Path file : realFiles()) {
      assertSameAsNcoffsets(flags, file);
    }
  }

  @Test
  void aValidFileIsAnnouncedAsByNcvalidator() throws IOException {
    Path file = sample();
    assertThat(weft("check", file).succeeded().text())
        .isEqualTo(Outside.run(LIMIT, Outside.pnetcdf("ncvalidator"), file).text());
    assertThat(weft("check", "-t", file).succeeded().text()).contains("start file offset");
  }

  @Test
  void badPaddingIsListedAndRepairedOnlyOnRequest() throws IOException {
    Path file = sample();
    byte[] sound = Files.readAllBytes(file);
    byte[] damaged = sound.clone();
    damaged[22] = 1;
    damaged[35] = 1;
    Files.write(file, damaged);

    Result result = weft("check", file);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.text()).contains("byte 21 (0x15): error", "'t'", "byte 33 (0x21)", "-x");
    assertThat(weft("check", "-q", file)).returns(1, Result::status).returns("", Result::text);
    assertThat(file).hasBinaryContent(damaged);

    assertThat(weft("check", "-x", file).succeeded().text()).contains("repaired");
    assertThat(file).hasBinaryContent(sound);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileWithOtherErrorsIsNotRepaired(boolean fatal) throws IOException {
    Path file = sample();
    byte[] sound = Files.readAllBytes(file);
    byte[] damaged = Arrays.copyOf(sound, fatal ? 36 : sound.length - 4);
    damaged[22] = 1;
    Files.write(file, damaged);
    Result result = weft("check", "-x", file);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.text()).doesNotContain("repaired");
    assertThat(file).hasBinaryContent(damaged);
  }

  @Test
  void missingDataIsAnErrorAndLaterFilesAreStillChecked() throws IOException {
    byte[] whole = Files.readAllBytes(sample());
    Path cut = Files.write(folder.resolve("cut.nc"), Arrays.copyOf(whole, whole.length - 4));
    Path bare = Files.write(folder.resolve("bare.nc"), Arrays.copyOf(whole, whole.length - 3));
    Result result = weft("check", folder.resolve("absent.nc"), cut, bare);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.stderr()).contains("absent.nc");
    assertThat(result.text())
        .contains("the file ends here", "cut.nc\" fails", "bare.nc\" is a valid");
  }
}
