package dev.weft.cli.diff;

import static dev.weft.cli.Tools.LIMIT;
import static dev.weft.cli.Tools.ncgen;
import static dev.weft.cli.Tools.realFiles;
import static dev.weft.cli.Tools.weft;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.Selection;
import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiffCommandTest {
  private Path a;
  private Path b;

  @BeforeEach
  void name(@TempDir Path folder) {
    a = folder.resolve("a.nc");
    b = folder.resolve("b.nc");
  }

  private Result diff(Object... flags) {
    return weft("diff", "-n", 2, List.of(flags), a, b);
  }

  private void make(String definitions, String first, String second) throws IOException {
    ncgen(a, "cdf5", definitions + first);
    ncgen(b, "cdf5", definitions + second);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-q", "-qt0,0"})
  void nanAndTinyDifferencesAreFoundAndVisible(String flags) throws IOException {
    make(
        "dimensions: x = 3; variables: float v(x); data:",
        "v = NaNf, 1e-12, NaNf;",
        "v = 2, 3e-12, NaNf;");
    Result result = diff(flags);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.text().lines())
        .containsExactly(
            "DIFF: variable 'v' differs in 2 of 3 elements; first at [0]: NaN != 2.0;"
                + " most, by Infinity, at [0]: NaN != 2.0",
            "      [1]: 1.0E-12 != 3.0E-12");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "double | 100 | 101 | 1,0 | 0",
        "double | 100 | 101 | 0,0.01 | 0",
        "double | 100 | 101 | 0.9,0.009 | 1",
        "double | 0. | -0. | 0,0 | 0",
        "double | NaN | 1 | 1e300,9 | 1",
        "double | Infinity | 1 | 1e300,9 | 1",
        "double | 1 | 1.0000000000000002 | 0,0 | 1",
        "ubyte | 127 | 128 | 1 | 0",
        "byte | 127 | -128 | 254 | 1",
        "uint64 | 18446744073709551613ULL | 18446744073709551612ULL | 0,0 | 1",
        "uint64 | 9223372036854775807ULL | 9223372036854775808ULL | 1 | 0",
        "char | \"a\" | \"b\" | 5,5 | 1"
      })
  void valuesDifferOnlyPastBothTolerances(
      String type, String x, String y, String limits, int status) throws IOException {
    make("variables: " + type + " v; data: v = ", x + ";", y + ";");
    assertThat(diff("-t", limits).status()).isEqualTo(status);
  }

  @Test
  void thingsMatchByNameInAnyOrder() throws IOException {
    make(
        "dimensions:",
        "x = 1; y = 2; variables: int p(x); p:m = 1; p:n = NaN; int q(y); data: p = 1; q = 2, 3;",
        "y = 2; x = 1; variables: int q(y); int p(x); p:n = NaN; p:m = 1; data: p = 1; q = 2, 3;");
    assertThat(diff().succeeded().text().lines())
        .containsExactly(
            "Headers of two files are the same", "All variables of two files are the same");
    assertThat(diff("-q").succeeded().text()).isEmpty();
  }

  @Test
  void everyKindOfHeaderDifferenceIsNamed() throws IOException {
    ncgen(
        a,
        "classic",
        """
        dimensions: t = UNLIMITED; x = 2; variables: int r(t); r:u = "K"; int v(x); int same; int old;
        :g = 1, 2; data: r = 1, 2;\
        """);
    ncgen(
        b,
        "cdf5",
        """
        dimensions: t = UNLIMITED; x = 2; variables: int r(t); r:u = "C"; float v(x); int same;
        :g = 1, 3; :h = 1; data: r = 1, 5, 3;\
        """);
    assertThat(diff("-q").text().lines())
        .containsExactly(
            "DIFF: the format: CDF-1 != CDF-5",
            "DIFF: dimension 't': unlimited (2) != unlimited (3)",
            "DIFF: global attribute 'g', from element 1 on: int g = 1, 2 != int g = 1, 3",
            "DIFF: global attribute 'h' is only in " + b,
            "DIFF: variable 'r': int[t=2] != int[t=3]",
            "DIFF: attribute 'r:u', from byte 0 on: u = \"K\" != u = \"C\"",
            "DIFF: variable 'v', whose data is not compared: int[x=2] != float[x=2]",
            "DIFF: variable 'old' is only in " + a,
            "DIFF: variable 'r' differs in 1 of 2 elements; first at [1]: 2 != 5");
  }

  @ParameterizedTest
  @CsvSource({"-q, 1", "-h, 0", "-vp, 0", "-vq, 1", "-h -vq, 1", "-b -vp, 0"})
  void flagsChooseWhatIsComparedAsInCdfdiff(String line, int status) throws IOException {
    make("variables: int p; int q; data: p = 1;", "q = 2;", "q = 3;");
    List<String> flags = List.of(line.split(" "));
    assertThat(diff(flags.toArray()).status()).isEqualTo(status);
    assertThat(Outside.run(LIMIT, Outside.pnetcdf("cdfdiff"), flags, a, b).status())
        .isEqualTo(status);
  }

  @Test
  void troubleIsStatusTwo() throws IOException {
    make("variables: int value;", "", "");
    assertThat(diff("-v", "valeu"))
        .returns(2, Result::status)
        .extracting(Result::stderr)
        .asString()
        .contains("did you mean");
    assertThat(diff("-t", "-1,0").status()).isEqualTo(2);
    Files.delete(b);
    assertThat(diff().status()).isEqualTo(2);
  }

  @Test
  void theReportDoesNotDependOnTheRanks() throws IOException {
    int[] values = new Random(1).ints(6 * 500 * 700, 0, 1000).toArray();
    write(a, values);
    for (int i = 400_003; i < values.length; i += 1000) {
      values[i]++;
    }
    values[3 * 350_000 + 2 * 700 + 1] += 7;
    values[values.length - 1] += 7;
    write(b, values);
    String report = weft("diff", "-n", 1, a, b).text();
    assertThat(report)
        .contains("in 1702 of 2100000 elements; first at [1, 71, 303]", "by 7, at [3, 2, 1]");
    for (int ranks : List.of(2, 3, 7)) {
      assertThat(weft("diff", "-n", ranks, a, b).text()).isEqualTo(report);
    }
  }

  /// Files that are laid out alike are compared as bytes up to their first difference.
  @ParameterizedTest
  @ValueSource(ints = {0, 65_535, 65_536, 349_999, 350_000, 1_000_000, 2_099_999})
  void aLoneDifferenceIsFoundWhereverItLies(int at) throws IOException {
    var values = new int[6 * 500 * 700];
    write(a, values);
    values[at] = 1;
    write(b, values);
    assertThat(diff().text())
        .contains("in 1 of", "[%d, %d, %d]".formatted(at / 350_000, at / 700 % 500, at % 700));
  }

  @Test
  void paddingIsNoDifference() throws IOException {
    make("variables: byte p; byte q; data: p = 1; q = 2;", "", "");
    byte[] bytes = Files.readAllBytes(b);
    bytes[bytes.length - 6]++;
    Files.write(b, bytes);
    diff().succeeded();
  }

  private static void write(Path path, int[] values) throws IOException {
    Schema.Builder schema = Schema.builder().unlimited("t").dimension("y", 500).dimension("x", 700);
    schema.variable("v", NcType.INT, "t", "y", "x");
    try (NcFile file = NcFile.create(Comm.self(), path, schema.build())) {
      file.variable("v").writeAll(Selection.at(0, 0, 0).count(6, 500, 700), Buf.of(values));
    }
  }

  @Test
  void realFilesEqualTheirNccopy() throws IOException {
    for (Path file : realFiles()) {
      // nccopy refuses a _FillValue of the wrong type, and invents the data of a file that is cut.
      boolean copied = Outside.run(LIMIT, Outside.netcdf("nccopy"), file, b).status() == 0;
      int expected = file.endsWith("pnetcdf_bad_padding_name_var_nc5.nc") ? 2 : 0;
      Result result = weft("diff", "-n", 2, file, copied ? b : file);
      assertThat(result.status()).as("%s: %s", file, result).isEqualTo(expected);
    }
  }
}
