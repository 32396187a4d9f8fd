package dev.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Mpi;
import dev.weft.testing.Outside.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The `weft` script in a checkout of its own, with stand-ins for Maven and Java that tell how they
/// were called.
class LauncherScriptTest {
  private static final String MAVEN =
      """
      echo build >>"$(dirname "$0")/builds"
      sleep 0.3
      for word; do
        case $word in -Dweft.launcher=*) mkdir -p "${word#*=}/weft-cli/weft-1/weft-1/lib" ;; esac
      done
      """;
  private static final String JAVA =
      """
      for word; do
        case $word in -XX:AOTCacheOutput=*)
          echo training >>"$(dirname "$0")/builds"
          echo cache >"${word#*=}" ;;
        esac
      done
      echo "ran $word"
      """;

  @TempDir Path folder;
  private Path weft;
  private Path source;

  @BeforeEach
  void makeCheckout() throws IOException {
    source = write("check out/module/src/main/A.java", "class A {}");
    write("check out/module/src/assembly/archive.xml", "");
    write("check out/module/pom.xml", "");
    write("check out/pom.xml", "");
    weft = folder.resolve("check out/weft");
    Files.copy(Outside.root().resolve("weft"), weft, StandardCopyOption.COPY_ATTRIBUTES);
    write("jdk/release", "JAVA_VERSION=\"25.0.1\"\n");
    program("java", JAVA);
    program("mvn", MAVEN);
  }

  @Test
  void ranksThatStartTogetherBuildOnce() {
    Result job = run(Mpi.MPICH.launch(8), weft, "last").succeeded();
    assertThat(job.text()).isEqualTo("ran last\n".repeat(8));
    assertThat(job.stderr()).isEmpty();
    assertThat(builds()).hasContent("build\ntraining");
  }

  @Test
  void buildsAgainOnlyAfterAChange() throws IOException {
    run(weft).succeeded();
    run(Files.createSymbolicLink(folder.resolve("link"), weft)).succeeded();
    assertThat(builds()).hasContent("build\ntraining");
    Files.writeString(source, "class B {}");
    run(weft).succeeded();
    assertThat(builds()).hasContent("build\ntraining\nbuild\ntraining");
  }

  @Test
  void programsAndToolsEachTrainOnce() {
    for (String command : new String[] {"dump", "run", "copy", "bench"}) {
      run(weft, command).succeeded();
    }
    assertThat(builds()).hasContent("build\ntraining\ntraining");
  }

  @Test
  void aFailedBuildShowsItsLogAndIsTriedAgain() throws IOException {
    program("mvn", "echo 'no such plugin'; exit 1");
    Result result = run(weft);
    assertThat(result.stderr()).isEqualTo("no such plugin\nweft: the build failed\n");
    assertThat(result.stdout()).isEmpty();
    assertThat(result.status()).isEqualTo(2);
    program("mvn", MAVEN);
    run(weft).succeeded();
  }

  @Test
  void aLocaleThatCannotNameFilesIsReplaced() throws IOException {
    program("java", "echo \"[${LC_ALL:-}]\"");
    for (String locale : new String[] {"LANG=C", "LANG=xx_YY.UTF-8", "LC_TIME=xx_YY.UTF-8"}) {
      assertThat(run("env", "-u", "LC_ALL", "-u", "LC_CTYPE", "LANG=C.UTF-8", locale, weft).text())
          .isEqualTo("[C.UTF-8]\n");
    }
    assertThat(run("env", "-u", "LC_ALL", "LANG=C.UTF-8", weft).text()).isEqualTo("[]\n");
  }

  @Test
  void anOlderJavaIsOneLine() throws IOException {
    write("jdk/release", "JAVA_VERSION=\"21.0.4\"\n");
    Result result = run(weft);
    assertThat(result.stderr()).contains("needs Java 25 or later", "21.0.4").hasLineCount(1);
    assertThat(result.status()).isEqualTo(2);
  }

  private Path builds() {
    return folder.resolve("jdk/bin/builds");
  }

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private void program(String name, String script) throws IOException {
    assertThat(write("jdk/bin/" + name, "#!/bin/sh\n" + script).toFile().setExecutable(true))
        .isTrue();
  }

  private Result run(Object... command) {
    ProcessBuilder process = Outside.process(command);
    process.environment().remove("WEFT_AOT");
    process.environment().put("JAVA_HOME", folder.resolve("jdk").toString());
    process.environment().put("PATH", folder.resolve("jdk/bin") + ":" + System.getenv("PATH"));
    return Outside.run(Duration.ofSeconds(60), process);
  }
}
