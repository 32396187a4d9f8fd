package dev.weft.cli.dump;

import dev.weft.cli.support.Kinds;
import dev.weft.cli.support.Names;
import dev.weft.cli.support.Progress;
import dev.weft.cli.support.Reporting;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.Variable;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// `weft dump`.
@Command(
    name = "dump",
    description = "Print a netCDF file as CDL text, as ncdump does.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {"  weft dump -h ocean.nc", "  weft dump -t -v time,salinity ocean.nc | less"})
public final class DumpCommand implements Callable<Integer> {
  private static final int BUFFER_BYTES = 1 << 16;

  @Parameters(paramLabel = "FILE", description = "A CDF-1, CDF-2 or CDF-5 file.")
  private Path path = Path.of("");

  @Option(names = "-h", description = "Print the header only.")
  private boolean headerOnly;

  @Option(names = "-c", description = "Print data for coordinate variables only.")
  private boolean coordinatesOnly;

  @Option(
      names = "-v",
      split = ",",
      paramLabel = "VAR",
      description = "Print data for these variables only.")
  private List<String> chosen = new ArrayList<>();

  @Option(names = "-k", description = "Print only the kind: classic, 64-bit offset or cdf5.")
  private boolean kindOnly;

  @Option(names = "-V", description = "Print only the format's version, as ncmpidump does.")
  private boolean versionOnly;

  @Option(names = "-s", description = "Add the kind as the attribute _Format.")
  private boolean showFormat;

  @Option(
      names = "-n",
      paramLabel = "NAME",
      description = "The dataset's name. Default: the file's, without its extension.")
  private @Nullable String name;

  @Mixin private StyleOptions styleOptions = new StyleOptions();

  private final OutputStream sink;

  /// The command that prints on standard output.
  public DumpCommand() {
    // Not System.out, which would hide a closed pipe or a full disk.
    this(new FileOutputStream(FileDescriptor.out));
  }

  /// The command that prints on `sink`.
  public DumpCommand(OutputStream sink) {
    this.sink = sink;
  }

  /// The command for `dump FILE` or `dump -h FILE`.
  public DumpCommand(Path path, boolean headerOnly) {
    this();
    this.path = path;
    this.headerOnly = headerOnly;
  }

  @Override
  public Integer call() throws IOException {
    Style style = styleOptions.style();
    OutputStream out = new BufferedOutputStream(new Reporting(sink), BUFFER_BYTES);
    try (NcFile file = NcFile.open(path)) {
      try {
        print(file, style, out);
      } finally {
        out.flush();
      }
    } catch (Reporting.ReaderLeft _) {
      // Whoever read the output, such as head or less, has seen enough.
    }
    return 0;
  }

  private void print(NcFile file, Style style, OutputStream out) throws IOException {
    if (kindOnly || versionOnly) {
      String line = kindOnly ? Kinds.name(file.format()) : versionLine(file);
      new Text().add(line).add('\n').drainTo(out);
      return;
    }
    Set<String> named = new HashSet<>();
    for (String variable : chosen) {
      // In netCDF-4's paths, a slash at the start stands for the root group.
      named.add(Names.variable(file, variable.replaceFirst("^/", "")).name());
    }
    new HeaderPrinter(style, out).print(file, datasetName(), showFormat);
    if (!headerOnly && !file.schema().variables().isEmpty()) {
      new Text().add("data:\n").drainTo(out);
      List<Variable> variables =
          file.variables().stream()
              .filter(each -> named.isEmpty() || named.contains(each.name()))
              .filter(each -> !coordinatesOnly || isCoordinate(each, file))
              .toList();
      long bytes = variables.stream().mapToLong(v -> v.elementCount() * v.type().size()).sum();
      try (Progress progress = Progress.of("dump", bytes, goesToFile())) {
        new DataPrinter(file.schema(), style, out, progress).print(variables);
      }
    }
    new Text().add("}\n").drainTo(out);
  }

  /// A bar would disturb a terminal or pager that shows the text, and only a file can seek.
  private boolean goesToFile() {
    try {
      return sink instanceof FileOutputStream stream && stream.getChannel().position() >= 0;
    } catch (IOException _) {
      return false;
    }
  }

  private static boolean isCoordinate(Variable variable, NcFile file) {
    return variable.shape().length == 1 && file.schema().dimension(variable.name()).isPresent();
  }

  private String versionLine(NcFile file) {
    String remark =
        switch (file.format()) {
          case CDF1 -> "";
          case CDF2 -> " (large file)";
          case CDF5 -> " (big variables)";
        };
    return datasetName() + " file format: " + file.format() + remark;
  }

  private String datasetName() {
    if (name != null) {
      return name;
    }
    String fileName = String.valueOf(path.getFileName());
    int dot = fileName.lastIndexOf('.');
    return dot < 0 ? fileName : fileName.substring(0, dot);
  }
}
