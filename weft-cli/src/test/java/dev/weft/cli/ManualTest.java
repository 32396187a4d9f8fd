package dev.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Outside;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Follows the Markdown pages' links, and compiles their `java` blocks. CONTRIBUTING.md has the
/// convention.
class ManualTest {
  private static final Pattern BLOCK_OR_GIVEN =
      Pattern.compile("(?ms)^ *```java\\n(?<code>.*?)^ *```|^ *<!-- given:(?<given>.*?)-->");
  private static final Pattern LOCAL_LINK =
      Pattern.compile("\\]\\((?<file>[\\w./-]*)(?:#(?<heading>[\\w-]+))?\\)");

  @TempDir Path classes;

  @Test
  void everyLinkLeadsSomewhere() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : pages()) {
      String prose = Files.readString(page).replaceAll("(?s)```.*?```|`.*?`", "");
      for (Matcher link = LOCAL_LINK.matcher(prose); link.find(); ) {
        Path target = link.group("file").isEmpty() ? page : page.resolveSibling(link.group("file"));
        String heading = link.group("heading");
        if (!Files.exists(target) || (heading != null && !anchors(target).contains(heading))) {
          broken.add(Outside.root().relativize(page) + ": " + link.group());
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void theJavaCodeCompiles() throws IOException {
    List<Snippet> snippets = new ArrayList<>();
    for (Path page : pages()) {
      snippets.addAll(snippets(Outside.root().relativize(page).toString(), Files.readString(page)));
    }
    assertThat(errors(snippets)).isEmpty();
  }

  @Test
  void aMistakeIsReportedAtItsLine() {
    String page =
        """
        <!-- given: float[] mine; -->
        ```java
        comm.bcast(Buf.of(mine), 0);
        comm.bcast(Buf.of(yours), 0);
        ```
        """;
    assertThat(errors(snippets("page.md", page)))
        .singleElement()
        .asString()
        .startsWith("page.md:4: cannot find symbol");
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line -> line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>();
    for (String folder : List.of("", "docs", "benchmarks", "examples")) {
      Path start = Outside.root().resolve(folder);
      if (Files.isDirectory(start)) {
        try (Stream<Path> files = folder.isEmpty() ? Files.list(start) : Files.walk(start)) {
          files.filter(file -> file.toString().endsWith(".md")).sorted().forEach(pages::add);
        }
      }
    }
    return pages;
  }

  private static List<Snippet> snippets(String page, String text) {
    List<Snippet> snippets = new ArrayList<>();
    Map<String, String> given = new LinkedHashMap<>(Map.of("comm", "Comm comm;"));
    for (Matcher found = BLOCK_OR_GIVEN.matcher(text); found.find(); ) {
      String code = found.group("code");
      if (code == null) {
        for (String field : found.group("given").strip().split("\\s*;\\s*", -1)) {
          given.put(field.substring(field.lastIndexOf(' ') + 1), field + ";");
        }
        continue;
      }
      long line = text.substring(0, found.start("code")).lines().count();
      String name = page.replaceAll("\\W", "_") + line;
      String lines = "\n".repeat((int) line) + code;
      String source = code.contains("void main(") ? lines : wrap(name, given, lines);
      snippets.add(new Snippet(page, name, source));
    }
    return snippets;
  }

  /// Adds no line before the statements, so that errors carry the page's line numbers.
  private static String wrap(String name, Map<String, String> given, String statements) {
    return "import module java.base; import module dev.weft;"
        + " class %s { %s void run() throws Throwable { %s }}"
            .formatted(name, String.join(" ", given.values()).replace('\n', ' '), statements);
  }

  private List<String> errors(List<Snippet> snippets) {
    var findings = new DiagnosticCollector<JavaFileObject>();
    String library = Library.location().toString();
    List<String> options =
        List.of("-proc:none", "-p", library, "--add-modules=dev.weft", "-d", classes.toString());
    ToolProvider.getSystemJavaCompiler()
        .getTask(null, null, findings, options, null, snippets)
        .call();
    return findings.getDiagnostics().stream()
        .filter(finding -> finding.getKind() == Diagnostic.Kind.ERROR)
        .map(ManualTest::describe)
        .toList();
  }

  private static String describe(Diagnostic<? extends JavaFileObject> error) {
    String page = error.getSource() instanceof Snippet snippet ? snippet.page : "javac";
    return page + ":" + error.getLineNumber() + ": " + error.getMessage(Locale.ROOT);
  }

  private static final class Snippet extends SimpleJavaFileObject {
    private final String page;
    private final String source;

    Snippet(String page, String name, String source) {
      super(URI.create("page:///" + name + ".java"), Kind.SOURCE);
      this.page = page;
      this.source = source;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return source;
    }
  }
}
