package dev.weft.cli.diff;

import dev.weft.cli.support.Names;
import dev.weft.cli.support.Ranks;
import dev.weft.comm.Comm;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcVariable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `weft diff`, which stands in for `ncmpidiff` and `cdfdiff`.
@Command(
    name = "diff",
    sortOptions = false,
    exitCodeOnExecutionException = 2,
    description = {
      "Compare two netCDF files, in parallel.",
      "Exits with 0 if they are the same, 1 if they differ, and 2 on trouble."
    },
    footer = {"%nExample:", "  weft diff -v temperature -t 1e-6,1e-4 expected.nc heat.nc"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DiffCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Parameters(index = "0", paramLabel = "A", description = "The first file.")
  private Path first;

  @Parameters(index = "1", paramLabel = "B", description = "The second file.")
  private Path second;

  @Option(
      names = {"-h", "--header"},
      description = "Compare the headers, and no data but that of -v.")
  private boolean header;

  @Option(
      names = {"-v", "--variables"},
      paramLabel = "VAR",
      split = ",",
      description = "Compare only these variables' types, shapes and data.")
  private List<String> listed = new ArrayList<>();

  @Option(
      names = {"-t", "--tolerance"},
      paramLabel = "DIFF[,RATIO]",
      converter = Tolerance.Converter.class,
      description = "Values differ only if |x-y| > DIFF and |x-y| / max(|x|,|y|) > RATIO.")
  private @Nullable Tolerance tolerance;

  @Option(
      names = {"-b", "--verbose"},
      description = "Also list the variables whose data is the same.")
  private boolean verbose;

  @Option(
      names = {"-q", "--quiet"},
      description = "Print nothing but the differences.")
  private boolean quiet;

  @Mixin private Ranks ranks = new Ranks();

  /// Every rank sets this, to the same value.
  private volatile boolean different;

  /// The command that picocli makes.
  public DiffCommand() {}

  /// The command for `diff A B`.
  public DiffCommand(Path first, Path second) {
    this.first = first;
    this.second = second;
  }

  @Override
  public Integer call() {
    ranks.run(this::compare);
    return different ? 1 : 0;
  }

  private void compare(Comm comm) throws IOException {
    try (NcFile a = NcFile.open(comm, first);
        NcFile b = NcFile.open(comm, second)) {
      List<String> names = namesWithData(a, b);
      List<String> definitions =
          comparesWholeHeader()
              ? HeaderComparison.whole(a, b)
              : HeaderComparison.variables(a, b, names);
      var data =
          new DataComparison(a, b, names, Objects.requireNonNullElse(tolerance, Tolerance.NONE));
      data.run(comm);
      long differing = IntStream.range(0, data.size()).filter(data::differs).count();
      different = !definitions.isEmpty() || differing > 0;
      if (comm.rank() == 0) {
        report(definitions, data, differing);
      }
    }
  }

  private boolean comparesWholeHeader() {
    return header || listed.isEmpty();
  }

  private List<String> namesWithData(NcFile a, NcFile b) {
    if (listed.isEmpty() && !header) {
      return a.schema().variables().stream().map(NcVariable::name).toList();
    }
    return listed.stream()
        .map(name -> b.findVariable(name).orElseGet(() -> Names.variable(a, name)).name())
        .distinct()
        .toList();
  }

  private void report(List<String> definitions, DataComparison data, long differing)
      throws IOException {
    PrintWriter out =
        spec == null
            ? new PrintWriter(System.out, false, System.out.charset())
            : spec.commandLine().getOut();
    definitions.forEach(difference -> out.println("DIFF: " + difference));
    for (int i = 0; i < data.size(); i++) {
      if (data.differs(i)) {
        out.println("DIFF: " + data.describe(i));
      } else if (verbose && !quiet) {
        out.println("SAME: variable '" + data.variable(i).name() + "'");
      }
    }
    if (!quiet) {
      summarise(out, definitions.size(), data.size(), differing);
    }
    out.flush();
  }

  /// Scripts look for these words in the output of PnetCDF's tools.
  private void summarise(PrintWriter out, int inHeader, int compared, long differing) {
    if (inHeader > 0) {
      out.println("Number of differences in header: " + inHeader);
    } else if (comparesWholeHeader()) {
      out.println("Headers of two files are the same");
    }
    if (differing > 0) {
      out.println("Number of differences in variables: " + differing);
    } else if (inHeader > 0 && compared > 0) {
      out.println("No differences in the data that could be compared");
    } else if (inHeader == 0 && !listed.isEmpty()) {
      out.println("Compared variable(s) are the same");
    } else if (inHeader == 0 && !header) {
      out.println("All variables of two files are the same");
    }
  }
}
