package dev.weft.cli.dump;

import static dev.weft.cli.dump.Dumps.assertSameAsNcdump;
import static dev.weft.cli.dump.Dumps.assertSameText;
import static dev.weft.cli.dump.Dumps.dump;
import static dev.weft.cli.dump.Dumps.ncdump;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.comm.Comm;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// `-Dweft.thorough=true` tries every flag on its own as well, and more random files.
class NcdumpAgreementTest {
  private static final boolean THOROUGH = Boolean.getBoolean("weft.thorough");

  @TempDir Path folder;
  private final Random random = new Random(7);

  @TestFactory
  Stream<DynamicTest> realFilesPrintTheSameUnderEachFlag() throws IOException {
    return Dumps.corpus("classic").stream()
        .filter(file -> !file.endsWith("pnetcdf_bad_padding_name_var_nc5.nc")) // it ends early
        .map(file -> dynamicTest(file.getFileName().toString(), () -> compareAllFlags(file)));
  }

  private static void compareAllFlags(Path path) throws IOException {
    List<String> flagSets =
        new ArrayList<>(
            List.of("", "-k", "-hi -n other", "-t -b f -l 47 -p 9,17", "-ci -b c -p 3"));
    try (NcFile file = NcFile.open(path)) {
      if (file.format() != NcFormat.CDF5 || file.variables().isEmpty()) {
        flagSets.add("-hs"); // ncdump fails on the variables of CDF-5 files
      }
      if (!file.variables().isEmpty()) {
        String ends = file.variables().getLast().name() + "," + file.variables().getFirst().name();
        assertSameAsNcdump(path, "-f", "c", "-v", ends);
      }
    }
    if (THOROUGH) {
      flagSets.addAll(List.of("-h", "-c", "-t", "-i", "-b c", "-b f", "-f c", "-l 10", "-p 20,20"));
      compareFortranIndices(path);
    }
    for (String flags : flagSets) {
      String[] words = flags.isEmpty() ? new String[0] : flags.split(" ");
      // For a date far beyond any calendar, ncdump prints whatever is on its stack.
      String expected = ncdump(path, words).replaceAll("(?s)(e\\+20 ; // \").{0,8}?\"\n", "$1\"\n");
      assertSameText(expected, dump(path, words), path + " " + flags);
    }
  }

  /// With `-f f`, ncdump reads a scalar's index from memory that is not its own.
  private static void compareFortranIndices(Path path) throws IOException {
    String expected =
        ncdump(path, "-f", "f").replaceAll("(?m)^( [^ ].* = .*;  // .*)\\(34\\)$", "$1(1)");
    assertSameText(expected, dump(path, "-f", "f"), path + " -f f");
  }

  @Test
  void randomFilesPrintTheSame() throws IOException {
    for (int seed = 0; seed < (THOROUGH ? 400 : 24); seed++) {
      Path file = RandomFiles.any(folder.resolve(seed + " a.b.nc"), seed);
      assertSameAsNcdump(file);
      String digits = random.nextInt(1, 21) + "," + random.nextInt(1, 21);
      String length = Integer.toString(random.nextInt(10, 100));
      assertSameAsNcdump(file, "-p", digits, "-l", length, "-b", seed % 2 == 0 ? "c" : "Fortran");
      if (seed % 4 == 0) {
        compareFortranIndices(file);
        assertSameAsNcdump(file, "-b", "f", "-f", "c");
      }
    }
  }

  @Test
  void rowsLongerThanAPiecePrintTheSame() throws IOException {
    int length = Piece.MAX_CHARACTERS * 5 / 2 + 3;
    int numbers = Piece.MAX_NUMBERS * 5 / 2 + 3;
    Schema schema =
        Schema.builder()
            .dimension("y", 3)
            .dimension("x", length)
            .dimension("n", numbers)
            .variable("numbers", NcType.INT, "y", "n")
            .variable("text", NcType.CHAR, "y", "x")
            .variable("line", NcType.CHAR, "x")
            .build();
    Path path = folder.resolve("long.nc");
    try (NcFile file = NcFile.create(Comm.self(), path, schema)) {
      RandomFiles.fill(
          file.variable("numbers"), 3 * numbers, _ -> random.nextInt() >> random.nextInt(32));
      RandomFiles.fill(
          file.variable("text"),
          3 * length,
          i -> i == 5 || i == 2L * length - 9 || i == 2L * length + 1 ? 'x' : 0);
      RandomFiles.fill(file.variable("line"), length, i -> i == 5 || i == length - 9 ? '\n' : 0);
    }
    assertSameAsNcdump(path);
    assertSameAsNcdump(path, "-b", "c", "-l", "33");
    assertSameAsNcdump(path, "-f", "f");
  }

