package dev.weft.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.testing.Outside;
import dev.weft.testing.Outside.Result;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/// Runs Weft's commands in this JVM, and netCDF-C's to make and read their files.
public final class Tools {
  public static final Duration LIMIT = Duration.ofSeconds(60);

  private Tools() {}

  /// Runs `weft` with arguments given as for [Outside#run].
  public static Result weft(Object... arguments) {
    String[] words = Outside.process(arguments).command().toArray(String[]::new);
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Main.commandLine(words)
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute(words);
    return new Result(status, out.toString().getBytes(UTF_8), err.toString());
  }

  /// Makes `file` with `ncgen` from the part of a CDL text between its braces.
  public static Path ncgen(Path file, String kind, String cdl) throws IOException {
    Path text = Files.writeString(Path.of(file + ".cdl"), "netcdf x {\n" + cdl + "\n}");
    Outside.run(LIMIT, Outside.netcdf("ncgen"), "-k", kind, "-o", file, text).succeeded();
    Files.delete(text);
    return file;
  }

  /// All that `ncdump` shows of a file, with every digit, and one character for each byte.
  public static String ncdump(Path file) {
    var result = Outside.run(LIMIT, Outside.netcdf("ncdump"), "-n", "x", "-p", "9,17", file);
    return new String(result.succeeded().stdout(), ISO_8859_1);
  }

  /// The classic files of the corpus.
  public static List<Path> realFiles() throws IOException {
    return list(Outside.corpus("classic"));
  }

  public static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }
}
