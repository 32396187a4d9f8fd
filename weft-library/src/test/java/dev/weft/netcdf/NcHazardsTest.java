package dev.weft.netcdf;

import static dev.weft.netcdf.NcFiles.dumped;
import static dev.weft.netcdf.NcFiles.ints;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.io.Hints;
import dev.weft.io.RawFiles;
import dev.weft.io.Spy;
import dev.weft.netcdf.BatchRequest.State;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Faults that users met in other netCDF libraries.
class NcHazardsTest {
  private static final String PATHS = "dev.weft.io.RawFiles#paths";
  private static final int FILL = -2147483647;

  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void name() {
    path = folder.resolve("data.nc");
  }

  @ParameterizedTest
  @MethodSource(PATHS)
  void h18RanksAgreeOnTheRecordCount(Hints hints) throws IOException {
    Weft.run(
        3,
        comm -> {
          int count = comm.rank() == 2 ? 0 : 1;
          try (var file = NcFile.create(comm, path, NcFiles.records(1).build(), hints)) {
            Variable v = file.variable("v");
            long record = comm.rank() == 0 ? 4 : 1;
            v.writeAll(
                Selection.at(record, 0).count(count, 1),
                Buf.of(RawFiles.filled(count, (int) record)));
            assertThat(v.shape()).containsExactly(5, 1);
            v.writeAll(Selection.at(2, 0).count(count, 1), Buf.of(RawFiles.filled(count, 2)));
            assertThat(v.shape()).containsExactly(5, 1);
          }
        });
    assertThat(ints(path, "v")).containsExactly(FILL, 1, 2, FILL, 4);
  }

  @Test
  void h19RedefineMovesRecordsThatGrow() {
    Schema schema =
        NcFiles.records(4)
            .dimension("two", 2)
            .dimension("three", 3)
            .variable("b", NcType.INT, "t", "two")
            .build();
    int[] a = IntStream.range(0, 20).toArray();
    int[] b = IntStream.range(50, 60).toArray();
    Weft.run(
        3,
        comm -> {
          try (var file = NcFile.create(comm, path, schema)) {
            List<Variable> kept = file.variables();
            kept.get(0).writeAll(Selection.all(), Buf.of(a));
            kept.get(1).writeAll(Selection.all(), Buf.of(b));
            long start = kept.get(0).offset();
            assertThat(file.recordSize()).isEqualTo(24);
            file.redefineAll(schema.toBuilder().variable("c", NcType.INT, "t", "three").build());
            assertThat(List.of(file.recordSize(), kept.get(0).offset()))
                .containsExactly(36L, start);
            assertThat(List.of(kept.get(0).readInts(), kept.get(1).readInts()))
                .containsExactly(a, b);
            file.redefineAll(
                file.schema().toBuilder().globalAttribute("long", "x".repeat(5000)).build());
            assertThat(kept.get(0).offset()).isGreaterThan(start);
            assertThat(List.of(kept.get(0).readInts(), kept.get(1).readInts()))
                .containsExactly(a, b);
          }
        });
    assertThat(dumped(path, "-v", "b,c"))
        .isEqualTo("b=50,51,52,53,54,55,56,57,58,59;c=" + "_,".repeat(14) + "_;");
  }

