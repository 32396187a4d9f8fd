package dev.weft.cli.gen;

import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.weft.cli.support.Kinds;
import dev.weft.cli.support.Progress;
import dev.weft.cli.support.Replacement;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcOption;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `weft gen`.
@Command(
    name = "gen",
    description = {
      "Make a netCDF file from CDL text, as ncgen does.",
      "Without -o, -b, -n or a kind, it only checks the text."
    },
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  weft gen -o ocean.nc ocean.cdl",
      "  weft dump -p 9,17 old.nc | sed 's/degK/K/' | weft gen -k cdf5 -o new.nc"
    })
public final class GenCommand implements Callable<Integer> {
  private static final Path STANDARD_INPUT = Path.of("-");

  @Spec private CommandSpec command = CommandSpec.create();

  @Parameters(paramLabel = "FILE", arity = "0..1", description = "Default: standard input.")
  private Path input = STANDARD_INPUT;

  @Option(names = "-o", paramLabel = "OUT", description = "Write this file.")
  private @Nullable Path output;

  @Option(names = "-b", description = "Write NAME.nc, where NAME is FILE's or else the dataset's.")
  private boolean writes;

  @Option(names = "-n", description = "Write NAME.cdf.")
  private boolean oldExtension;

  @Option(names = "-N", paramLabel = "NAME", description = "Use this as the dataset's name.")
  private @Nullable String datasetName;

  @Option(names = "-x", description = "Do not fill the variables that have no data.")
  private boolean noFill;

  @Option(names = "-H", description = "Leave out the data.")
  private boolean headerOnly;

  private @Nullable NcFormat format;

  @Option(
      names = {"-k", "-v"},
      paramLabel = "KIND",
      description = {
        "classic (1), 64-bit offset (2) or cdf5 (5).",
        "Default: the attribute _Format, or else classic if it has the types, or else cdf5."
      })
  void kind(String kind) {
    try {
      format = Kinds.parse(kind);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
  }

  @Option(
      names = {"-3", "-1"},
      description = "The same as -k classic.")
  void classic(boolean given) {
    format = given ? NcFormat.CDF1 : format;
  }

  @Option(names = "-6", description = "The same as -k '64-bit offset'.")
  void wideOffsets(boolean given) {
    format = given ? NcFormat.CDF2 : format;
  }

  @Option(names = "-5", description = "The same as -k cdf5.")
  void wideData(boolean given) {
    format = given ? NcFormat.CDF5 : format;
  }

  @Option(names = "-l", paramLabel = "b", description = "The same as -b.")
  void language(String language) {
    if (!language.equalsIgnoreCase("b") && !language.equalsIgnoreCase("binary")) {
      sourceCode(true);
    }
    writes = true;
  }

  @Option(
      names = {"-c", "-f"},
      hidden = true)
  void sourceCode(boolean given) {
    if (given) {
      throw new ParameterException(
          command.commandLine(), "gen writes netCDF files, not source code");
    }
  }

  @Override
  public Integer call() throws IOException {
    if (input.equals(STANDARD_INPUT)) {
      generate(System.in, "<stdin>");
      return 0;
    }
    long size = Files.size(input);
    try (InputStream in = Files.newInputStream(input);
        Progress progress = Progress.of("gen", size, size > 0)) {
      generate(counting(in, progress), input.toString());
    }
    return 0;
  }

  private void generate(InputStream in, String name) throws IOException {
    CdlReader reader = new CdlReader(in, name, format, this::warn);
    if (output == null && !writes && !oldExtension && format == null) {
      reader.readData(Destination.NOWHERE);
      return;
    }
    Definitions definitions = reader.definitions();
    Path target = output != null ? output : defaultOutput(definitions);
    if (!input.equals(STANDARD_INPUT)) {
      Replacement.refuseToReplace(input, target);
    }
    Replacement.write(
        target,
        draft -> {
          try (var destination = new FileDestination(() -> create(draft, definitions))) {
            reader.readData(headerOnly ? Destination.NOWHERE : destination);
            destination.flush();
          }
        });
  }

  private NcFile create(Path path, Definitions definitions) throws IOException {
    List<OpenOption> options = new ArrayList<>(List.of(TRUNCATE_EXISTING, definitions.format()));
    if (noFill) {
      options.add(NcOption.NO_FILL);
    }
    return NcFile.create(path, definitions.schema(), options.toArray(OpenOption[]::new));
  }

  /// A file in the working directory, whatever the text calls itself.
  private Path defaultOutput(Definitions definitions) throws IOException {
    String name;
    if (!input.equals(STANDARD_INPUT)) {
      name = String.valueOf(input.getFileName()).replaceFirst("\\.[^.]*$", "");
    } else {
      name = datasetName != null ? datasetName : definitions.datasetName();
    }
    Path path = Path.of(name + (oldExtension ? ".cdf" : ".nc"));
    if (name.isEmpty() || !path.equals(path.getFileName())) {
      throw new IOException("'" + name + "' does not make a file name; name the output with -o");
    }
    return path;
  }

  private void warn(String message) {
    command.commandLine().getErr().println(command.qualifiedName() + ": " + message);
  }

  private static InputStream counting(InputStream source, Progress progress) {
    return new FilterInputStream(source) {
      @Override
      public int read(byte[] bytes, int from, int length) throws IOException {
        int count = super.read(bytes, from, length);
        progress.advance(Math.max(count, 0));
        return count;
      }
    };
  }
}