  @Test
  void printfFormatsPrintTheSame() throws IOException {
    Schema.Builder schema = Schema.builder().dimension("x", 24);
    List<String> fixed = List.of("%s", "", "%c", "%d", "%3c");
    for (int i = 0; i < fixed.size(); i++) {
      schema.variable("c" + i, NcType.CHAR, "x").attribute("c" + i, "C_format", fixed.get(i));
    }
    for (int i = 0; i < 1500; i++) {
      NcType type = List.of(NcType.values()).get(random.nextInt(NcType.values().length));
      if (type != NcType.CHAR) {
        schema.variable("v" + i, type, "x").attribute("v" + i, "C_format", printfFormat(type));
      }
    }
    Path path =
        write(
            schema.build(),
            () ->
                random.nextInt(-9999, 9999)
                    / 8.0
                    * Math.pow(10, random.nextInt(-9, 12))
                    * random.nextInt(5));
    assertSameAsNcdump(path);
    assertSameAsNcdump(path, "-p", "4");
  }

  private String printfFormat(NcType type) {
    String size =
        type.isFloating()
            ? pick("", "l")
            : type.size() == 8 ? pick("l", "ll") : pick("", "", "h", "hh");
    return pick("", "", "<", "%% ")
        + "%"
        + pick("", "", "-", "0", "#")
        + pick("", "", "+", " ", "0", "#")
        + pick("", "", "3", "12")
        + pick("", ".", ".0", ".1", ".3", ".9", ".22")
        + size
        + (type.isFloating()
            ? pick("f", "F", "e", "E", "g", "G")
            : pick("d", "i", "u", "o", "x", "X"))
        + pick("", "", " m", "%%");
  }

  @Test
  void datesPrintTheSameInEveryCalendar() throws IOException {
    Schema.Builder schema = Schema.builder().dimension("x", 12);
    for (int i = 0; i < 1500; i++) {
      String name = "t" + i;
      String calendar =
          pick(
              "standard",
              "Gregorian",
              "proleptic_gregorian",
              "julian",
              "noleap",
              "365_day",
              "no_leap",
              "all_leap",
              "366_day",
              "360_day",
              "360",
              "none",
              "martian",
              "");
      schema
          .variable(name, random.nextBoolean() ? NcType.DOUBLE : NcType.FLOAT, "x")
          .attribute(name, "units", timeUnits(calendar.equals("none")))
          .attribute(name, "calendar", calendar)
          .attribute(name, "range", random.ints(random.nextInt(1, 7), -900, 900).toArray());
      if (i % 10 == 0) {
        schema.attribute(name, "bounds", "t" + random.nextInt(1500));
      }
    }
    Path path =
        write(
            schema.build(),
            () ->
                random.nextInt(4) == 0
                    ? random.nextInt(-2, 3)
                    : random.nextInt(-50_000, 50_000)
                        / Double.parseDouble(pick("1", "8", "24", "1000")));
    assertSameAsNcdump(path, "-t");
    assertSameAsNcdump(path, "-i", "-l", "60");
  }

  private String timeUnits(boolean withoutYear) {
    String date =
        withoutYear
            ? pick("1-1", "03-15")
            : pick(
                "1970-01-01",
                "1-1-1",
                "0000-01-01",
                "1582-10-04",
                "1582-10-15",
                "2000-2-29",
                "1900",
                "-4713-1-1",
                "2024-12-30");
    return pick(
            "seconds",
            "s",
            "Minutes",
            "mn",
            "hours",
            "hr",
            "DAYS",
            "day",
            "weeks",
            "months",
            "seasons",
            "years",
            "d",
            "furlongs")
        + pick(" since ", " since ", " since ", "  since  ", " Since ", " after ")
        + date
        + pick(
            "",
            "",
            " 00:00:00",
            " 12",
            "T06:30:15Z",
            " 23:59:59.25",
            " 6:0:0 UTC",
            " 1:2:3 -6:00",
            " 24:00",
            " UTC");
  }

  @Test
  void attributesThatNetcdf4ReservesPrintTheSame() throws IOException {
    Schema schema =
        Schema.builder()
            .dimension("x", 1)
            .variable("v", NcType.INT, "x")
            .attribute("v", "_ChunkSizes", 1)
            .attribute("v", "_NCProperties", "local")
            .globalAttribute("_NCProperties", "version=2")
            .globalAttribute("_IsNetcdf4", 2)
            .globalAttribute("_SuperblockVersion", 2)
            .build();
    Path path = folder.resolve("reserved.nc");
    NcFile.create(Comm.self(), path, schema, NcFormat.CDF1).close();
    assertSameAsNcdump(path);
    assertSameAsNcdump(path, "-s");
  }

  private Path write(Schema schema, DoubleSupplier values) throws IOException {
    Path path = folder.resolve("made.nc");
    try (NcFile file = NcFile.create(Comm.self(), path, schema)) {
      for (Variable variable : file.variables()) {
        RandomFiles.fill(
            variable,
            (int) variable.elementCount(),
            _ ->
                switch (variable.type()) {
                  case FLOAT -> Float.floatToIntBits((float) values.getAsDouble());
                  case DOUBLE -> Double.doubleToLongBits(values.getAsDouble());
                  default -> (long) values.getAsDouble();
                });
      }
    }
    return path;
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
