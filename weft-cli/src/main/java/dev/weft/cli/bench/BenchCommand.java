package dev.weft.cli.bench;

import dev.weft.cli.support.Ranks;
import dev.weft.comm.Comm;
import dev.weft.comm.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `weft bench`.
@Command(
    name = "bench",
    customSynopsis = "weft bench [-h] [-n RANKS] [WORKLOAD...] [SETTING=VALUE...]",
    description = {
      "Time parallel writes and reads in standard access patterns.",
      "Prints, for each workload, the median seconds from open to close, and those of the first"
          + " pass. Every value read is checked."
    },
    footer = {
      "%nWorkloads (default: all, and e3sm only with a map):",
      "  slab block cyclic transposed ghost records tiny irregular darray ordered",
      "  e3sm MAP     a history file of the climate model, from its decomposition map",
      "  floor        plain system calls, with no library",
      "%nSettings:",
      "  a=N b=N c=N  the sizes; see benchmarks/peers/WORKLOADS.md",
      "  repeats=N    timed passes after the first (default: 5)",
      "  warm=N       also time again after N more seconds of passes",
      "  dir=DIR      write DIR/weft-WORKLOAD, and keep it (default: a temporary file)",
      "%nExamples:",
      "  weft bench -n 2 block cyclic",
      "  mpiexec -n 8 weft bench slab a=1024 dir=/scratch"
    })
public final class BenchCommand implements Runnable {
  @Spec private CommandSpec spec = CommandSpec.create();

  @Mixin private Ranks ranks = new Ranks();

  @Parameters(hidden = true)
  private List<String> words = new ArrayList<>();

  BenchCommand() {}

  @Override
  public void run() {
    Agenda agenda;
    try {
      agenda = new Agenda(words);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()));
    }
    ranks.run(comm -> runAll(comm, agenda));
  }

  private void runAll(Comm comm, Agenda agenda) throws IOException {
    Path kept = agenda.folder();
    Path folder = kept != null ? kept : temporaryFolder(comm);
    for (Benchmark benchmark : agenda.benchmarks()) {
      Path file = folder.resolve("weft-" + benchmark);
      boolean removes = kept == null && comm.rank() == 0;
      if (removes) {
        file.toFile().deleteOnExit();
      }
      measure(comm, agenda, benchmark, file);
      if (removes) {
        Files.delete(file);
      }
    }
  }

  private void measure(Comm comm, Agenda agenda, Benchmark benchmark, Path file)
      throws IOException {
    Workload workload = benchmark.prepare(comm, agenda.scale(benchmark), agenda.map());
    Timing write = Timing.of(comm, workload, Direction.WRITE, file, agenda.repeats());
    Timing read = Timing.of(comm, workload, Direction.READ, file, agenda.repeats());
    String warm = warmFields(comm, agenda, workload, file);
    if (comm.rank() == 0) {
      spec.commandLine()
          .getOut()
          .format(
              Locale.ROOT,
              "%s\tbytes=%d\twrite=%.6f\tread=%.6f\tfirst_write=%.6f\tfirst_read=%.6f%s%n",
              benchmark,
              workload.bytes(),
              write.median(),
              read.median(),
              write.first(),
              read.first(),
              warm);
    }
  }

  /// The usual passes can be over before the JIT compiler has finished.
  private static String warmFields(Comm comm, Agenda agenda, Workload workload, Path file)
      throws IOException {
    String fields = "";
    double end = Comm.time() + agenda.warmSeconds();
    for (boolean more = agenda.warmSeconds() > 0; more; ) {
      more = comm.allreduce(end - Comm.time(), Op.MAX) > 0;
      double write = Timing.of(comm, workload, Direction.WRITE, file, agenda.repeats()).median();
      double read = Timing.of(comm, workload, Direction.READ, file, agenda.repeats()).median();
      fields = String.format(Locale.ROOT, "\twarm_write=%.6f\twarm_read=%.6f", write, read);
    }
    return fields;
  }

  private static Path temporaryFolder(Comm comm) throws IOException {
    String name = "";
    if (comm.rank() == 0) {
      Path folder = Files.createTempDirectory("weft-bench");
      folder.toFile().deleteOnExit();
      name = folder.toString();
    }
    return Path.of(Ranks.fromFirst(comm, name));
  }
}
