package dev.weft.cli.run;

import dev.weft.cli.support.Launcher;
import dev.weft.cli.support.Ranks;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// `weft run`.
@Command(
    name = "run",
    description = "Run a Java source file, class or jar with Weft on its module path.",
    modelTransformer = RunCommand.OptionsEndAtProgram.class,
    footer = {
      "%nExamples:",
      "  weft run -n 4 examples/Heat.java          4 ranks as threads",
      "  mpiexec -n 4 weft run examples/Heat.java  4 ranks as processes"
    })
public final class RunCommand implements Callable<Integer> {
  @Mixin private Ranks ranks = new Ranks();

  @Option(
      names = "--check",
      description = "Check that all ranks make matching collective calls, at some cost in speed.")
  private boolean check;

  @Option(
      names = {"-cp", "--class-path"},
      paramLabel = "PATH",
      description = "Folders and jars that the program needs (default: $CLASSPATH, or '.').")
  private String classPath = Objects.requireNonNullElse(System.getenv("CLASSPATH"), ".");

  @Parameters(
      index = "0",
      paramLabel = "PROGRAM",
      description = "A .java file, .jar or class name.")
  private String program = "";

  @Parameters(index = "1..*", paramLabel = "ARG", description = "The program's arguments.")
  private List<String> arguments = new ArrayList<>();

  RunCommand() {}

  @Override
  public Integer call() throws IOException, ReflectiveOperationException, InterruptedException {
    ranks.publish();
    if (check) {
      System.setProperty("weft.check", "true");
    }
    EntryPoint entry;
    try {
      entry = load();
    } catch (SourceProgram.Rejected e) {
      if (!Launcher.isFirstProcess()) {
        return 0; // Every process finds the same faults, and the first one fails the job.
      }
      throw e;
    }
    try {
      entry.run(arguments.toArray(String[]::new));
      return 0;
    } catch (InvocationTargetException e) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, e.getCause());
      return 1;
    }
  }

  private EntryPoint load() throws IOException, ClassNotFoundException {
    List<Path> libraries = libraries();
    if (!program.endsWith(".java") && !program.endsWith(".jar")) {
      return EntryPoint.of(loader(libraries), List.of(program));
    }
    Path file = Path.of(program);
    if (!Files.isRegularFile(file)) {
      throw new NoSuchFileException(program);
    }
    if (program.endsWith(".java")) {
      return SourceProgram.compile(file, libraries, loader(libraries));
    }
    libraries.addFirst(file);
    return EntryPoint.of(loader(libraries), List.of(mainClassOf(file)));
  }

  /// The class path's entries, with `folder/*` standing for the folder's jars as it does for
  /// `java`.
  private List<Path> libraries() throws IOException {
    List<Path> entries = new ArrayList<>();
    for (String entry : Arrays.asList(classPath.split(File.pathSeparator, -1))) {
      if (!entry.equals("*") && !entry.endsWith("/*")) {
        entries.add(Path.of(entry));
        continue;
      }
      Path folder = Path.of(entry.substring(0, entry.length() - 1));
      try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
        files.filter(file -> file.toString().endsWith(".jar")).sorted().forEach(entries::add);
      }
    }
    return entries;
  }

  /// A loader that sees the JDK and the module `dev.weft`, but not this command's own libraries.
  private static ClassLoader loader(List<Path> libraries) throws IOException {
    URL[] urls = new URL[libraries.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = libraries.get(i).toUri().toURL();
    }
    return new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
  }

  private static String mainClassOf(Path jar) throws IOException {
    Manifest manifest;
    try (JarFile file = new JarFile(jar.toFile())) {
      manifest = file.getManifest();
    } catch (IOException e) {
      throw new IOException(jar + ": not a readable jar: " + e.getMessage(), e);
    }
    String name =
        manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
    if (name == null) {
      throw new IOException(
          "%s names no Main-Class; use 'weft run -cp %s CLASS'".formatted(jar, jar));
    }
    return name;
  }

  static final class OptionsEndAtProgram implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      spec.parser().stopAtPositional(true);
      return spec;
    }
  }
}
