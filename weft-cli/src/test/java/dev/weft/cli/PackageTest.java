package dev.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Result;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// What a user gets from a clone and `mvn install`. The install goes to a repository of the test's
/// own, which borrows plugins from the developer's.
class PackageTest {
  private static final Duration LIMIT = Duration.ofMinutes(5);
  private static final String PROGRAM =
      """
      package app;

      %s

      public class App {
        public static void main(String[] args) throws java.io.IOException {
          var path = java.nio.file.Path.of(args[0]);
          Schema schema =
              Schema.builder().dimension("rank", 3).variable("square", NcType.INT, "rank").build();
          Weft.run(3, comm -> {
            try (NcFile file = NcFile.create(comm, path, schema)) {
              int[] mine = {comm.rank() * comm.rank()};
              file.variable("square").writeAll(Selection.at(comm.rank()).count(1), Buf.of(mine));
            }
          });
          try (NcFile file = NcFile.open(path)) {
            IO.println(java.util.Arrays.toString(file.variable("square").readInts()));
          }
        }
      }
      """;

  @TempDir static Path folder;
  private static Path installed;

  @BeforeAll
  @Timeout(400)
  static void cloneAndInstall() throws IOException {
    // A repository of the files as they are now, committed or not.
    List<String> git =
        List.of("git", "--git-dir=" + folder + "/origin", "--work-tree=" + Outside.root());
    run(folder, "git", "init", "--bare", "origin");
    run(Outside.root(), git, "add", ".");
    List<String> author = List.of("-c", "user.name=Test", "-c", "user.email=test@example.org");
    run(Outside.root(), git, author, "commit", "--no-gpg-sign", "--no-verify", "-m", "All");
    run(folder, "git", "clone", "file://" + folder + "/origin", "clone");
    maven(folder.resolve("clone"), "install", "-Dmaven.test.skip");
    installed = only(folder.resolve("repository/dev/weft/weft"), "[0-9]*");
  }

  @Test
  void theLibraryComesWithSourcesAndJavadoc() throws IOException {
    assertThat(entries(only(installed, "*-sources.jar"))).contains("dev/weft/Weft.java");
    assertThat(entries(only(installed, "*-javadoc.jar")))
        .contains("dev.weft/dev/weft/netcdf/NcFile.html");
  }

  @Test
  void theBuildLeavesNothingForGitToAdd() {
    assertThat(run(folder.resolve("clone"), "git", "status", "--porcelain").text()).isEmpty();
  }

  @Test
  void aMavenProjectUsesItOnTheModulePathAndTheClassPath() throws IOException {
    write("project/pom.xml", pom("both", "<packaging>pom</packaging>" + modules("named", "plain")));
    write("project/named/pom.xml", pom("named", dependencyInReadme()));
    write("project/named/src/main/java/module-info.java", "module app { requires dev.weft; }");
    write("project/named/src/main/java/app/App.java", PROGRAM.formatted("import module dev.weft;"));
    write("project/plain/pom.xml", pom("plain", dependencyInReadme()));
    String imports = "import dev.weft.*; import dev.weft.datatype.*; import dev.weft.netcdf.*;";
    write("project/plain/src/main/java/app/App.java", PROGRAM.formatted(imports));
    Path project = folder.resolve("project");
    maven(project, "compile");

    Path java = Path.of(System.getProperty("java.home"), "bin/java");
    String library = installed + "/weft-" + installed.getFileName() + ".jar" + File.pathSeparator;
    for (Result result :
        List.of(
            run(project, java, "-p", library + "named/target/classes", "-m", "app/app.App", "1.nc"),
            run(project, java, "-cp", library + "plain/target/classes", "app.App", "2.nc"))) {
      assertThat(result.text()).isEqualTo("[0, 1, 4]\n");
      assertThat(result.stderr()).isEmpty();
    }
  }

  @Test
  void theArchiveRunsAnywhere() throws IOException {
    Path elsewhere = Files.createDirectory(folder.resolve("some where"));
    run(elsewhere, "tar", "xzf", only(folder.resolve("clone/weft-cli/target"), "*.tar.gz"));
    Path home = only(elsewhere, "weft-*");
    Path example = home.resolve("examples/Mesh.java");
    Result result = run(elsewhere, "env", "WEFT_AOT=off", home.resolve("weft"), "run", example);
    assertThat(result.stderr()).isEmpty();
    assertThat(elsewhere.resolve("mesh.nc")).isNotEmptyFile();
  }

  private static String dependencyInReadme() throws IOException {
    String readme = Files.readString(Outside.root().resolve("README.md"));
    String inside =
        readme.substring(readme.indexOf("<dependency>"), readme.indexOf("</dependency>"));
    return "<dependencies>" + inside + "</dependency></dependencies>";
  }

  private static String modules(String first, String second) {
    return "<modules><module>%s</module><module>%s</module></modules>".formatted(first, second);
  }

  private static String pom(String name, String rest) {
    return """
    <project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>example</groupId><artifactId>%s</artifactId><version>1</version>
      <properties><maven.compiler.release>25</maven.compiler.release></properties>
      %s
    </project>
    """
        .formatted(name, rest);
  }

  private static void maven(Path project, String... words) {
    String usual = System.getProperty("user.home") + "/.m2/repository";
    String own = "-Dmaven.repo.local=" + folder.resolve("repository");
    String borrowed = "-Dmaven.repo.local.tail=" + System.getProperty("localRepository", usual);
    run(project, "mvn", "-B", "-q", own, borrowed, List.of(words));
  }

  private static Result run(Path directory, Object... command) {
    return Outside.run(LIMIT, Outside.process(command).directory(directory.toFile())).succeeded();
  }

  private static void write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private static Path only(Path directory, String glob) throws IOException {
    try (DirectoryStream<Path> matches = Files.newDirectoryStream(directory, glob)) {
      return matches.iterator().next();
    }
  }

  private static List<String> entries(Path jar) throws IOException {
    try (ZipFile file = new ZipFile(jar.toFile())) {
      return file.stream().map(ZipEntry::getName).toList();
    }
  }
}
