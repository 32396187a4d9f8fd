package dev.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Outside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlainCallTest {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  @TempDir Path folder;

  @Test
  void skippingTheParserChangesNothing() throws IOException {
    String a = made("a", "1, 2");
    String b = made("b", "1, 3");
    String copy = folder.resolve("copy.nc").toString();
    String missing = folder.resolve("missing.nc").toString();
    for (List<String> words :
        List.of(
            List.of("dump", a),
            List.of("dump", "-h", a),
            List.of("dump", missing),
            List.of("copy", a, copy),
            List.of("copy", missing, copy),
            List.of("diff", a, copy),
            List.of("diff", a, b),
            List.of("diff", a, missing))) {
      String[] args = words.toArray(String[]::new);
      assertThat(PlainCall.of(args)).isNotNull();
      var plain = Outside.run(LIMIT, Outside.java(Main.class), words);
      // After "--" the same words go through the parser.
      args[args.length - 1] = "--";
      var parsed = Outside.run(LIMIT, Outside.java(Main.class), List.of(args), words.getLast());
      assertThat(plain).hasToString(parsed.toString());
    }
  }

  @Test
  void aPipeIsRefusedAsWhatItIs() {
    var piped = List.of("sh", "-c", "echo CDF | \"$@\"", "sh");
    assertThat(Outside.run(LIMIT, piped, Outside.java(Main.class), "dump", "/dev/stdin").stderr())
        .contains("is a pipe")
        .hasLineCount(1);
  }

  @Test
  void anythingElseGoesToTheParser() {
    for (String line :
        List.of(
            "dump",
            "dump -h",
            "dump --help",
            "dump -c a",
            "dump a b",
            "diff -h a b",
            "copy a",
            "gen a")) {
      assertThat(PlainCall.of(line.split(" "))).as(line).isNull();
    }
  }

  private String made(String name, String values) throws IOException {
    Path text = folder.resolve(name + ".cdl");
    Files.writeString(
        text,
        "netcdf n { dimensions: x = 2; variables: int v(x); data: v = %s; }".formatted(values));
    Path file = folder.resolve(name + ".nc");
    assertThat(Main.execute("gen", "-o", file.toString(), text.toString())).isZero();
    return file.toString();
  }
}
