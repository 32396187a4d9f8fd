package dev.weft.cli.inspect;

import dev.weft.cli.support.Errors;
import dev.weft.cli.support.Launcher;
import dev.weft.netcdf.NcCheck;
import dev.weft.netcdf.NcFault;
import dev.weft.netcdf.NcFault.Kind;
import dev.weft.netcdf.NcFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `weft check`, which stands in for `ncvalidator`.
@Command(
    name = "check",
    sortOptions = false,
    description = {
      "Check files strictly against the classic netCDF format.",
      "Lists each fault with its byte offset. Exits with 0 if all are valid, else 1."
    },
    footer = {"%nExample:", "  weft check -x *.nc"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class CheckCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(arity = "1..*", paramLabel = "FILE", description = "The files to check.")
  private List<Path> files;

  @Option(
      names = {"-x", "--repair"},
      description = "Set bad padding in the header to zero, in place.")
  private boolean repair;

  @Option(
      names = {"-t", "--trace"},
      description = "Also print the layout that was found, as 'weft offsets -sg' does.")
  private boolean trace;

  @Option(
      names = {"-q", "--quiet"},
      description = "Print no findings; only set the exit status.")
  private boolean quiet;

  /// The command that picocli makes.
  public CheckCommand() {}

  @Override
  public Integer call() {
    if (!Launcher.isFirstProcess()) {
      return 0;
    }
    int status = 0;
    for (Path file : files) {
      try {
        status |= check(file) ? 0 : 1;
      } catch (IOException e) {
        status |= Errors.report(spec, e);
      }
    }
    return status;
  }

  private boolean check(Path file) throws IOException {
    NcCheck check = NcCheck.of(file);
    if (repair) {
      check.repairPadding().forEach(fault -> print(file, fault, "repaired"));
      check = NcCheck.of(file);
    }
    for (NcFault fault : check.faults()) {
      print(file, fault, fault.kind() == Kind.WARNING ? "warning" : "error");
    }
    if (trace && check.format().isPresent() && !quiet) {
      try (NcFile opened = NcFile.open(file)) {
        new OffsetReport(opened, true, true, false)
            .print(opened.variables(), spec.commandLine().getOut());
      }
    }
    if (check.isValid()) {
      print(
          "File \""
              + file
              + "\" is a valid NetCDF classic "
              + check.format().orElseThrow()
              + " file.");
    } else {
      String advice = check.isRepairable() ? " With -x, its padding is repaired." : "";
      print("File \"" + file + "\" fails to conform with the classic netCDF format." + advice);
    }
    return check.isValid();
  }

  private void print(Path file, NcFault fault, String verdict) {
    print(
        "%s: byte %s (0x%x): %s: %s"
            .formatted(file, fault.offset(), fault.offset(), verdict, fault.problem()));
  }

  private void print(String line) {
    if (!quiet) {
      spec.commandLine().getOut().println(line);
    }
  }
}
