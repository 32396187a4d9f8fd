package dev.weft.cli.gen;

import static dev.weft.cli.dump.Dumps.LIMIT;
import static dev.weft.cli.dump.Dumps.dump;
import static dev.weft.cli.gen.Gens.gen;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.cli.Main;
import dev.weft.cli.Tools;
import dev.weft.testing.Outside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GenCommandTest {
  private static final String KEYWORDS_AS_NAMES =
      """
      netcdf out {
      dimensions:
      \tx = 3 ;
      variables:
      \tfloat data(x) ;
      \t\tdata :range = -Infinityf, NaNf ;
      \tchar dimensions(x, x) ;
      \t\tdimensions :limit = -Infinity, NaN ;
      data:

       data = -Infinityf, NaNf, _ ;

       dimensions =
        "a\\n",
          "b",
        "\\n",
          "",
        "c" ;
      }
      """;

  @TempDir Path folder;

  private Path text(String cdl) throws IOException {
    return Files.writeString(folder.resolve("in.cdl"), cdl);
  }

  private Path generate(String cdl, String... flags) throws IOException {
    Path out = folder.resolve("out.nc");
    Gens.succeed(Stream.concat(Stream.of(flags), Stream.of("-o", out, text(cdl))).toArray());
    return out;
  }

  private List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  @Test
  void readsWhatDumpWroteForVariablesNamedLikeSections() throws IOException {
    Path first = Files.move(generate(KEYWORDS_AS_NAMES), folder.resolve("first.nc"));
    Path second = generate(dump(first));
    assertThat(dump(second)).isEqualTo(KEYWORDS_AS_NAMES);
    Tools.weft("diff", first, second).succeeded();
    assertThat(dump(generate(KEYWORDS_AS_NAMES.replace(" :", ":")))).isEqualTo(KEYWORDS_AS_NAMES);
  }

  @Test
  void theWayTheTextWasSavedDoesNotMatter() throws IOException {
    String plain =
        KEYWORDS_AS_NAMES.replace("data:\n", ":note = \"two\nlines\" ; // remark\ndata:\n");
    byte[] expected = Files.readAllBytes(generate(plain));
    for (String saved :
        List.of(
            plain.replace("\n", "\r\n"),
            plain.replace("\n", "\r"),
            "\uFEFF" + plain,
            plain.replace("  ", "\t"),
            plain.replace(' ', '\t'),
            plain.strip())) {
      assertThat(generate(saved)).hasBinaryContent(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          float  | -0, 7.038531e-26, 3.403e38  | -0, 7.03853069e-26, 3.40282347e+38
          double | 1.79769313486232e+308, 0x10 | 1.7976931348623157e+308, 16, _
          double | 3000000000, 1e-400, -Inf    | 3000000000, 0, -Infinity
          double | 100000000000000000000000    | 9.9999999999999992e+22, _, _
          int    | 0xffffffff, -2147483648     | -1, -2147483648, _
          int64  | -9223372036854775808, 1e18  | -9223372036854775808, 1000000000000000000, _
          uint64 | 18446744073709551615, 1e19  | 18446744073709551615, 10000000000000000000, _
          byte   | '\\x41', '\\0', '\\''       | 65, 0, 39
          char   | "\\x41\\0z"                 | "A\\000z"
          char   | "a\\n", "", 'b'             | "a\\n", "b"
          """)
  void storesTheValueThatWasWritten(String type, String written, String stored) throws IOException {
    Path file =
        generate(
            "netcdf a { dimensions: x=3; variables: %s v(x); data: v=%s; }"
                .formatted(type, written));
    assertThat(dump(file, "-p9,17").replaceAll("\\s+", " ")).endsWith(" v = " + stored + " ; } ");
  }

  @Test
  void rowsWrittenByHandMayEndInNewlines() throws IOException {
    String start = "netcdf a { dimensions: y=2, x=8; variables: char v(y, x); data: v =";
    for (String rows :
        List.of(" \"a\\n\", \"b\"", " \"a\\n\",\n    \"b\"", "\n    \"a\\n\",\n    \"b\"")) {
      assertThat(dump(generate(start + rows + "; }")))
          .contains("  \"a\\n\",\n    \"\",\n  \"b\" ;");
    }
  }

  @Test
  void anAttributeTakesATypeThatHoldsAllItsValues() throws IOException {
    assertThat(
            dump(generate("netcdf a { :a = -1, 3000000000; :b = 10000000000L; :c = 200UB, -1b; }")))
        .contains(":a = -1LL, 3000000000LL ;", ":b = 10000000000ULL ;", ":c = 200s, -1s ;");
  }

  @Test
  void warnsOnceOfNegativeValuesInUnsignedTypes() throws IOException {
    Gens.Outcome outcome = gen(text("netcdf a { variables: ubyte a, b; data: a = -2; b = -3; }"));
    assertThat(outcome.status()).isZero();
    assertThat(outcome.errors()).containsOnlyOnce("warning").contains("-2 becomes the ubyte 254");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -x    | :a = 1 ;                    | classic
          -x    | :a = 1U ;                   | cdf5
          -x    | :_Format = "64-bit offset"; | 64-bit offset
          -3    | :_Format = "netCDF-4" ;     | classic
          -6    | :a = 1 ;                    | 64-bit offset
          -5    | :a = 1 ;                    | cdf5
          -v2   | :a = 1 ;                    | 64-bit offset
          -knc5 | :_Format = "classic" ;      | cdf5
          """)
  void choosesTheFormat(String flag, String attribute, String kind) throws IOException {
    Path file = generate("netcdf a { " + attribute + " }", flag);
    assertThat(dump(file, "-k")).isEqualTo(kind + "\n");
    assertThat(dump(file)).doesNotContain("_Format");
  }

  @Test
  void leavesOutFillOrDataOnRequest() throws IOException {
    String cdl = "netcdf a { dimensions: x=2; variables: int a(x), b(x); data: a = 1; }";
    assertThat(dump(generate(cdl))).contains("a = 1, _ ;", "b = _, _ ;");
    assertThat(dump(generate(cdl, "-x"))).contains("a = 1, _ ;", "b = 0, 0 ;");
    assertThat(dump(generate(cdl, "-H"))).contains("a = _, _ ;");
    assertThat(dump(generate(cdl.replace("data:", "b:_NoFill=\"true\"; data:"))))
        .contains("b = 0, 0 ;");
  }

  @Test
  void namesItsOutputAfterTheInputOrElseTheDataset() throws IOException {
    Path text = text("netcdf inner { }");
    assertThat(inFolder(text, text).status()).isZero();
    assertThat(files()).containsExactly("in.cdl");
    inFolder(text, "-b", text).succeeded();
    inFolder(text, "-n").succeeded();
    assertThat(files()).containsExactly("in.cdl", "in.nc", "inner.cdf");
    assertThat(inFolder(text("netcdf ../up { }"), "-b").stderr())
        .contains("does not make a file name");
  }

  private Outside.Result inFolder(Path standardInput, Object... arguments) {
    return Outside.run(
        LIMIT,
        Outside.process(Outside.java(Main.class), "gen", List.of(arguments))
            .directory(folder.toFile())
            .redirectInput(standardInput.toFile()));
  }

  @Test
  void neverOverwritesItsInput() throws IOException {
    Path text = text("netcdf a { }");
    assertThat(gen("-o", text, text).errors()).contains("are the same file");
    assertThat(text).hasContent("netcdf a { }");
  }

  @Test
  void aFaultLateInTheTextLeavesTheOldOutput() throws IOException {
    Path out = Files.writeString(folder.resolve("out.nc"), "old");
    Gens.Outcome outcome = gen("-o", out, text(manyValues() + "oops ; }"));
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.errors()).contains("in.cdl:1200001:1: expected a value but found 'oops'");
    assertThat(out).hasContent("old");
    assertThat(files()).containsExactly("in.cdl", "out.nc");
  }

  @Test
  void aFaultInAShortTextComesBeforeAnyFillValue() throws IOException {
    String cdl =
        "netcdf a { dimensions: x=9000000000000000; variables: int a, b(x); data: a=1,2; }";
    assertThat(gen("-5", "-o", folder.resolve("out.nc"), text(cdl)).errors())
        .contains("too much data for variable 'a'");
  }

  @Test
  void aSignalLeavesTheOldOutput() throws Exception {
    Path out = Files.writeString(folder.resolve("out.nc"), "old");
    Process process = Outside.process(Outside.java(Main.class), "gen", "-o", out).start();
    try {
      // This is far more than a pipe holds, so gen is writing data by the time it has gone.
      process.getOutputStream().write(manyValues().getBytes(UTF_8));
      assertThat(files()).hasSize(2);
      process.toHandle().destroy();
      assertThat(process.waitFor(LIMIT)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    assertThat(out).hasContent("old");
    assertThat(files()).containsExactly("out.nc");
  }

  private static String manyValues() {
    return "netcdf a { dimensions: t = UNLIMITED; variables: double v(t); data: v = "
        + "1,\n".repeat(1_200_000); // more than gen's buffer holds;
  }
}
