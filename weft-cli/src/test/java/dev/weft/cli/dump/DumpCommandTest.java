package dev.weft.cli.dump;

import static dev.weft.cli.dump.Dumps.LIMIT;
import static dev.weft.cli.dump.Dumps.dump;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.cli.Main;
import dev.weft.comm.Comm;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import dev.weft.testing.Outside;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.ParameterException;

class DumpCommandTest {
  @TempDir Path folder;

  private Path create(Schema.Builder schema) throws IOException {
    Path path = folder.resolve("a.nc");
    NcFile.create(Comm.self(), path, schema.build()).close();
    return path;
  }

  private Path oneRow(NcType type, long length) throws IOException {
    return create(Schema.builder().dimension("x", length).variable("depth", type, "x"));
  }

  @Test
  void showsTheFormatOfCdf5Files() throws IOException {
    Path file = oneRow(NcType.INT64, 2);
    assertThat(dump(file, "-s"))
        .isEqualTo(
            """
            netcdf a {
            dimensions:
            \tx = 2 ;
            variables:
            \tint64 depth(x) ;

            // global attributes:
            \t\t:_Format = "cdf5" ;
            data:

             depth = _, _ ;
            }
            """);
    assertThat(dump(file, "-V")).isEqualTo("a file format: CDF-5 (big variables)\n");
  }

  @Test
  void printsSomethingSoundWhereNcdumpHasNoDefinedOutput() throws IOException {
    Path path = folder.resolve("odd.nc");
    Schema schema =
        Schema.builder()
            .variable("t", NcType.DOUBLE)
            .attribute("t", "units", "days since 2000-1-1")
            .variable("f", NcType.FLOAT)
            .attribute("f", "C_format", "%s%n")
            .build();
    try (NcFile file = NcFile.create(Comm.self(), path, schema)) {
      RandomFiles.fill(file.variable("t"), 1, _ -> Double.doubleToLongBits(1e20));
      RandomFiles.fill(file.variable("f"), 1, _ -> Float.floatToIntBits(1.5f));
    }
    assertThat(dump(path, "-t", "-f", "f")).contains(" t = \"\";  // t(1)", " f = 1.5;  // f(1)");
  }

  @Test
  void suggestsAVariableBeforePrintingAnything() throws IOException {
    Path file = oneRow(NcType.INT, 2);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    assertThatThrownBy(() -> Dumps.dumpTo(out, file, "-v", "depht"))
        .hasMessageContaining("did you mean 'depth'?");
    assertThat(out.size()).isZero();
  }

  @Test
  void refusesBadFlagValues() throws IOException {
    Path file = oneRow(NcType.INT, 2);
    for (String flag : new String[] {"-p0", "-p7,21", "-p7,", "-l9", "-bx", "-fx"}) {
      assertThatThrownBy(() -> dump(file, flag))
          .isInstanceOf(ParameterException.class)
          .hasMessageStartingWith(flag.substring(0, 2) + ": ");
    }
  }

  @Test
  void aFileThatEndsEarlyFailsAfterItsHeader() throws IOException {
    Path file = oneRow(NcType.INT, 10);
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      channel.truncate(channel.size() - 8);
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    assertThatThrownBy(() -> Dumps.dumpTo(out, file))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("depth", Long.toString(Files.size(file)));
    assertThat(out.toString(UTF_8)).endsWith("\tint depth(x) ;\ndata:\n");
    assertThat(dump(file, "-h")).endsWith("}\n");
  }

  @Test
  void anOutputThatCannotBeWrittenIsAnError() throws IOException {
    Path file = oneRow(NcType.INT, 2);
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    assertThatThrownBy(() -> Dumps.dumpTo(full, file))
        .hasMessage("cannot write the output: No space left on device");
  }

  @Test
  void stopsQuietlyWhenItsPipeCloses() throws Exception {
    Path errors = folder.resolve("errors");
    Process process =
        Outside.process(Outside.java(Main.class), "dump", oneRow(NcType.INT, 3_000_000))
            .redirectError(errors.toFile())
            .start();
    try {
      assertThat(process.getInputStream().readNBytes(6)).asString(UTF_8).isEqualTo("netcdf");
      process.getInputStream().close();
      assertThat(process.waitFor(LIMIT)).isTrue();
      assertThat(process.exitValue()).isZero();
      assertThat(errors).isEmptyFile();
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void aSmallHeapIsEnoughOnManyCores() throws IOException {
    var java = Outside.java(Main.class, "-Xmx16m", "-XX:ActiveProcessorCount=32");
    Path file = oneRow(NcType.INT, 4_000_000);
    assertThat(Outside.run(LIMIT, java, "dump", file).succeeded().text()).endsWith("_ ;\n}\n");
  }

  @Test
  void aRowLargerThanTheHeapGoesThroughDumpAndGen() throws IOException {
    int length = 24 << 20;
    Path path = folder.resolve("row.nc");
    Schema schema =
        Schema.builder()
            .dimension("x", length)
            .dimension("y", length / 8)
            .variable("text", NcType.CHAR, "x")
            .variable("numbers", NcType.INT64, "y")
            .build();
    try (NcFile file = NcFile.create(Comm.self(), path, schema)) {
      RandomFiles.fill(
          file.variable("text"), length, i -> i % (length / 8) == 7 || i > length / 4 ? 'a' : 0);
      RandomFiles.fill(file.variable("numbers"), length / 8, i -> i);
    }
    var java = Outside.java(Main.class, "-Xmx20m", "-XX:ActiveProcessorCount=2");
    Path text = folder.resolve("row.cdl");
    Files.write(text, Outside.run(LIMIT, java, "dump", path).succeeded().stdout());
    Path copy = folder.resolve("copy.nc");
    Outside.run(LIMIT, java, "gen", "-o", copy, text).succeeded();
    assertThat(Files.mismatch(path, copy)).isEqualTo(-1);
  }
}
