package dev.weft.netcdf;

import static dev.weft.netcdf.NcFiles.dumped;
import static dev.weft.netcdf.NcFiles.ints;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import dev.weft.comm.Op;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.io.Hints;
import dev.weft.io.RawFiles;
import dev.weft.testing.Outside;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NcFileTest {
  private static final int FILL = -2147483647;

  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void name() {
    path = folder.resolve("data é.nc");
  }

  @Test
  void netcdfReadsAllElevenTypesAndTheirFillValues() throws IOException {
    var schema = Schema.builder().dimension("x", 3);
    var expected = new StringBuilder();
    for (NcType type : NcType.values()) {
      schema.variable(type.name(), type, "x");
      String rest =
          switch (type) {
            case CHAR -> "\"AB\"";
            case BYTE -> "65,66,-127";
            case UBYTE -> "65,66,255";
            default -> "65,66,_";
          };
      expected.append(type.name()).append('=').append(rest).append(';');
    }
    try (var file = NcFile.create(path, schema.build())) {
      for (Variable variable : file.variables()) {
        variable.writeAll(Selection.at(0).count(2), Buf.of(new byte[] {65, 66}));
      }
    }
    assertThat(dumped(path)).isEqualTo(expected.toString());
  }

  @Test
  void plainBytesMoveBitForBit() throws IOException {
    try (var file =
        NcFile.create(
            path,
            Schema.builder().variable("u", NcType.UBYTE).variable("c", NcType.CHAR).build())) {
      for (Variable variable : file.variables()) {
        variable.write(Selection.all(), Buf.of(new byte[] {-56}));
        assertThat(variable.readBytes()).containsExactly(-56);
      }
      assertThat(file.variable("u").readInts()).containsExactly(200);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> file.variable("c").readInts())
          .withMessageContaining("'c'");
    }
  }

  @ParameterizedTest
  @MethodSource("dev.weft.io.RawFiles#paths")
  void badRequestOnOneRankThrowsOnAllAndWritesNothing(Hints hints) throws IOException {
    Map<Selection, String> bad =
        Map.of(
            Selection.at(0, 3).count(1, 2),
                "variable 'v': dimension 'x': start 3 + count 2 exceeds length 4",
            Selection.at(-1, 0).count(1, 2), "start -1 is negative",
            Selection.at(0, 0).count(-1, 2), "count -1 is negative",
            Selection.at(0, 0).count(1, 2).stride(1, 0), "stride 0",
            Selection.at(0, 1).count(1, 2).stride(1, 3), "at stride 3 exceeds",
            Selection.at(0).count(2), "has 2 dimensions",
            Selection.at(0, 0).count(1, 3), "the selection has 3 elements, but the buffer has 2",
            Selection.at(Long.MAX_VALUE, 0).count(1, 2), "dimension 't'",
            Selection.indices(0, -1), "outside",
            Selection.of(Datatype.hindexedBlock(2, new long[] {2}, Datatype.INT)),
                "not whole elements");
    Weft.run(
        3,
        comm -> {
          try (var file = NcFile.create(comm, path, NcFiles.records(4).build(), hints)) {
            Variable v = file.variable("v");
            Buf two = Buf.of(new int[2]);
            Batch batch = file.batch();
            for (var entry : bad.entrySet()) {
              Selection mine = comm.rank() == 2 ? entry.getKey() : Selection.at(0, 0).count(1, 2);
              assertThatThrownBy(() -> v.writeAll(mine, two))
                  .hasMessageContainingAll(entry.getValue(), "rank 2");
              batch.write(v, mine, two);
              assertThatThrownBy(batch::flushAll)
                  .hasMessageContainingAll(entry.getValue(), "rank 2");
            }
            batch.write(v, Selection.run(0, 2), two);
            batch.read(v, Selection.run(4L * comm.rank(), 2), two);
            assertThatThrownBy(batch::flushAll)
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageContaining("has 1 records");
            assertThatThrownBy(() -> v.readAll(Selection.run(0, 2), two))
                .isInstanceOf(IndexOutOfBoundsException.class);
            assertThat(file.recordCount()).isZero();
            assertThat(Files.size(path)).isEqualTo(file.headerSize());
            v.writeAll(Selection.at(0, comm.rank()), Buf.of(new int[] {comm.rank()}));
          }
        });
    assertThat(ints(path, "v")).containsExactly(0, 1, 2, FILL);
  }

  @Test
  void filesThatCannotBeOpenedOrMadeThrowOnAllAndStayAsTheyWere() throws IOException {
    Files.writeString(path, "not netCDF at all");
    Weft.run(
        3,
        comm -> {
          Schema schema = NcFiles.line(2).build();
          assertThatThrownBy(() -> NcFile.open(comm, folder.resolve("none")))
              .isInstanceOf(NoSuchFileException.class);
          assertThatThrownBy(() -> NcFile.open(comm, path, WRITE))
              .isInstanceOf(NcFormatException.class)
              .hasMessageContaining(path.toString());
          assertThatThrownBy(() -> NcFile.create(comm, path, schema, CREATE))
              .isInstanceOf(FileAlreadyExistsException.class);
          assertThatIllegalArgumentException()
              .isThrownBy(() -> NcFile.open(comm, path, WRITE, TRUNCATE_EXISTING));
          Schema mine = comm.rank() == 1 ? NcFiles.line(3).build() : schema;
          assertThatIllegalArgumentException()
              .isThrownBy(() -> NcFile.create(comm, path, mine, TRUNCATE_EXISTING))
              .withMessageContainingAll("x = 3", "x = 2", "rank 1");
          Schema unfilled = comm.rank() == 2 ? NcFiles.line(2).noFill("v").build() : schema;
          assertThatIllegalArgumentException()
              .isThrownBy(() -> NcFile.create(comm, path, unfilled, TRUNCATE_EXISTING))
              .withMessageContaining("no fill");
        });
    assertThat(path).hasContent("not netCDF at all");
  }

  @Test
  void netcdf4IsNamedWithItsRemedy() throws IOException {
    try (var files = Files.list(Outside.corpus("netcdf4"))) {
      Path modern = files.filter(file -> file.toString().endsWith(".nc")).findFirst().orElseThrow();
      Weft.run(
          2,
          comm ->
              assertThatThrownBy(() -> NcFile.open(comm, modern))
                  .hasMessageContainingAll("netCDF-4", "nccopy"));
    }
  }

  @Test
  void dataThatIsCutOffIsAnErrorUntilTheFileIsWritten() throws IOException {
    long end;
    try (var file = NcFile.create(path, NcFiles.line(4).build())) {
      file.variable("v").writeAll(Selection.all(), Buf.of(new int[] {1, 2, 3, 4}));
      end = file.variable("v").offset() + 6;
    }
    try (var channel = FileChannel.open(path, WRITE)) {
      channel.truncate(end);
    }
    try (var file = NcFile.open(path, WRITE)) {
      Variable v = file.variable("v");
      assertThatThrownBy(v::readInts)
          .isInstanceOf(NcFormatException.class)
          .hasMessageContainingAll("ends before", "'v'", "byte " + end);
      assertThat(v.readInts(Selection.at(0))).containsExactly(1);
    }
    assertThat(path).hasSize(end);
    try (var file = NcFile.open(path, WRITE)) {
      file.variable("v").write(Selection.at(3), Buf.of(new int[] {9}));
    }
    assertThat(ints(path, "v")).containsExactly(1, FILL, FILL, 9);
  }

  @ParameterizedTest
  @MethodSource("dev.weft.io.RawFiles#paths")
  void fillValuesCostNoExtraBytes(Hints hints) {
    Schema schema = NcFiles.records(30_000).variable("w", NcType.INT, "t", "x").build();
    Weft.run(
        3,
        comm -> {
          try (var file = NcFile.create(comm, path, schema, hints.withWindow(50_000))) {
            for (int step = 0; step < 3; step++) {
              for (Variable variable : file.variables()) {
                variable.writeAll(
                    Selection.at(step, 10_000L * comm.rank()).count(1, 10_000),
                    Buf.of(new int[10_000]));
              }
            }
            file.syncAll();
            long written = comm.allreduce(file.statistics().bytesWritten(), Op.SUM);
            assertThat(written).isEqualTo(file.headerSize() + 3 * (240_000 + Long.BYTES));
          }
        });
  }

  @Test
  void noFillLeavesHolesButAFileOfFullLength() throws IOException {
    try (var file = NcFile.create(path, NcFiles.line(1000).build(), NcOption.NO_FILL)) {
      file.variable("v").write(Selection.at(1), Buf.of(new int[] {7}));
      assertThat(file.variable("v").readInts()).startsWith(0, 7, 0).endsWith(0);
      assertThat(file.statistics().bytesWritten()).isEqualTo(file.headerSize() + 4);
    }
    assertThat(dumped(path)).startsWith("v=0,7,0,");
  }

  @Test
  void scatteredWritesKeepTheLedgerSmallAndTheFileRight() throws IOException {
    int[] expected = RawFiles.filled(20_000, FILL);
    try (var file = NcFile.create(path, NcFiles.line(expected.length).build())) {
      for (int i = 0; i < 3000; i++) {
        int index = i * 7919 % expected.length;
        expected[index] = i;
        file.variable("v").write(Selection.at(index), Buf.of(new int[] {i}));
      }
      assertThat(file.variable("v").readInts()).isEqualTo(expected);
    }
    assertThat(ints(path, "v")).isEqualTo(expected);
  }

  @Test
  void independentWritesNeedTheirCollectiveStart() {
    Weft.run(
        2,
        comm -> {
          try (var file = NcFile.create(comm, path, NcFiles.records(2).build())) {
            Variable v = file.variable("v");
            Buf one = Buf.of(new int[] {comm.rank()});
            assertThatIllegalStateException()
                .isThrownBy(() -> v.write(Selection.at(0, 0), one))
                .withMessageContaining("growRecordsAll");
            file.growRecordsAll(2);
            v.write(Selection.at(comm.rank(), 0), one);
          }
        });
    assertThat(dumped(path)).isEqualTo("v=0,_,1,_;");
  }

  @Test
  void followerSeesOnlyWholeRecordsAndDoesNotLag() throws IOException {
    try (var writer =
            NcFile.create(path, NcFiles.records(2).variable("w", NcType.INT, "t").build());
        var follower = NcFile.open(path)) {
      writer.variable("v").write(Selection.run(0, 2), Buf.of(new int[] {1, 2}));
      follower.refresh();
      assertThat(follower.recordCount()).isZero();
      writer.variable("w").write(Selection.at(0), Buf.of(new int[] {3}));
      follower.refresh();
      assertThat(follower.variable("v").readInts()).containsExactly(1, 2);
      writer.variable("w").write(Selection.at(3), Buf.of(new int[] {4}));
      follower.refresh();
      assertThat(follower.variable("w").readInts()).containsExactly(3, FILL, FILL);
      writer.redefineAll(writer.schema().toBuilder().variable("more", NcType.INT, "t").build());
      assertThatThrownBy(follower::refresh)
          .isInstanceOf(IOException.class)
          .hasMessageContaining("open it again");
    }
  }

  @Test
  void followerNoticesOtherVariablesInTheSamePlace() throws IOException {
    Schema.Builder start = Schema.builder().unlimited("t");
    NcFile.create(path, start.variable("a", NcType.INT, "t").build()).close();
    try (var follower = NcFile.open(path)) {
      Schema floats = start.removeVariable("a").variable("a", NcType.FLOAT, "t").build();
      NcFile.create(path, floats, StandardOpenOption.TRUNCATE_EXISTING).close();
      assertThatThrownBy(follower::refresh).hasMessageContaining("open it again");
    }
  }

  @Test
  void manyThreadsReadOneOpenFile() throws IOException {
    try (var file = NcFile.create(path, NcFiles.records(1000).build())) {
      file.variable("v").write(Selection.all(), Buf.of(IntStream.range(0, 100_000).toArray()));
      List<Integer> rows =
          IntStream.range(0, 2000)
              .parallel()
              .mapToObj(i -> {
                int[] row = new int[1000];
                try {
                  file.variable("v").readAll(Selection.all().inRecord(i % 100), Buf.of(row));
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
                return IntStream.of(row).sum() - 1_000_000 * (i % 100);
              })
              .toList();
      assertThat(rows).containsOnly(499_500);
    }
  }

  @Test
  void unpacksByTheCfConventions() throws IOException {
    Schema schema =
        Schema.builder()
            .dimension("x", 5)
            .variable("packed", NcType.SHORT, "x")
            .attribute("packed", "scale_factor", 0.5f)
            .attribute("packed", "add_offset", 100f)
            .attribute("packed", "missing_value", (short) -1)
            .attribute("packed", "valid_max", (short) 50)
            .attribute("packed", "valid_min", 90f)
            .variable("bytes", NcType.BYTE, "x")
            .attribute("bytes", "_Unsigned", "true")
            .attribute("bytes", "_FillValue", -1)
            .variable("floats", NcType.FLOAT, "x")
            .attribute("floats", "missing_value", -99.9)
            .variable("doubles", NcType.DOUBLE, "x")
            .attribute("doubles", "missing_value", 1e20f)
            .variable("shorts", NcType.SHORT, "x")
            .attribute("shorts", "_Unsigned", "true")
            .build();
    try (var file = NcFile.create(path, schema)) {
      file.variable("packed").write(Selection.run(0, 4), Buf.of(new int[] {2, -1, 51, -4}));
      file.variable("bytes").write(Selection.run(0, 2), Buf.of(new byte[] {-56, 1}));
      file.variable("floats").write(Selection.run(0, 2), Buf.of(new float[] {-99.9f, 1}));
      file.variable("doubles").write(Selection.run(0, 3), Buf.of(new double[] {1e20, 1e20f, 1e19}));
      file.variable("shorts").write(Selection.run(0, 1), Buf.of(new short[] {(short) 32_769}));
      double nan = Double.NaN;
      assertThat(file.variable("doubles").readUnpacked())
          .isEqualTo(new double[] {nan, nan, 1e19, nan, nan});
      assertThat(file.variable("shorts").readUnpacked(Selection.at(0))).containsExactly(32_769);
      assertThat(file.variable("packed").readUnpacked())
          .isEqualTo(new double[] {101, nan, nan, 98, nan});
      assertThat(file.variable("bytes").readUnpacked())
          .isEqualTo(new double[] {200, 1, nan, nan, nan});
      assertThat(file.variable("floats").readUnpacked())
          .isEqualTo(new double[] {nan, 1, nan, nan, nan});
    }
  }

  @Test
  void unpacksWithAttributesOfTheWrongType() throws IOException {
    Schema schema =
        NcFiles.line(4)
            .attribute("v", "scale_factor", 0.1f)
            .attribute("v", "valid_range", 0f, 10f)
            .attribute("v", "missing_value", "7")
            .build();
    try (var file = NcFile.create(path, schema)) {
      file.variable("v").write(Selection.all(), Buf.of(new int[] {0, 100, 30_000, 7}));
      assertThat(file.variable("v").readUnpacked())
          .isEqualTo(new double[] {0, 100 * (double) 0.1f, Double.NaN, Double.NaN});
    }
  }

  @Test
  void missingVariableListsTheOthers() throws IOException {
    try (var file = NcFile.create(path, NcFiles.line(1).build())) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> file.variable("V"))
          .withMessageEndingWith("no variable 'V'; it has v");
    }
  }
}
