package dev.weft.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/// A short run of each command, which the launcher records in the JVM's ahead-of-time cache.
final class Training {
  private static final String PROGRAM =
      """
      import module dev.weft;

      void main() {
        List.of(1, 2.0).forEach(each -> IO.println("trained on " + each));
      }
      """;

  private Training() {}

  static void main() throws IOException {
    Path folder = Files.createTempDirectory("weft-training");
    int failures = 0;
    try {
      Files.writeString(folder.resolve("Program.java"), PROGRAM);
      for (List<String> command : commands(folder)) {
        failures += Main.execute(command.toArray(String[]::new)) == 0 ? 0 : 1;
      }
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(folder);
    }
    System.exit(failures);
  }

  private static List<List<String>> commands(Path folder) {
    return List.of(
        List.of("--help"), List.of("--version"), List.of("run", folder + "/Program.java"));
  }
}
