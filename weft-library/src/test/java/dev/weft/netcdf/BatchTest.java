package dev.weft.netcdf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.io.Hints;
import dev.weft.netcdf.BatchRequest.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchTest {
  @TempDir Path folder;
  private NcFile file;
  private Variable v;
  private Batch batch;

  @BeforeEach
  void create() throws IOException {
    Schema schema =
        NcFiles.line(3).attribute("v", "_FillValue", 0).variable("w", NcType.INT, "x").build();
    file = NcFile.create(folder.resolve("batch.nc"), schema);
    v = file.variable("v");
    batch = file.batch();
  }

  @AfterEach
  void close() throws IOException {
    file.close();
  }

  @Test
  void flushesASubsetAndCancels() throws IOException {
    List<BatchRequest> requests = List.of(put(0, 1), put(1, 2), put(2, 3));
    batch.flushAll(List.of(requests.get(1)));
    assertThat(requests.get(2).cancel()).isTrue();
    assertThat(requests.get(1).cancel()).isFalse();
    assertThat(requests)
        .extracting(BatchRequest::state)
        .containsExactly(State.PENDING, State.DONE, State.CANCELLED);
    assertThat(v.readInts()).containsExactly(0, 2, 0);
    batch.flush();
    assertThat(v.readInts()).containsExactly(1, 2, 0);
    assertThat(batch.pending()).isZero();
  }

  @Test
  void eachReadSeesJustTheWritesBeforeIt() throws IOException {
    int[] seen = {-1, -1, -1};
    for (int i = 0; i < 3; i++) {
      batch.read(v, Selection.at(1), Buf.of(seen, i, 1));
      put(1, i + 1);
    }
    batch.flushAll();
    assertThat(seen).containsExactly(0, 1, 2);
  }

  /// Rank 0 has its write in a later pass than the others, and each rank reads into what it wrote.
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReadDoesNotChangeWhichRankWins(boolean logged) {
    Hints hints = logged ? Hints.none().withBurstBuffer(folder) : Hints.none();
    Weft.run(
        3,
        comm -> {
          try (var shared = NcFile.create(comm, folder.resolve("three.nc"), file.schema(), hints)) {
            Variable all = shared.variable("v");
            Batch mine = shared.batch();
            int[] values = {comm.rank(), comm.rank() + 10};
            if (comm.rank() == 0) {
              mine.read(all, Selection.indices(0, 2), Buf.of(new int[2]));
              mine.write(all, Selection.at(0).count(3), Buf.of(new int[] {7, 7, 7}));
            } else {
              mine.write(all, Selection.at(1).count(2), Buf.of(values));
              mine.read(shared.variable("w"), Selection.at(0).count(2), Buf.of(values));
            }
            mine.flushAll();
            assertThat(all.readInts()).containsExactly(7, 2, 12);
          }
        });
  }

  @Test
  void anIllegalIndependentWriteInALaterPassMovesNothing() {
    Schema schema =
        Schema.builder()
            .unlimited("t")
            .variable("v", NcType.INT, "t")
            .attribute("v", "_FillValue", 0)
            .build();
    Weft.run(
        2,
        comm -> {
          try (var shared = NcFile.create(comm, folder.resolve("two.nc"), schema)) {
            shared.growRecordsAll(1);
            Variable all = shared.variable("v");
            Batch mine = shared.batch();
            mine.write(all, Selection.at(0), Buf.of(new int[] {1}));
            mine.read(all, Selection.at(0), Buf.of(new int[1]));
            mine.write(all, Selection.at(0).count(2), Buf.of(new int[] {2, 2}));
            assertThatIllegalStateException()
                .isThrownBy(mine::flush)
                .withMessageContaining("growRecordsAll");
            assertThat(all.readInts()).containsExactly(0);
          }
        });
  }

  @Test
  void copyingWriteFreesItsBufferAtOnce() throws IOException {
    double[] memory = {1, -1, 2, -1, 3};
    batch.writeCopy(
        v, Selection.all(), Buf.of(memory, 0, 1, Datatype.vector(3, 1, 2, Datatype.DOUBLE)));
    memory[2] = 99;
    batch.flushAll();
    assertThat(v.readInts()).containsExactly(1, 2, 3);
  }

  @Test
  void manyVariablesTakeOneSystemCall() throws IOException {
    batch.write(file.variable("w"), Selection.all(), Buf.of(new int[3]));
    put(2, 1);
    put(0, 1);
    long before = file.statistics().writeCalls();
    batch.flushAll();
    assertThat(file.statistics().writeCalls()).isEqualTo(before + 1);
  }

  @Test
  void illegalRequestFailsItsWholeFlush() throws IOException {
    BatchRequest good = put(0, 1);
    BatchRequest bad = put(3, 1);
    assertThatThrownBy(batch::flushAll)
        .isInstanceOf(IndexOutOfBoundsException.class)
        .isSameAs(bad.problem().orElseThrow());
    assertThat(good.state()).isEqualTo(State.FAILED);
    try (var other = NcFile.create(folder.resolve("other.nc"), file.schema())) {
      batch.write(other.variable("v"), Selection.all(), Buf.of(new int[3]));
      assertThatIllegalArgumentException()
          .isThrownBy(batch::flushAll)
          .withMessageContaining("batch.nc");
    }
    assertThat(v.readInts()).containsOnly(0);
  }

  @Test
  void requestsSurviveARedefinition() throws IOException {
    put(1, 5);
    file.redefineAll(
        file.schema().toBuilder().globalAttribute("moves data", "x".repeat(9000)).build());
    batch.flushAll();
    assertThat(v.readInts()).containsExactly(0, 5, 0);
  }

  @Test
  void pendingWritesAreNeverDroppedInSilence() {
    put(0, 1);
    assertThatIllegalStateException()
        .isThrownBy(file::close)
        .withMessageContaining("never flushed");
    assertThatThrownBy(() ->
            Weft.run(
                2,
                comm -> {
                  NcFile leftOpen =
                      NcFile.create(comm, folder.resolve("open.nc"), NcFiles.line(1).build());
                  leftOpen
                      .batch()
                      .write(leftOpen.variable("v"), Selection.all(), Buf.of(new int[1]));
                }))
        .hasMessageContainingAll("open.nc was left open", "never flushed");
  }

  private BatchRequest put(long index, int value) {
    return batch.write(v, Selection.at(index), Buf.of(new int[] {value}));
  }
}
