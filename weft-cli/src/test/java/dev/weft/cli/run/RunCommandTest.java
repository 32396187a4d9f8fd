package dev.weft.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
  @TempDir Path folder;

  @Test
  void passesOnOptionsArgumentsAndTheExitStatus() throws IOException {
    write(
        "Echo.java",
        """
        import module dev.weft;

        void main(String[] args) {
          IO.println(System.getProperty("weft.ranks") + System.getProperty("weft.check"));
          IO.println(List.of(args));
          System.exit(7);
        }
        """);
    Result result = run("-n", "3", "--check", "Echo.java", "-n", "--help", "a é", "@x", "--", "");
    assertThat(result.text()).isEqualTo("3true\n[-n, --help, a é, @x, --, ]\n");
    assertThat(result.stderr()).isEmpty();
    assertThat(result.status()).isEqualTo(7);
  }

  @Test
  void showsAnExceptionAsJavaWould() throws IOException {
    write("Fail.java", "void main() { throw new IllegalStateException(\"no luck\"); }");
    Result result = run("Fail.java");
    assertThat(result.stderr())
        .isEqualTo(
            """
            Exception in thread "main" java.lang.IllegalStateException: no luck
            \tat Fail.main(Fail.java:1)
            """);
    assertThat(result.status()).isEqualTo(1);
  }

  @Test
  void showsWhereTheSourceIsWrong() throws IOException {
    write("Bad.java", "void main() {\n  int x = \"text\";\n}");
    Result result = run("Bad.java");
    assertThat(result.stderr()).contains("Bad.java:2: error", "int x").doesNotContain("\tat ");
    assertThat(result.status()).isEqualTo(1);
  }

  @Test
  void runsAProgramOfSeveralFilesAsSourceClassAndJar() throws IOException {
    Path main =
        write(
            "src/a/App.java",
            """
            package a;
            public class App {
              public static void main(String[] args) {
                new Thread(() -> {
                  java.util.concurrent.locks.LockSupport.parkNanos(200_000_000);
                  IO.println(b.Words.late());
                }).start();
              }
            }
            """);
    Path words =
        write(
            "src/b/Words.java",
            "package b; public class Words { public static String late() { return \"late\"; } }");
    tool("javac", "-d", folder + "/classes", main.toString(), words.toString());
    tool("jar", "cfe", folder + "/app.jar", "a.App", "-C", folder + "/classes", ".");

    assertThat(run("src/a/App.java").succeeded().text()).isEqualTo("late\n");
    assertThat(run("-cp", "classes", "a.App").succeeded().text()).isEqualTo("late\n");
    assertThat(run("app.jar").succeeded().text()).isEqualTo("late\n");
  }

  @Test
  void aMissingProgramIsOneLine() {
    assertThat(run("Absent.java").stderr())
        .isEqualTo("weft run: Absent.java: no such file or directory\n");
  }

  private Path write(String name, String source) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, source);
  }

  private static void tool(String name, String... args) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, args))
        .isZero();
  }

  private Result run(String... args) {
    ProcessBuilder weft = Outside.process(Outside.weft(), "run", List.of(args));
    return Outside.run(Duration.ofSeconds(60), weft.directory(folder.toFile()));
  }
}
