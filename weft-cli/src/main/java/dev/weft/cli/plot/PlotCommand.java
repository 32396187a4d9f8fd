package dev.weft.cli.plot;

import dev.weft.cli.support.Launcher;
import dev.weft.cli.support.Names;
import dev.weft.cli.support.Replacement;
import dev.weft.cli.support.Subset;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.Variable;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jfree.chart.ChartUtils;
import org.jfree.data.Range;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `weft plot`.
@Command(
    name = "plot",
    sortOptions = false,
    description = {
      "Draw a slice of a variable as a PNG picture.",
      "The last two dimensions with more than one index make a map, or one makes a line."
          + " Other dimensions stay at their first index."
    },
    footer = {
      "%nExamples:",
      "  weft plot -d time,-1 heat.nc temperature",
      "  weft plot -d y,40 -d x,40 -o history.png heat.nc temperature"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class PlotCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "FILE", description = "The file to read.")
  private Path input;

  @Parameters(index = "1", paramLabel = "VARIABLE", description = "The variable to draw.")
  private String name;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PNG",
      description = "The picture to make or replace (default: VARIABLE.png).")
  private @Nullable Path output;

  @Option(
      names = {"-d", "--dimension"},
      paramLabel = Subset.LABEL,
      description = "Take only these indices. They start at 0, and -1 is the end.")
  private List<String> ranges = new ArrayList<>();

  @Option(
      names = "--range",
      paramLabel = "MIN,MAX",
      description = "The ends of the colour bar or value axis (default: those of the data).")
  private @Nullable String bounds;

  @Option(
      names = "--diverging",
      description = "For anomalies: from blue to red, with white at 0 or in the middle of --range.")
  private boolean diverging;

  @Option(
      names = "--size",
      paramLabel = "WIDTHxHEIGHT",
      converter = Size.Converter.class,
      description = "In pixels (default: about 1000x700, to suit the data).")
  private @Nullable Size size;

  @Option(names = "--title", description = "The title (default: the variable's long_name).")
  private @Nullable String title;

  /// The command that picocli makes.
  public PlotCommand() {}

  @Override
  public Integer call() throws IOException {
    if (!Launcher.isFirstProcess()) {
      return 0;
    }
    Path target = output != null ? output : Path.of(name.replace('/', '_') + ".png");
    if (target.toString().matches("(?i)-|.*\\.(jpe?g|gif|svg|pdf|e?ps|tiff?)")) {
      throw new ParameterException(
          spec.commandLine(), "-o " + target + ": expected the name of a PNG file");
    }
    Replacement.refuseToReplace(input, target);
    BufferedImage image;
    try (NcFile file = NcFile.open(input)) {
      image = draw(file, Names.variable(file, name));
    } catch (UnsatisfiedLinkError e) {
      throw new IOException(
          "this JDK lacks the libraries that draw text; use a full one (" + e.getMessage() + ")",
          e);
    }
    Replacement.write(
        target,
        draft -> {
          try (OutputStream out = Files.newOutputStream(draft)) {
            ChartUtils.writeBufferedImageAsPNG(out, image);
          }
        });
    if (output == null) {
      spec.commandLine().getOut().println(target);
    }
    return 0;
  }

  private BufferedImage draw(NcFile file, Variable variable) throws IOException {
    var slice = new Slice(file, variable, new Subset(file, ranges));
    var notes = new ArrayList<>(slice.notes());
    notes.addFirst(String.valueOf(input.getFileName()));
    String heading = Objects.requireNonNullElse(title, Quantity.title(variable.definition()));
    var colours = new ColourScale(diverging ? Palette.DIVERGING : Palette.VIRIDIS, range(slice));
    Size pixels = size != null ? size : Size.suiting(slice);
    return new Picture(Fonts.load(), slice, heading, String.join("  ·  ", notes), colours)
        .render(pixels.width(), pixels.height());
  }

  private Range range(Slice slice) {
    if (bounds == null) {
      Range found = Numbers.rangeOf(slice.values());
      if (diverging) {
        double reach = Math.max(-found.getLowerBound(), found.getUpperBound());
        found = new Range(-reach, reach);
      }
      return slice.isMap() ? found : Range.expand(found, 0.04, 0.04);
    }
    try {
      String[] ends = bounds.split(",", 2);
      double low = Double.parseDouble(ends[0]);
      double high = ends.length == 2 ? Double.parseDouble(ends[1]) : Double.NaN;
      if (low < high && Double.isFinite(high - low)) {
        return Numbers.rangeOf(new double[] {low, high});
      }
    } catch (NumberFormatException _) {
      // Reported below, as bounds in the wrong order are.
    }
    throw new ParameterException(
        spec.commandLine(), "--range " + bounds + ": expected MIN,MAX with MIN below MAX");
  }
}
