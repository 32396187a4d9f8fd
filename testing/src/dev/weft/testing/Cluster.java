package dev.weft.testing;

import dev.weft.testing.Outside.Mpi;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// An engine and a number of ranks to run [Scenarios] or a program on.
///
/// @param launcher the words before the `java` command; none for thread ranks
/// @param jvmFlags thread ranks with none run their scenarios in the tests' own JVM
public record Cluster(
    String name, int ranks, Supplier<List<String>> launcher, List<String> jvmFlags) {
  /// Several JVMs on two cores start sooner with these, and tests are too short to miss them.
  private static final List<String> QUICK_START =
      List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xmx1g");

  /// Thread ranks.
  public static Cluster threads(int ranks) {
    return new Cluster(ranks + " threads", ranks, List::of, List.of());
  }

  /// Processes on this machine, which talk through shared memory.
  public static Cluster mpi(Mpi mpi, int ranks) {
    return new Cluster(ranks + " on " + mpi, ranks, () -> mpi.launch(ranks), QUICK_START);
  }

  /// Processes on two pretended nodes that talk over TCP, the first half of the ranks on one and
  /// the rest on the other. `testing/two-nodes` gives each node a network namespace and a host
  /// name; they share the file system. It needs `unshare`, `ip` and the right to make user
  /// namespaces, and the test is skipped without them.
  public static Cluster twoNodes(Mpi mpi, int ranks) {
    Supplier<List<String>> launcher =
        () -> {
          String script = Outside.root().resolve("testing/two-nodes").toString();
          String mpiexec = mpi.home().resolve("bin/mpiexec").toString();
          int status = Outside.run(Duration.ofSeconds(30), script, "--try").status();
          Outside.require(status == 0, "a network namespace");
          return List.of(script, mpiexec, Integer.toString(ranks));
        };
    return new Cluster(ranks + " on two nodes of " + mpi, ranks, launcher, QUICK_START);
  }

  /// The same ranks, in JVMs with more flags, such as `-Dweft.check=true`.
  public Cluster with(String... flags) {
    List<String> all = new ArrayList<>(jvmFlags);
    all.addAll(List.of(flags));
    return new Cluster(name + " " + String.join(" ", flags), ranks, launcher, all);
  }

  /// The same processes, with one more environment variable.
  public Cluster withVariable(String variable, String value) {
    Supplier<List<String>> words =
        () -> Outside.process(launcher.get(), "env", variable + "=" + value).command();
    return new Cluster(name + " " + variable + "=" + value, ranks, words, jvmFlags);
  }

  /// The command that runs `main` so that its `Weft.run(body)` gets these ranks.
  public List<String> command(Class<?> main, Object... arguments) {
    List<String> flags = new ArrayList<>(jvmFlags);
    flags.add("-Dweft.ranks=" + ranks);
    List<String> words = new ArrayList<>(launcher.get());
    words.addAll(Outside.java(main, flags.toArray(String[]::new)));
    words.addAll(Outside.process(arguments).command());
    return words;
  }

  @Override
  public String toString() {
    return name;
  }
}
