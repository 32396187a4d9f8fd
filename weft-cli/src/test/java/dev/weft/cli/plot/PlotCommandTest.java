package dev.weft.cli.plot;

import static dev.weft.cli.Tools.LIMIT;
import static dev.weft.cli.Tools.ncgen;
import static dev.weft.cli.Tools.weft;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weft.cli.Main;
import dev.weft.cli.dump.Dates;
import dev.weft.cli.plot.Ticks.Tick;
import dev.weft.cli.support.Subset;
import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.Selection;
import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Result;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.jfree.data.Range;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlotCommandTest {
  private static final int LOWEST = 0x440154;
  private static final int MIDDLE = 0x21918C;
  private static final int HIGHEST = 0xFDE725;

  private static final int MASKED = 0xDDDDDD;

  @TempDir Path folder;
  private Path input;
  private Path png;

  @BeforeEach
  void makeInput() throws IOException {
    png = folder.resolve("out.png");
    input =
        ncgen(
            folder.resolve("in.nc"),
            "classic",
            """
            dimensions: t = 2; y = 2; z = 2; x = 2; one = 1; none = UNLIMITED;
            variables:
              double t(t); t:units = "days since 2001-02-03";
              float y(y); float z(z); z:positive = "down";
              short v(t, y, x); v:_FillValue = -1s; v:scale_factor = 0.5; v:add_offset = 10.;
              int deep(z, x); double huge(t, x); double tiny(x); float flat(t, x); float absent(x);
              int single(one); int scalar; char text(x); int empty(none);
            data:
              t = 0, 1.5; y = 50, 40; z = 0, 10;
              v = 1, 1, 1, 1,  0, 4, 8, _; deep = 0, 1, 2, _;
              huge = -1.7e308, 1.7e308, Infinity, NaN; tiny = 1e-300, 2e-300; flat = 7, 7, 7, 7;
              single = 0;
            """);
  }

  private static Slice slice(Path path, String name, String... ranges) throws IOException {
    try (NcFile file = NcFile.open(path)) {
      return new Slice(file, file.variable(name), new Subset(file, List.of(ranges)));
    }
  }

  /// The colours at the top left, top right, bottom left and bottom right of a 1000x800 map.
  private List<Integer> quarters(Object... arguments) throws IOException {
    weft("plot", "--size", "1000x800", "-o", png, input, List.of(arguments)).succeeded();
    BufferedImage image = ImageIO.read(png.toFile());
    return IntStream.range(0, 4)
        .mapToObj(i -> image.getRGB(250 + 450 * (i % 2), 200 + 400 * (i / 2)) & 0xFFFFFF)
        .toList();
  }

  @Test
  void cellsLieAtTheirCoordinatesAndMissingOnesAreMasked() throws IOException {
    assertThat(quarters("v", "-dt,1")).containsExactly(LOWEST, MIDDLE, HIGHEST, MASKED);
    assertThat(quarters("deep")).containsExactly(LOWEST, MIDDLE, HIGHEST, MASKED);
    assertThat(quarters("v", "-dt,1", "--range=12,16")).startsWith(LOWEST, LOWEST, MIDDLE);
  }

  @Test
  void divergingColoursAreWhiteAtZero() throws IOException {
    assertThat(quarters("deep", "--diverging")).startsWith(0xF7F7F7).contains(0x67001F);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "days since 2001-01-01 | standard | 1 | 1500 | 300 | 2002, 2003, 2004, 2005 | 365",
        "days since 2001-01-01 | 360_day | 1 | 200 | 50 | 2001-03, 2001-05, 2001-07 | 60",
        "days since 2000-02-20 | standard | 0 | 17 | 4 | 2000-02-21, 2000-02-26, 2000-03-01,"
            + " 2000-03-06 | 1",
        "hours since 2001-01-01 | noleap | 13 | 31 | 5 | 18:00, 2001-01-02, 06:00 | 18",
        "seconds since 1970-01-01 | standard | 5 | 35 | 9 | 00:00:10, 00:00:20, 00:00:30 | 10"
      })
  void timeAxesHaveTicksAtRoundDates(
      String units,
      String calendar,
      double from,
      double to,
      double step,
      String labels,
      double first) {
    Schema schema =
        Schema.builder()
            .variable("t", NcType.DOUBLE)
            .attribute("t", "units", units)
            .attribute("t", "calendar", calendar)
            .build();
    var dates = new DateTicks(Dates.of(schema.variables().getFirst()).orElseThrow());
    List<Tick> ticks = dates.within(new Range(from, to), step);
    assertThat(ticks).extracting(Tick::label).containsExactly(labels.split(", "));
    assertThat(ticks.getFirst().position()).isCloseTo(first, within(0.51));
  }

  @Test
  void packingIsAppliedAndTheSliceIsNamed() throws IOException {
    Slice slice = slice(input, "v", "t,-1");
    assertThat(slice.values()).containsExactly(10, 12, 14, Double.NaN);
    assertThat(slice.notes()).containsExactly("t = 2001-02-04 12:00");
    assertThat(slice(input, "v", "y,0", "x,1").values()).containsExactly(10.5, 12);
  }

  @ParameterizedTest
  @ValueSource(strings = {"huge", "huge -dt,0", "tiny", "flat", "absent", "single", "t"})
  void awkwardValuesStillGiveAPicture(String arguments) throws IOException {
    weft("plot", "--size=300x300", "-o", png, input, List.of(arguments.split(" "))).succeeded();
    assertThat(ImageIO.read(png.toFile()).getWidth()).isEqualTo(300);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "scalar | is a scalar",
        "text | holds text",
        "empty | no records",
        "dep | did you mean",
        "v --range=2,1 | MIN below MAX",
        "v --size=9x9 | 300"
      })
  void whatCannotBeDrawnIsExplained(String arguments, String words) {
    Result result = weft("plot", "-o", png, input, List.of(arguments.split(" ")));
    assertThat(result.stderr()).contains(words).hasLineCount(1);
    assertThat(png).doesNotExist();
  }

  @Test
  void theInputIsNeverWrittenOver() {
    assertThat(weft("plot", "-o", input, input, "v").stderr()).contains("the same file");
  }

  @Test
  void largeVariablesAreThinnedButLinesKeepTheirSpikes() throws IOException {
    Path large = folder.resolve("large.nc");
    Schema.Builder schema = Schema.builder().dimension("y", 2).dimension("x", 600_000);
    var values = new float[1_200_000];
    values[123_457] = 9;
    values[599_999] = -9;
    try (NcFile file =
        NcFile.create(Comm.self(), large, schema.variable("v", NcType.FLOAT, "y", "x").build())) {
      file.variable("v").writeAll(Selection.all(), Buf.of(values));
    }
    assertThat(slice(large, "v").values()).hasSize(2 * 2048);
    Slice line = slice(large, "v", "y,0");
    assertThat(line.values()).hasSizeLessThan(4097).containsOnly(0, 9, -9);
    assertThat(Arrays.stream(line.values()).boxed().toList().indexOf(9.0))
        .isEqualTo(line.x().nearest(123_457));
  }

  @Test
  void noDisplayOrSystemFontIsNeeded() throws IOException {
    ProcessBuilder process = Outside.process(Outside.java(Main.class), "plot", input, "v");
    Path noFonts = Files.writeString(folder.resolve("fonts.conf"), "<fontconfig/>");
    process.environment().put("FONTCONFIG_FILE", noFonts.toString());
    process.environment().remove("DISPLAY");
    Result result = Outside.run(LIMIT, process.directory(folder.toFile())).succeeded();
    assertThat(result.stderr()).isEmpty();
    assertThat(ImageIO.read(folder.resolve("v.png").toFile())).isNotNull();
  }
}
