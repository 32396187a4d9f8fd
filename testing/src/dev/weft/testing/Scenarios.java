package dev.weft.testing;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.Weft;
import dev.weft.comm.Comm;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;

/// Runs the [Scenario] methods of some classes on any engine, and reports each as a test.
///
/// ```java
/// @TestFactory
/// Stream<DynamicNode> everyEngine(@TempDir Path folder) {
///   return Scenarios.of(folder, FileScenarios.class)
///       .on(Cluster.threads(3), Cluster.mpi(OPEN_MPI, 3), Cluster.twoNodes(MPICH, 4));
/// }
/// ```
///
/// Each scenario has a `Weft.run` of its own, but all those of a [Cluster] share one job, so JVMs
/// start once. A scenario that fails or hangs ends that job, and the rest go on in a new one.
/// [Cluster#twoNodes] tests the path between nodes: it puts the ranks in two network namespaces,
/// with TCP between them. `-Dscenario=REGEX` runs only the scenarios whose `Class.method` has a
/// match.
public final class Scenarios {
  private static final Duration LIMIT = Duration.ofSeconds(Long.getLong("scenario.seconds", 60));
  private static final String PASSED = ".passed";

  private final Path folder;
  private final List<Method> methods;

  private Scenarios(Path folder, List<Method> methods) {
    this.folder = folder;
    this.methods = methods;
  }

  /// The scenarios of `suites`, which keep their files under `folder`.
  public static Scenarios of(Path folder, Class<?>... suites) {
    return new Scenarios(folder, chosen(Arrays.stream(suites)));
  }

  static List<Method> chosen(Stream<Class<?>> suites) {
    String wanted = ".*(" + System.getProperty("scenario", "") + ").*";
    return suites.flatMap(Scenarios::in).filter(method -> name(method).matches(wanted)).toList();
  }

  /// A container of tests for each cluster.
  public Stream<DynamicNode> on(Cluster... clusters) {
    return Arrays.stream(clusters).map(cluster -> dynamicContainer(cluster.name(), tests(cluster)));
  }

  private Stream<DynamicNode> tests(Cluster cluster) {
    List<Method> fitting =
        methods.stream().filter(method -> fits(method, cluster.ranks())).toList();
    Map<Method, Optional<String>> failures = new HashMap<>();
    return fitting.stream()
        .map(method ->
            dynamicTest(
                name(method),
                () -> {
                  if (!failures.containsKey(method)) {
                    var rest = fitting.subList(fitting.indexOf(method), fitting.size());
                    failures.putAll(run(cluster, rest));
                  }
                  if (failures.get(method).isPresent()) {
                    throw new AssertionError(failures.get(method).get());
                  }
                }));
  }

  /// Runs at least the first scenario, and returns how each of those that it ran has failed.
  private Map<Method, Optional<String>> run(Cluster cluster, List<Method> scenarios)
      throws IOException {
    Path job = Files.createTempDirectory(folder, "job");
    if (cluster.jvmFlags().isEmpty()) {
      runHere(cluster, scenarios.getFirst(), job);
      return Map.of(scenarios.getFirst(), Optional.empty());
    }
    List<String> names =
        scenarios.stream().map(m -> m.getDeclaringClass().getName() + "#" + m.getName()).toList();
    Cluster limited = cluster.with("-Dscenario.seconds=" + LIMIT.toSeconds());
    Outside.Result result =
        Outside.run(LIMIT.multipliedBy(5), limited.command(Scenarios.class, job, names));
    Map<Method, Optional<String>> failures = new HashMap<>();
    for (Method method : scenarios) {
      boolean passed =
          Files.exists(job.resolve(name(method) + PASSED))
              && (result.status() == 0 || !method.equals(scenarios.getLast()));
      String failure = name(method) + " on " + cluster + ": " + result;
      failures.put(method, passed ? Optional.empty() : Optional.of(failure));
      if (!passed) {
        break;
      }
    }
    return Map.copyOf(failures);
  }

  private static void runHere(Cluster cluster, Method method, Path job) {
    Thread caller = Thread.currentThread();
    CompletableFuture<Void> watch = unlessEndedInTime(caller::interrupt);
    try {
      Weft.run(cluster.ranks(), comm -> invoke(method, comm, job));
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(name(method) + " on " + cluster + ": " + e, e);
    } finally {
      watch.cancel(false);
      Thread.interrupted();
    }
  }

  /// One process of a job. The arguments are its folder, then the scenarios as `class#method`.
  public static void main(String[] arguments) throws ReflectiveOperationException, IOException {
    Path job = Path.of(arguments[0]);
    for (String scenario : List.of(arguments).subList(1, arguments.length)) {
      String[] parts = scenario.split("#", 2);
      Method method =
          in(Class.forName(parts[0]))
              .filter(each -> each.getName().equals(parts[1]))
              .findFirst()
              .orElseThrow();
      if (runOrHalt(method, job)) {
        Files.createFile(job.resolve(name(method) + PASSED));
      }
    }
  }

  /// Runs a scenario on this JVM's ranks if it fits them, and tells whether rank 0 is among them.
  static boolean runOrHalt(Method method, Path job) {
    CompletableFuture<Void> watch = unlessEndedInTime(Scenarios::reportHang);
    AtomicBoolean first = new AtomicBoolean();
    Weft.run(comm -> {
      if (fits(method, comm.size())) {
        invoke(method, comm, job);
      }
      if (comm.rank() == 0) {
        first.set(true);
      }
    });
    watch.cancel(false);
    return first.get();
  }

  private static void invoke(Method method, Comm comm, Path job) throws Throwable {
    method.setAccessible(true);
    try {
      if (method.getParameterCount() == 1) {
        method.invoke(null, comm);
      } else {
        method.invoke(null, comm, Files.createDirectories(job.resolve(name(method))));
      }
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static CompletableFuture<Void> unlessEndedInTime(Runnable alarm) {
    return CompletableFuture.runAsync(
        alarm, CompletableFuture.delayedExecutor(LIMIT.toSeconds(), TimeUnit.SECONDS));
  }

  private static void reportHang() {
    StringBuilder text = new StringBuilder("the scenario outlasted " + LIMIT + "\n");
    Thread.getAllStackTraces()
        .forEach((thread, stack) ->
            Arrays.stream(stack)
                .filter(frame -> frame.getClassName().startsWith("dev.weft."))
                .forEach(frame -> text.append(thread.getName() + " at " + frame + "\n")));
    System.err.print(text);
    Runtime.getRuntime().halt(3);
  }

  private static Stream<Method> in(Class<?> suite) {
    return Arrays.stream(suite.getDeclaredMethods())
        .filter(method -> method.isAnnotationPresent(Scenario.class))
        .sorted(Comparator.comparing(Method::getName));
  }

  private static boolean fits(Method method, int ranks) {
    Scenario scenario = method.getAnnotation(Scenario.class);
    return scenario.minRanks() <= ranks && ranks <= scenario.maxRanks();
  }

  private static String name(Method method) {
    return method.getDeclaringClass().getSimpleName() + "." + method.getName();
  }
}
