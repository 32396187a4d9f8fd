package dev.weft.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/// Compiles a source file, and the files beside it that it uses, into memory.
final class SourceProgram extends ClassLoader {
  private final Map<String, ByteArrayOutputStream> classes = new HashMap<>();

  /// The compiler found errors, which the message lists.
  static final class Rejected extends IOException {
    private static final long serialVersionUID = 1;

    Rejected(String message) {
      super(message);
    }
  }

  private SourceProgram(ClassLoader libraries) {
    super(libraries);
  }

  static EntryPoint compile(Path source, List<Path> classPath, ClassLoader libraries)
      throws IOException, ClassNotFoundException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new IOException("running a source file needs a JDK, and this Java has no compiler");
    }
    SourceProgram program = new SourceProgram(libraries);
    DiagnosticCollector<JavaFileObject> findings = new DiagnosticCollector<>();
    List<String> topLevel;
    try (StandardJavaFileManager files = compiler.getStandardFileManager(findings, null, UTF_8)) {
      var units = files.getJavaFileObjects(source);
      // The package says where the tree of sources starts, which the real run must know beforehand.
      var parser = (JavacTask) compiler.getTask(null, files, _ -> {}, null, null, units);
      CompilationUnitTree unit = parser.parse().iterator().next();
      String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
      topLevel = topLevelClasses(unit, prefix);

      files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
      files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root(source, prefix)));
      JavaFileManager intoMemory = program.new Output(files);
      compiler.getTask(new StringWriter(), intoMemory, findings, options(), null, units).call();
    }
    List<String> errors =
        findings.getDiagnostics().stream()
            .filter(finding -> finding.getKind() == Diagnostic.Kind.ERROR)
            .map(Object::toString)
            .toList();
    if (!errors.isEmpty()) {
      throw new Rejected(source + " does not compile\n" + String.join("\n", errors));
    }
    if (topLevel.isEmpty()) {
      throw new Rejected(source + " has no main method");
    }
    return EntryPoint.of(program, topLevel);
  }

  private static List<String> options() {
    String modulePath = System.getProperty("jdk.module.path", "");
    return List.of(
        "-proc:none", "-g", "-Xprefer:source", "-p", modulePath, "--add-modules", "dev.weft");
  }

  private static List<String> topLevelClasses(CompilationUnitTree unit, String prefix) {
    return unit.getTypeDecls().stream()
        .filter(ClassTree.class::isInstance)
        .map(type -> prefix + ((ClassTree) type).getSimpleName())
        .toList();
  }

  private static Path root(Path source, String packagePrefix) {
    Path folder = source.toAbsolutePath().resolveSibling("").normalize();
    Path packageFolder = Path.of(packagePrefix.replace('.', '/'));
    return folder.endsWith(packageFolder)
        ? folder.resolve("../".repeat(packageFolder.getNameCount())).normalize()
        : folder;
  }

  /// Prefers the source to a stale class of the same name on the class path.
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    ByteArrayOutputStream compiled = classes.get(name);
    if (compiled == null) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null
          ? loaded
          : defineClass(name, compiled.toByteArray(), 0, compiled.size());
    }
  }

  private final class Output extends ForwardingJavaFileManager<JavaFileManager> {
    Output(JavaFileManager files) {
      super(files);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
      return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
        @Override
        public OutputStream openOutputStream() {
          return classes.computeIfAbsent(name, _ -> new ByteArrayOutputStream());
        }
      };
    }
  }
}
