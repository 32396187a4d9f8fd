package dev.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// The habits that every command has.
class MainTest {
  private static final Duration LIMIT = Duration.ofSeconds(60);

  static Set<String> commands() {
    return Main.commandLine().getSubcommands().keySet();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void helpShowsAnExample(String command) {
    Result help = Tools.weft(command, "--help").succeeded();
    assertThat(help.text()).containsPattern("(?s)\nExamples?:\n.*weft " + command);
    assertThat(help.stderr()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void misuseIsOneLine(String command) {
    Result result = Tools.weft(command, "--no-such-option");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.stdout()).isEmpty();
    assertThat(result.stderr()).startsWith("weft " + command + ": ").hasLineCount(1);
  }

  @Test
  void suggestsTheCommandBehindASlip() {
    assertThat(Tools.weft("rnu").stderr())
        .isEqualTo("weft: no command 'rnu'; did you mean 'run'? (see 'weft --help')\n");
  }

  @Test
  void noCommandShowsTheChoices() {
    Result result = Tools.weft();
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.stderr()).contains(commands());
  }

  @Test
  void theVersionIsThePoms() throws IOException {
    Result result = Outside.run(LIMIT, Outside.weft(), "--version").succeeded();
    String version = result.text().strip().replaceFirst("^weft ", "");
    assertThat(Files.readString(Outside.root().resolve("pom.xml")))
        .contains("<version>" + version + "</version>");
    assertThat(result.stderr()).isEmpty();
  }

  /// A command that fails in training would silently leave all of them without the cache.
  @Test
  void startsFromTheAheadOfTimeCache() {
    ProcessBuilder weft = Outside.process(Outside.weft(), "--version");
    weft.environment().remove("WEFT_AOT");
    weft.environment().put("WEFT_JAVA_OPTS", "-Xlog:class+load");
    assertThat(Outside.run(LIMIT, weft).succeeded().text().lines())
        .anyMatch(line -> line.endsWith(" dev.weft.cli.Main source: shared objects file"))
        .anyMatch(line -> line.endsWith(" picocli.CommandLine source: shared objects file"));
  }

  /// The JVM refuses to start with two collectors.
  @ParameterizedTest
  @CsvSource({"-Xmx64m, Parallel", "-XX:+UseSerialGC, Serial", "-XX:+UseG1GC, G1"})
  void aProgramMayChooseItsCollector(String option, String collector) {
    ProcessBuilder weft = Outside.process(Outside.weft(), "run", "--help");
    weft.environment().put("WEFT_JAVA_OPTS", option + " -Xlog:gc");
    assertThat(Outside.run(LIMIT, weft).succeeded().text()).contains("Using " + collector);
  }

  @Test
  void outputThatIsLostIsAnError() {
    Result result = Outside.run(LIMIT, "sh", "-c", "\"$0\" --help >/dev/full", Outside.weft());
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.stderr()).startsWith("weft: cannot write the output");
  }

  @Test
  void aProgramKeepsItsStatusThoughItsOutputIsLost(@TempDir Path folder) throws IOException {
    Path program = Files.writeString(folder.resolve("Hi.java"), "void main() { IO.println(1); }");
    Outside.run(LIMIT, "sh", "-c", "\"$0\" run \"$1\" >/dev/full", Outside.weft(), program)
        .succeeded();
  }

  @Test
  void bashCompletesCommandsAndOptions(@TempDir Path folder) throws IOException {
    byte[] script = Outside.run(LIMIT, Outside.weft(), "completion").succeeded().stdout();
    Path file = Files.write(folder.resolve("completion"), script);
    String tabs =
        """
        source "$0"
        tab() { COMP_LINE=$*; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _complete_weft; }
        tab weft compl; echo "${COMPREPLY[@]}"
        tab weft run --ra; echo "${COMPREPLY[@]}"
        """;
    assertThat(Outside.run(LIMIT, "bash", "-c", tabs, file).succeeded().text())
        .isEqualTo("completion\n--ranks\n");
  }
}
