package dev.weft.cli.gen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.cli.Main;
import dev.weft.datatype.Buf;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.Selection;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.stream.Stream;

/// Runs `weft gen` in this JVM, and compares what it makes.
final class Gens {
  private Gens() {}

  record Outcome(int status, String errors) {}

  static Outcome gen(Object... arguments) {
    String[] words =
        Stream.concat(Stream.of("gen"), Stream.of(arguments).map(Object::toString))
            .toArray(String[]::new);
    StringWriter errors = new StringWriter();
    int status = Main.commandLine(words).setErr(new PrintWriter(errors)).execute(words);
    return new Outcome(status, errors.toString());
  }

  static void succeed(Object... arguments) {
    Outcome outcome = gen(arguments);
    assertThat(outcome.status()).as(outcome.errors()).isZero();
  }

  /// Equal formats, definitions and data, bit for bit.
  static void assertSameContent(Path expected, Path actual) throws IOException {
    try (NcFile first = NcFile.open(expected);
        NcFile second = NcFile.open(actual)) {
      assertThat(second.format()).isEqualTo(first.format());
      assertThat(second.schema()).isEqualTo(first.schema());
      assertThat(second.recordCount()).isEqualTo(first.recordCount());
      for (Variable variable : first.variables()) {
        assertThat(bits(second.variable(variable.name())))
            .as("%s in %s", variable.name(), expected)
            .isEqualTo(bits(variable));
      }
    }
  }

  private static byte[] bits(Variable variable) throws IOException {
    long count = variable.elementCount();
    MemorySegment memory = Arena.ofAuto().allocate(count * variable.type().size(), Long.BYTES);
    if (count > 0) {
      variable.read(Selection.all(), Buf.of(memory, count, variable.type().datatype()));
    }
    return memory.toArray(ValueLayout.JAVA_BYTE);
  }
}
