package dev.weft.cli.dump;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.fail;

import dev.weft.testing.Outside;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/// Runs `weft dump` and `ncdump`. Their output is a string with one character for each byte.
public final class Dumps {
  public static final Duration LIMIT = Duration.ofSeconds(100);

  private Dumps() {}

  public static String dump(Path file, String... flags) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    dumpTo(out, file, flags);
    return out.toString(ISO_8859_1);
  }

  static void dumpTo(OutputStream out, Path file, String... flags) throws IOException {
    DumpCommand command = new DumpCommand(out);
    new CommandLine(command)
        .parseArgs(
            Stream.concat(Stream.of(flags), Stream.of(file.toString())).toArray(String[]::new));
    command.call();
  }

  public static String ncdump(Path file, String... flags) {
    Outside.Result result = Outside.run(LIMIT, Outside.netcdf("ncdump"), List.of(flags), file);
    return new String(result.succeeded().stdout(), ISO_8859_1);
  }

  static void assertSameAsNcdump(Path file, String... flags) throws IOException {
    assertSameText(ncdump(file, flags), dump(file, flags), file + " " + List.of(flags));
  }

  /// Reports only the first difference, since the texts may be megabytes long.
  public static void assertSameText(String expected, String actual, String what) {
    if (expected.equals(actual)) {
      return;
    }
    int at = 0;
    while (at < Math.min(expected.length(), actual.length())
        && expected.charAt(at) == actual.charAt(at)) {
      at++;
    }
    fail(
        "%s differs at byte %d. Expected:%n%s%nActual:%n%s"
            .formatted(what, at, around(expected, at), around(actual, at)));
  }

  public static List<Path> corpus(String folder) throws IOException {
    try (Stream<Path> files = Files.list(Outside.corpus(folder))) {
      return files.sorted().toList();
    }
  }

  private static String around(String text, int at) {
    return text.substring(Math.max(0, at - 120), Math.min(text.length(), at + 60));
  }
}
