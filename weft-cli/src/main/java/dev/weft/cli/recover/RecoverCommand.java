package dev.weft.cli.recover;

import dev.weft.cli.support.Launcher;
import dev.weft.cli.support.Ranks;
import dev.weft.cli.support.Sizes;
import dev.weft.comm.Comm;
import dev.weft.netcdf.NcRecovery;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `weft recover`.
@Command(
    name = "recover",
    sortOptions = false,
    description = {
      "Replay the burst-buffer logs that a dead job left.",
      "Every write that had returned goes into the file. If this is killed, run it again."
    },
    footer = {"%nExample:", "  weft recover -n 4 history.nc"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class RecoverCommand implements Callable<Integer> {
  private static final int MOST_NAMES = 5;

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "The netCDF file that the job was writing.")
  private Path file;

  @ArgGroup private Mode mode = new Mode();

  @Mixin private Ranks ranks = new Ranks();

  static final class Mode {
    @Option(names = "--list", description = "Print the writes in the logs, and change nothing.")
    boolean list;

    @Option(
        names = "--salvage",
        description = "Replay damaged or incomplete logs as far as they go.")
    boolean salvage;

    @Option(names = "--discard", description = "Delete the logs, and lose their writes.")
    boolean discard;
  }

  /// The command that picocli makes.
  public RecoverCommand() {}

  @Override
  public Integer call() throws IOException {
    if (!mode.list && !mode.discard) {
      ranks.run(this::replay);
    } else if (mode.list && Launcher.isFirstProcess()) {
      list(spec.commandLine().getOut());
    } else if (Launcher.isFirstProcess()) {
      NcRecovery.discard(file);
    }
    return 0;
  }

  private void replay(Comm comm) throws IOException {
    NcRecovery.Outcome outcome =
        mode.salvage ? NcRecovery.salvageAll(comm, file) : NcRecovery.replayAll(comm, file);
    if (comm.rank() == 0) {
      String replayed =
          outcome.writes() == 0
              ? "nothing to replay"
              : "replayed %d writes, %s".formatted(outcome.writes(), Sizes.format(outcome.bytes()));
      String torn =
          outcome.tornLogs() == 0
              ? ""
              : "; dropped %d that had not returned".formatted(outcome.tornLogs());
      spec.commandLine().getOut().printf("%s: %s%s%n", file, replayed, torn);
    }
  }

  private void list(PrintWriter out) throws IOException {
    List<NcRecovery.Write> writes = NcRecovery.list(file);
    out.println("call\trank\tbytes\tvariables\tlog\toffset");
    for (NcRecovery.Write write : writes) {
      List<String> names = write.variables();
      String shown = String.join(",", names.subList(0, Math.min(names.size(), MOST_NAMES)));
      String more =
          names.size() > MOST_NAMES ? " and " + (names.size() - MOST_NAMES) + " more" : "";
      out.printf(
          "%d\t%d\t%d\t%s\t%s\t%d%n",
          write.call(), write.rank(), write.bytes(), shown + more, write.log(), write.offset());
    }
  }
}