  @Test
  void h20InterleavedRequestsKeepTheirOwnDataAndStatus() throws IOException {
    Schema schema =
        Schema.builder()
            .dimension("y", 6)
            .dimension("x", 4)
            .variable("v", NcType.INT, "y", "x")
            .build();
    List<Selection> parts =
        List.of(
            Selection.at(0, 0).count(6, 1),
            Selection.at(1, 1).count(1, 3),
            Selection.at(4, 1).count(1, 3));
    long[][] data = {{1, 2, 3, 4, 5, 6}, {7, 1L << 40, 9}, {10, 11, 12}};
    try (var file = NcFile.create(path, schema)) {
      Variable v = file.variable("v");
      Batch batch = file.batch();
      var writes =
          IntStream.range(0, 3)
              .mapToObj(i -> batch.write(v, parts.get(i), Buf.of(data[i])))
              .toList();
      assertThatThrownBy(() -> batch.flushAll(writes.reversed()))
          .isInstanceOf(NcRangeException.class);
      assertThat(writes)
          .extracting(BatchRequest::state)
          .containsExactly(State.DONE, State.OUT_OF_RANGE, State.DONE);
      short[][] got = {new short[6], new short[3], new short[3]};
      var reads =
          IntStream.range(0, 3).mapToObj(i -> batch.read(v, parts.get(i), Buf.of(got[i]))).toList();
      assertThatThrownBy(() -> batch.flushAll(reads.reversed()))
          .isInstanceOf(NcRangeException.class);
      assertThat(reads)
          .extracting(BatchRequest::state)
          .containsExactly(State.DONE, State.OUT_OF_RANGE, State.DONE);
      assertThat(got)
          .isDeepEqualTo(new short[][] {{1, 2, 3, 4, 5, 6}, {7, -32767, 9}, {10, 11, 12}});
    }
    assertThat(dumped(path)).isEqualTo("v=1,_,_,_,2,7,_,9,3,_,_,_,4,_,_,_,5,10,11,12,6,_,_,_;");
  }

  @ParameterizedTest
  @MethodSource(PATHS)
  void h21BufferIsNeverChanged(Hints hints) throws IOException {
    int[] values = IntStream.rangeClosed(1, 4096).toArray();
    // Any store into a read-only segment throws, however briefly it would have lasted.
    Buf shared = Buf.of(MemorySegment.ofArray(values).asReadOnly(), 4096, Datatype.INT);
    Schema schema = NcFiles.line(4096).variable("w", NcType.INT, "x").build();
    Weft.run(
        4,
        comm -> {
          try (var file = NcFile.create(comm, path, schema, hints.withWindow(1000))) {
            Batch batch = file.batch();
            file.variables().forEach(variable -> batch.write(variable, Selection.all(), shared));
            batch.flushAll();
          }
        });
    assertThat(List.of(values, ints(path, "v"), ints(path, "w")))
        .containsOnly(IntStream.rangeClosed(1, 4096).toArray());
  }

  @ParameterizedTest
  @MethodSource(PATHS)
  void h22ValuesOutOfRangeBecomeFillValues(Hints hints) {
    Schema schema =
        NcFiles.line(3).variable("s", NcType.SHORT, "x").attribute("s", "_FillValue", -99).build();
    Weft.run(
        2,
        comm -> {
          boolean mine = comm.rank() == 1;
          Selection two = mine ? Selection.at(0).count(2) : Selection.none();
          try (var file = NcFile.create(comm, path, schema, hints)) {
            Buf doubles = mine ? Buf.of(new double[] {1, 40000, 3}) : Buf.EMPTY;
            assertThatThrownBy(() ->
                    file.variable("s").writeAll(mine ? Selection.all() : Selection.none(), doubles))
                .isInstanceOf(NcRangeException.class)
                .hasMessageContainingAll("'s'", "rank 1");
            assertThat(file.variable("s").readShorts()).containsExactly(1, -99, 3);
            file.variable("v").writeAll(two, mine ? Buf.of(new int[] {5, 70000}) : Buf.EMPTY);
            short[] got = new short[mine ? 2 : 0];
            assertThatThrownBy(() -> file.variable("v").readAll(two, Buf.of(got)))
                .isInstanceOf(NcRangeException.class);
            assertThat(got).isEqualTo(mine ? new short[] {5, -32767} : new short[0]);
          }
        });
  }

