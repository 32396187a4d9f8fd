package dev.weft.cli.inspect;

import dev.weft.cli.support.Launcher;
import dev.weft.cli.support.Names;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `weft offsets`, which stands in for `ncoffsets`.
@Command(
    name = "offsets",
    sortOptions = false,
    description = "Show where the header and each variable lie in a netCDF file.",
    footer = {"%nExample:", "  weft offsets -s -g -v temperature heat.nc"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class OffsetsCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "The file to look at.")
  private Path path;

  @Option(
      names = {"-v", "--variables"},
      paramLabel = "VAR",
      split = ",",
      description = "Show only these variables.")
  private List<String> listed = new ArrayList<>();

  @Option(
      names = {"-s", "--sizes"},
      description = "Show each size; for a record variable, that of one record.")
  private boolean sizes;

  @Option(
      names = {"-g", "--gaps"},
      description = "Show the gap before each variable.")
  private boolean gaps;

  @Option(
      names = {"-r", "--records"},
      description = "Show every record, and not only the first.")
  private boolean everyRecord;

  @Option(
      names = {"-x", "--any-gaps"},
      description = "Print only 1 if there are gaps between fixed variables, else 0.")
  private boolean anyGaps;

  /// The command that picocli makes.
  public OffsetsCommand() {}

  @Override
  public Integer call() throws IOException {
    if (!Launcher.isFirstProcess()) {
      return 0;
    }
    PrintWriter out = spec.commandLine().getOut();
    try (NcFile file = NcFile.open(path)) {
      List<Variable> shown =
          listed.isEmpty()
              ? file.variables()
              : listed.stream().map(name -> Names.variable(file, name)).toList();
      var report = new OffsetReport(file, sizes, gaps, everyRecord);
      if (anyGaps) {
        out.println(report.hasGapsBetweenFixedVariables() ? 1 : 0);
      } else {
        report.print(shown, out);
      }
    }
    return 0;
  }
}
