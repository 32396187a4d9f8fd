package dev.weft.cli.copy;

import dev.weft.cli.support.Kinds;
import dev.weft.cli.support.Names;
import dev.weft.cli.support.Ranks;
import dev.weft.cli.support.Replacement;
import dev.weft.cli.support.Sizes;
import dev.weft.cli.support.Subset;
import dev.weft.comm.Comm;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `weft copy`, which stands in for `nccopy`.
@Command(
    name = "copy",
    sortOptions = false,
    description = "Copy, convert or subset a netCDF file, in parallel.",
    footer = {
      "%nExamples:",
      "  weft copy -k cdf5 old.nc new.nc",
      "  weft copy -V time,temperature -d time,0,-1,10 heat.nc every-tenth.nc"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class CopyCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "IN", description = "The file to read.")
  private Path input;

  @Parameters(index = "1", paramLabel = "OUT", description = "The file to make or replace.")
  private Path output;

  @Option(
      names = {"-k", "--kind"},
      paramLabel = "KIND",
      description = "classic, 64-bit-offset or cdf5 (default: that of IN).")
  void kind(String name) {
    try {
      format = Kinds.parse(name);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }

  @Option(
      names = {"-v", "--data"},
      paramLabel = "VAR",
      split = ",",
      description = "Define all variables, but copy the data of only these.")
  private List<String> withData = new ArrayList<>();

  @Option(
      names = {"-V", "--variables"},
      paramLabel = "VAR",
      split = ",",
      description = "Define and copy only these variables.")
  private List<String> onlyThese = new ArrayList<>();

  @Option(
      names = {"-d", "--dimension"},
      paramLabel = Subset.LABEL,
      description =
          "Keep only these indices. They start at 0, LAST is kept too, and -1 is the end.")
  private List<String> ranges = new ArrayList<>();

  @Option(
      names = {"-u", "--fix-records"},
      description = "Give the unlimited dimension a fixed length.")
  private boolean fixRecords;

  @Option(
      names = {"-m", "--buffer"},
      paramLabel = "SIZE",
      converter = Sizes.class,
      description = "The buffer of each rank (default: 1MiB).")
  private long bufferBytes = 1 << 20;

  @Mixin private Ranks ranks = new Ranks();

  private @Nullable NcFormat format;

  /// The command that picocli makes.
  public CopyCommand() {}

  /// The command for `copy IN OUT`.
  public CopyCommand(Path input, Path output) {
    this.input = input;
    this.output = output;
  }

  @Option(names = "-3", description = "The same as -k classic.")
  void classic(boolean given) {
    format = given ? NcFormat.CDF1 : format;
  }

  @Option(names = "-6", description = "The same as -k 64-bit-offset.")
  void offset64(boolean given) {
    format = given ? NcFormat.CDF2 : format;
  }

  @Option(names = "-5", description = "The same as -k cdf5.")
  void cdf5(boolean given) {
    format = given ? NcFormat.CDF5 : format;
  }

  @Option(names = "-r", description = "Ignored; nccopy holds IN in memory.")
  boolean inputInMemory;

  @Option(names = "-w", description = "Ignored; nccopy holds OUT in memory.")
  boolean outputInMemory;

  @Override
  public Integer call() {
    if (!withData.isEmpty() && !onlyThese.isEmpty()) {
      throw new ParameterException(spec.commandLine(), "give -v or -V, not both");
    }
    ranks.run(this::copy);
    return 0;
  }

  private void copy(Comm comm) throws IOException {
    Replacement.refuseToReplace(input, output);
    try (NcFile in = NcFile.open(comm, input)) {
      var plan =
          new CopyPlan(
              in.schema(),
              new Subset(in, ranges),
              listed(in, onlyThese),
              listed(in, onlyThese.isEmpty() ? withData : onlyThese),
              fixRecords);
      var copier = new Copier(comm, in, plan, bufferBytes);
      NcFormat kind = Objects.requireNonNullElse(format, in.format());
      Replacement.write(comm, output, draft -> copier.copyTo(draft, kind));
    }
  }

  /// An empty list stands for all variables.
  private static Predicate<String> listed(NcFile file, List<String> names) {
    Set<String> stored =
        names.stream().map(name -> Names.variable(file, name).name()).collect(Collectors.toSet());
    return name -> stored.isEmpty() || stored.contains(name);
  }
}