  @Test
  void h23DataAfterHugeVariablesHasItsOwnPlace() throws IOException {
    long last = 5_000_000_000L - 1;
    long width = 5L << 30;
    Schema schema =
        Schema.builder()
            .unlimited("t")
            .dimension("n", last + 1)
            .dimension("four", 4)
            .dimension("w", width)
            .variable("a", NcType.BYTE, "n")
            .variable("b", NcType.INT, "four")
            .variable("r", NcType.BYTE, "t", "w")
            .build();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> NcFile.create(path, schema, NcFormat.CDF2))
        .withMessageContaining("'a'");
    assertThat(path).doesNotExist();
    List<Selection> marks =
        List.of(
            Selection.indices(0, last),
            Selection.all(),
            Selection.indices(0, width - 1, width, 2 * width - 1));
    int[][] values = {{1, 2}, {3, 4, 5, 6}, {7, 8, 9, 10}};
    try (var file = NcFile.create(path, schema, NcOption.NO_FILL)) {
      for (int i = 0; i < 3; i++) {
        file.variables().get(i).writeAll(marks.get(i), Buf.of(values[i]));
      }
    }
    try (var file = NcFile.open(path)) {
      for (int i = 0; i < 3; i++) {
        assertThat(file.variables().get(i).readInts(marks.get(i))).isEqualTo(values[i]);
      }
      assertThat(Files.size(path)).isEqualTo(file.variable("r").offset() + 2 * width);
    }
    assertThat(dumped(path, "-v", "b")).isEqualTo("b=3,4,5,6;");
  }

  @Test
  void h24LoneRecordVariableIsNotPadded() throws IOException {
    var schema =
        Schema.builder().unlimited("t").dimension("x", 3).variable("v", NcType.SHORT, "t", "x");
    for (long recordSize : new long[] {6, 12}) {
      Path each = folder.resolve(recordSize + ".nc");
      try (var file =
          NcFile.create(
              each, (recordSize == 6 ? schema : schema.variable("w", NcType.BYTE, "t")).build())) {
        file.variable("v")
            .writeAll(Selection.at(0, 0).count(4, 3), Buf.of(IntStream.range(0, 12).toArray()));
        assertThat(file.recordSize()).isEqualTo(recordSize);
      }
      assertThat(dumped(each, "-v", "v")).isEqualTo("v=0,1,2,3,4,5,6,7,8,9,10,11;");
    }
  }

  @Test
  void h25ScatteredBufferIsUnpacked() throws IOException {
    Selection pieces = Selection.of(List.of(Selection.at(0).count(1), Selection.at(1).count(3)));
    try (var file = NcFile.create(path, NcFiles.line(4).build())) {
      Variable v = file.variable("v");
      v.writeAll(Selection.all(), Buf.of(new int[] {1, 2, 3, 4}));
      for (boolean batched : new boolean[] {false, true}) {
        int[] same = RawFiles.filled(8, -1);
        double[] converted = {-1, -1, -1, -1, -1, -1, -1, -1};
        Batch batch = file.batch();
        for (Buf into :
            List.of(
                Buf.of(same, 0, 1, Datatype.vector(4, 1, 2, Datatype.INT)),
                Buf.of(converted, 0, 1, Datatype.vector(4, 1, 2, Datatype.DOUBLE)))) {
          if (batched) {
            batch.read(v, pieces, into);
          } else {
            v.readAll(pieces, into);
          }
        }
        batch.flushAll();
        assertThat(same).containsExactly(1, -1, 2, -1, 3, -1, 4, -1);
        assertThat(converted).containsExactly(1, -1, 2, -1, 3, -1, 4, -1);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(PATHS)
  void h26SlowRanksFillNeverLandsOnData(Hints hints) throws IOException {
    Schema schema = NcFiles.records(8).variable("fixed", NcType.INT, "x").build();
    Weft.run(
        2,
        comm -> {
          var delay = Spy.on((_, _, _) -> LockSupport.parkNanos(comm.rank() * 10_000_000L));
          try (var file = NcFile.create(comm, path, schema, hints, delay)) {
            file.growRecordsAll(1);
            if (comm.rank() == 0) {
              Buf six = Buf.of(new int[] {1, 2, 3, 4, 5, 6});
              file.variable("v").write(Selection.at(0, 0).count(1, 6), six);
              file.variable("fixed").write(Selection.at(0).count(6), six);
            }
          }
          NcFile.open(comm, path, WRITE).close();
        });
    assertThat(List.of(ints(path, "v"), ints(path, "fixed")))
        .containsOnly(new int[] {1, 2, 3, 4, 5, 6, FILL, FILL});
  }
}
