package dev.weft.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.opentest4j.TestAbortedException;

/// What tests take from outside the project: other people's programs, real files, and processes.
///
/// `scripts/test` installs the programs. One that is absent skips the test that asks for it, or
/// fails that test when the environment has `CI=true`.
public final class Outside {
  private static final Path PEERS =
      fromEnvironment("WEFT_PEERS", Path.of(System.getProperty("user.home"), ".cache/weft-peers"));

  private static boolean built;

  private Outside() {}

  /// The MPI libraries that tests run on, each confined to shared memory and loopback.
  public enum Mpi {
    OPEN_MPI("ompi"),
    MPICH("mpich");

    private final String folder;

    Mpi(String folder) {
      this.folder = folder;
    }

    /// The installation, with `bin`, `lib` and `include` inside.
    public Path home() {
      return installed(folder);
    }

    /// The variables that a job needs. [#launch] sets them itself.
    public Map<String, String> environment() {
      return Map.of(
          "OMPI_ALLOW_RUN_AS_ROOT", "1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
          "OMPI_MCA_pml", "ob1",
          "OMPI_MCA_btl", "self,sm",
          "OMPI_MCA_osc", "^ucx",
          "UCX_TLS", "self,sm");
    }

    /// The words that, put before a command, start it as `ranks` processes. The list is mutable.
    public List<String> launch(int ranks) {
      List<String> words = new ArrayList<>(List.of("env"));
      environment().forEach((name, value) -> words.add(name + "=" + value));
      words.add(home().resolve("bin/mpiexec").toString());
      words.addAll(
          switch (this) {
            case OPEN_MPI -> List.of("--oversubscribe", "--bind-to", "none");
            case MPICH -> List.of("-localhost", "127.0.0.1");
          });
      words.addAll(List.of("-n", Integer.toString(ranks)));
      return words;
    }
  }

  /// How a process ended and what it printed.
  @SuppressWarnings("ArrayRecordComponent") // Output need not be text.
  public record Result(int status, byte[] stdout, String stderr) {
    /// Standard output as UTF-8.
    public String text() {
      return new String(stdout, UTF_8);
    }

    /// This result if the status is 0; otherwise fails the test with all that was printed.
    public Result succeeded() {
      if (status != 0) {
        throw new AssertionError(toString());
      }
      return this;
    }

    @Override
    public String toString() {
      return "exit status %d%nstdout:%n%s%nstderr:%n%s".formatted(status, text(), stderr);
    }
  }

  /// The root of the checkout.
  public static Path root() {
    return Path.of(System.getProperty("weft.root", "")).toAbsolutePath();
  }

  /// The `weft` launcher, with its build done, so that a test's own time limit need not allow for
  /// it.
  public static synchronized Path weft() {
    Path launcher = root().resolve("weft");
    if (!built) {
      run(Duration.ofMinutes(5), launcher, "--version").succeeded();
      built = true;
    }
    return launcher;
  }

  /// A folder of the corpus of real netCDF files: `classic`, `netcdf4`, `cdl` or `e3sm`.
  public static Path corpus(String folder) {
    Path path = fromEnvironment("WEFT_CORPUS", nearestCorpus()).resolve(folder);
    if (!Files.isDirectory(path)) {
      missing("no corpus at " + path + "; set WEFT_CORPUS");
    }
    return path;
  }

  /// A program of netCDF-C: `ncdump`, `ncgen` or `nccopy`.
  public static Path netcdf(String program) {
    return installed("netcdf/bin/" + program);
  }

  /// A program of PnetCDF, such as `ncvalidator`, `cdfdiff` or `ncoffsets`.
  public static Path pnetcdf(String program) {
    return installed("ompi/bin/" + program);
  }

  /// Skips the test, or fails it in CI, unless `present`.
  public static void require(boolean present, String what) {
    if (!present) {
      missing(what + " is not available; scripts/test installs what it can");
    }
  }

  private static void missing(String message) {
    if (Boolean.parseBoolean(System.getenv("CI"))) {
      throw new AssertionError(message);
    }
    throw skip(message);
  }

  /// The command that runs `main` in a new JVM with the tests' class path. The list is mutable.
  public static List<String> java(Class<?> main, String... jvmFlags) {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.add("--enable-native-access=ALL-UNNAMED");
    words.addAll(List.of(jvmFlags));
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    return words;
  }

  /// Runs a command with empty input. A collection stands for its elements, anything else (a path,
  /// a number) for its text.
  public static Result run(Duration limit, Object... command) {
    return run(limit, process(command));
  }

  /// Runs a process and fails the test if it outlasts `limit`. Its input is empty unless
  /// redirected.
  public static Result run(Duration limit, ProcessBuilder builder) {
    try {
      Path stdout = Files.createTempFile("weft-test", ".out");
      Path stderr = Files.createTempFile("weft-test", ".err");
      try {
        builder.redirectOutput(stdout.toFile()).redirectError(stderr.toFile());
        Process process = builder.start();
        boolean inTime = finish(process, limit);
        String errors = new String(Files.readAllBytes(stderr), UTF_8);
        Result result = new Result(process.waitFor(), Files.readAllBytes(stdout), errors);
        if (!inTime) {
          throw new AssertionError(builder.command() + " outlasted " + limit + ": " + result);
        }
        return result;
      } finally {
        Files.delete(stdout);
        Files.delete(stderr);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted while running " + builder.command(), e);
    }
  }

  /// A process for [#run(Duration, ProcessBuilder)], for tests that set its folder or environment.
  public static ProcessBuilder process(Object... command) {
    List<String> words = new ArrayList<>();
    for (Object word : command) {
      if (word instanceof Collection<?> several) {
        several.forEach(each -> words.add(each.toString()));
      } else {
        words.add(word.toString());
      }
    }
    return new ProcessBuilder(words);
  }

  private static boolean finish(Process process, Duration limit)
      throws IOException, InterruptedException {
    try {
      process.getOutputStream().close();
      return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
    } finally {
      if (process.isAlive()) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  private static Path installed(String name) {
    Path path = PEERS.resolve(name);
    require(Files.exists(path), path.toString());
    return path;
  }

  private static Path nearestCorpus() {
    for (Path folder = root(); folder != null; folder = folder.getParent()) {
      if (Files.isDirectory(folder.resolve("shared/corpus"))) {
        return folder.resolve("shared/corpus");
      }
    }
    return root().resolveSibling("shared/corpus");
  }

  private static Path fromEnvironment(String variable, Path otherwise) {
    String value = System.getenv(variable);
    return value == null || value.isEmpty() ? otherwise : Path.of(value);
  }

  private static TestAbortedException skip(String why) {
    return new TestAbortedException("skipped: " + why);
  }
}
