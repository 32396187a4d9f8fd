package dev.weft.cli.copy;

import static dev.weft.cli.Tools.LIMIT;
import static dev.weft.cli.Tools.list;
import static dev.weft.cli.Tools.ncdump;
import static dev.weft.cli.Tools.ncgen;
import static dev.weft.cli.Tools.realFiles;
import static dev.weft.cli.Tools.weft;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.Schema;
import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Mpi;
import dev.weft.testing.Outside.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CopyCommandTest {
  private static final String VARIABLES =
      """
      variables: short r(t, x); r:units = "\\260C"; double t(t); byte f(y, x); int s;
        :title = "sample";
      """;

  @TempDir Path folder;
  private Path in;
  private Path out;

  @BeforeEach
  void makeInput() throws IOException {
    out = folder.resolve("out.nc");
    in =
        ncgen(
            folder.resolve("in.nc"),
            "classic",
            "dimensions: t = UNLIMITED; y = 2; x = 5;"
                + VARIABLES
                + """
                data: r = 0,1,2,3,4, 10,11,12,13,14, 20,21,_,23,24, 30,31,32,33,34;
                  t = 0.5, 1.5, 2.5, 3.5; f = 1,2,3,4,5, 6,7,8,9,10; s = 42;
                """);
  }

  private static Schema schema(Path path) throws IOException {
    try (NcFile file = NcFile.open(path)) {
      return file.schema();
    }
  }

  @Test
  void anOutputThatEndsInASlashIsNoFile() {
    assertThat(weft("copy", in, out + "/").stderr())
        .contains("directory does not exist")
        .doesNotContain("rank");
    assertThat(out).doesNotExist();
  }

  @Test
  void realFilesSurvive() throws IOException {
    for (Path file : realFiles()) {
      Result result = weft("copy", "-n", 3, "-m", "16KiB", file, out);
      if (file.endsWith("pnetcdf_bad_padding_name_var_nc5.nc")) {
        assertThat(result.stderr()).contains("ends");
        continue;
      }
      result.succeeded();
      assertThat(ncdump(out).equals(ncdump(file))).as("%s dumps the same", file).isTrue();
      assertThat(schema(out)).isEqualTo(schema(file));
      Outside.run(LIMIT, Outside.pnetcdf("ncvalidator"), out).succeeded();
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 8", "3, 16", "5, 40", "17, 1000"})
  void anyRanksAndBufferGiveTheSameCopy(int ranks, int buffer) {
    // With -u the layout changes, so that elements are copied and not plain bytes.
    weft("copy", "-n", ranks, "-m", buffer, "-u", in, out).succeeded();
    assertThat(ncdump(out)).endsWith(ncdump(in).replaceFirst("(?s).*?variables:", ""));
    weft("copy", "-n", ranks, "-m", buffer, in, out).succeeded();
    assertThat(ncdump(out)).isEqualTo(ncdump(in));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-k cdf5", "-k nc6", "-6", "-3 -r -w", "-u", "-V r,s", "-V f", "-u -V t"})
  void flagsMeanWhatTheyDoInNccopy(String line) throws IOException {
    List<String> flags = List.of(line.split(" "));
    Path theirs = folder.resolve("theirs.nc");
    Outside.run(LIMIT, Outside.netcdf("nccopy"), flags, in, theirs).succeeded();
    weft("copy", "-n", 2, flags, in, out).succeeded();
    assertThat(ncdump(out)).isEqualTo(ncdump(theirs));
    assertThat(Files.readAllBytes(out)).startsWith(Arrays.copyOf(Files.readAllBytes(theirs), 4));
  }

  @Test
  void variablesWhoseDataIsLeftOutAreFilled() throws IOException {
    weft("copy", "-n", 2, "-v", "t", in, out).succeeded();
    String cdl =
        "dimensions: t = UNLIMITED; y = 2; x = 5;" + VARIABLES + "data: t = 0.5, 1.5, 2.5, 3.5;";
    assertThat(ncdump(out)).isEqualTo(ncdump(ncgen(folder.resolve("e.nc"), "classic", cdl)));
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 4096})
  void dimensionsAreSubset(int buffer) throws IOException {
    weft("copy", "-n", 3, "-m", buffer, "-dt,1,,2", "-dx,0,-1,2", "-dy,-1", in, out).succeeded();
    String cdl =
        "dimensions: t = UNLIMITED; y = 1; x = 3;"
            + VARIABLES
            + "data: r = 10,12,14, 30,32,34; t = 1.5, 3.5; f = 6,8,10; s = 42;";
    assertThat(ncdump(out)).isEqualTo(ncdump(ncgen(folder.resolve("e.nc"), "classic", cdl)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-d x,5 | length is 5",
        "-d x,3,1 | LAST lies before FIRST",
        "-d x,0,4,0 | stride",
        "-d x,0.5,2 | in indices",
        "-d X,1 | did you mean",
        "-d x,1 -d x,2 | twice",
        "-v R | did you mean",
        "-v r -V r | not both",
        "-k nc4 | cdf5"
      })
  void badFlagsAreExplainedAndWriteNothing(String flags, String words) throws IOException {
    Result result = weft("copy", "-n", 2, List.of(flags.split(" ")), in, out);
    assertThat(result.status()).isNotZero();
    assertThat(result.stderr()).contains(words).hasLineCount(1);
    assertThat(list(folder)).containsExactly(in);
  }

  @Test
  void netcdf4IsNamedWithHowToConvertIt() throws IOException {
    ncgen(in, "nc4", "variables: int v;");
    Result result = weft("copy", "-n", 2, in, out);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.stderr()).contains("netCDF-4", "nccopy").hasLineCount(1);
    assertThat(list(folder)).containsExactly(in);
  }

  @ParameterizedTest
  @EnumSource(Mpi.class)
  void processesCopyAndCompareAsThreadsDo(Mpi mpi) throws IOException {
    List<Object> weft = new ArrayList<>(mpi.launch(2));
    weft.add(Outside.weft());
    Outside.run(LIMIT, weft, "copy", "-m", 16, "-dx,0,-1,2", in, out).succeeded();
    Path onThreads = folder.resolve("threads.nc");
    weft("copy", "-dx,0,-1,2", in, onThreads).succeeded();
    assertThat(out).hasSameBinaryContentAs(onThreads);

    Result result = Outside.run(LIMIT, weft, "diff", in, out);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.text()).isEqualTo(weft("diff", in, out).text());
  }

  @Test
  void theInputIsNeverWrittenOver() throws IOException {
    byte[] before = Files.readAllBytes(in);
    Path soft = Files.createSymbolicLink(folder.resolve("soft.nc"), in);
    Path hard = Files.createLink(folder.resolve("hard.nc"), in);
    for (Path target : List.of(in, folder.resolve("./in.nc"), soft, hard)) {
      assertThat(weft("copy", "-V", "s", in, target).stderr()).contains("the same file");
    }
    assertThat(in).hasBinaryContent(before);
  }

  @Test
  void aFailedCopyLeavesTheOldOutput() throws IOException {
    Files.writeString(out, "precious");
    byte[] whole = Files.readAllBytes(in);
    Files.write(in, Arrays.copyOf(whole, whole.length - 3));
    assertThat(weft("copy", "-n", 2, "-m", 16, in, out).stderr()).contains("in.nc", "ends");

    ncgen(in, "cdf5", "variables: ubyte u;");
    assertThat(weft("copy", "-n", 2, "-3", in, out).stderr()).contains("'u'", "CDF-1");
    assertThat(out).hasContent("precious");
    assertThat(list(folder)).containsExactly(in, out);
  }
}
