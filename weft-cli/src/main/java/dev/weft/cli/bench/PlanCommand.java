package dev.weft.cli.bench;

import dev.weft.cli.support.Launcher;
import dev.weft.cli.support.Sizes;
import dev.weft.datatype.Datatype;
import dev.weft.io.AccessPlan;
import dev.weft.io.Hints;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `weft plan`.
@Command(
    name = "plan",
    sortOptions = false,
    customSynopsis = {
      "weft plan [OPTION...] AGGREGATORS FIRST_BYTE LAST_BYTE",
      "       weft plan [OPTION...] -n RANKS WORKLOAD [a=N] [b=N] [c=N]"
    },
    description = {
      "Show the realms, rounds, messages and I/O calls of a collective write.",
      "Runs the real planner for processes on a cluster, with no I/O. A workload is one of"
          + " 'weft bench', and its first call is planned."
    },
    footer = {
      "%nExamples:",
      "  weft plan 3 100 1099",
      "  weft plan -n 16384 --grid block a=4096 b=4096 c=4096"
    })
public final class PlanCommand implements Runnable {
  private static final long LARGEST_FILE = 1L << 62;

  @Spec private CommandSpec spec = CommandSpec.create();

  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "RANKS",
      description = "The job's ranks (default: 64).")
  private int ranks = 64;

  @Option(
      names = "--per-node",
      paramLabel = "RANKS",
      description = "The ranks on each node (default: 32).")
  private int perNode = 32;

  @Option(names = "--grid", description = "Split the block workload along all three dimensions.")
  private boolean grid;

  @Option(names = "--hints", paramLabel = "KEY=VALUE;...", description = "The file's hints.")
  private String hints = "";

  @Option(names = "--all", description = "Print every realm.")
  private boolean all;

  @Parameters(hidden = true, arity = "1..*", paramLabel = "WORKLOAD")
  private List<String> words = new ArrayList<>();

  PlanCommand() {}

  @Override
  public void run() {
    if (!Launcher.isFirstProcess()) {
      return;
    }
    if (words.getFirst().matches("[-\\d].*")) {
      new PlanReport(planBounds(), spec.commandLine().getOut()).printRealms(true);
    } else {
      var report = new PlanReport(planWorkload(), spec.commandLine().getOut());
      report.printSummary();
      report.printRealms(all);
      report.printLoads();
    }
    spec.commandLine().getOut().flush();
  }

  /// Realms repeat as in ROMIO's simulator, unless a hint is for those that do not.
  private AccessPlan planBounds() {
    if (words.size() != 3) {
      throw new IllegalArgumentException("give the aggregators, the first byte and the last byte");
    }
    long aggregators = Sizes.parse(words.get(0));
    long first = Sizes.parse(words.get(1));
    long last = Sizes.parse(words.get(2));
    if (aggregators < 1 || aggregators > AccessPlan.MAX_RANKS) {
      throw new IllegalArgumentException(
          "%d aggregators: a plan takes 1 to %d".formatted(aggregators, AccessPlan.MAX_RANKS));
    }
    if (last >= LARGEST_FILE) {
      throw new IllegalArgumentException("the last byte must lie below " + LARGEST_FILE);
    }
    if (last < first) {
      throw new IllegalArgumentException(
          "the last byte, %d, lies before the first, %d".formatted(last, first));
    }
    Datatype range = Datatype.hindexedBlock(last - first + 1, new long[] {first}, Datatype.BYTE);
    Hints settings = Hints.parse(hints).with("romio_cb_write", "enable");
    if (Collections.disjoint(
        settings.asMap().keySet(),
        List.of("romio_cb_pfr", "striping_unit", "romio_min_fdomain_size"))) {
      settings = settings.with("romio_cb_pfr", "automatic");
    }
    return AccessPlan.ofWrite(
        (int) aggregators, 1, settings, rank -> Datatype.contiguous(rank == 0 ? 1 : 0, range));
  }

  private AccessPlan planWorkload() {
    if (words.contains(Benchmark.E3SM.toString())) {
      throw FilePatterns.none(Benchmark.E3SM);
    }
    var agenda = new Agenda(words);
    Benchmark benchmark = agenda.benchmarks().getFirst();
    if (agenda.benchmarks().size() > 1 || (grid && benchmark != Benchmark.BLOCK)) {
      throw new IllegalArgumentException(
          grid ? "--grid is for the block workload" : "name one workload");
    }
    Scale scale = agenda.scale(benchmark);
    return AccessPlan.ofWrite(
        ranks,
        perNode,
        Hints.parse(hints),
        grid ? FilePatterns.grid(scale, ranks) : FilePatterns.of(benchmark, scale, ranks));
  }
}
