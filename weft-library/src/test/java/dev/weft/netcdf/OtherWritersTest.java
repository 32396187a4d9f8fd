package dev.weft.netcdf;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.io.Hints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Someone else changes a file, or what its path leads to, while it is open for writing.
class OtherWritersTest {
  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void create() throws IOException {
    path = folder.resolve("data.nc");
    try (var file = NcFile.create(path, NcFiles.records(1).build())) {
      write(file, 0, 1);
    }
  }

  private static void write(NcFile file, long record, int value) throws IOException {
    file.variable("v").writeAll(Selection.at(record, 0), Buf.of(new int[] {value}));
  }

  private static void addVariable(NcFile file, String name) throws IOException {
    file.redefineAll(file.schema().toBuilder().variable(name, NcType.INT, "t").build());
  }

  @Test
  void theirRecordsAreNeitherFilledOverNorUncounted() throws IOException {
    try (var stale = NcFile.open(path, WRITE)) {
      try (var other = NcFile.open(path, WRITE)) {
        write(other, 1, 2);
        write(other, 2, 3);
      }
      assertThatThrownBy(() -> write(stale, 1, 7)).hasMessageContaining("another writer");
      assertThatThrownBy(() -> stale.growRecordsAll(2)).hasMessageContaining("another writer");
      assertThatThrownBy(() -> addVariable(stale, "w")).hasMessageContaining("another writer");
      write(stale, 0, 9);
    }
    assertThat(NcFiles.ints(path, "v")).containsExactly(9, 2, 3);
  }

  @Test
  void recoveringARefusedWriteKeepsTheirRecords() throws IOException {
    var other = NcFile.open(path, WRITE);
    var stale = NcFile.open(path, WRITE, Hints.none().withBurstBuffer(folder.resolve("logs")));
    write(other, 1, 2);
    write(other, 2, 3);
    other.close();
    write(stale, 1, 7);
    assertThatThrownBy(stale::close).hasMessageContaining("another writer");
    NcRecovery.replayAll(Comm.self(), path);
    assertThat(NcFiles.ints(path, "v")).containsExactly(1, 7, 3);
  }

  @Test
  void theirAttributesAreNotDropped() throws IOException {
    try (var stale = NcFile.open(path, WRITE);
        var other = NcFile.open(path, WRITE)) {
      other.redefineAll(other.schema().toBuilder().globalAttribute("title", "kept").build());
      assertThatThrownBy(() -> addVariable(stale, "w")).hasMessageContaining("another writer");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fileThatHasTakenThePathIsLeftAlone(boolean buffered) throws IOException {
    Hints hints = buffered ? Hints.none().withBurstBuffer(folder.resolve("logs")) : Hints.none();
    try (var file = NcFile.open(path, WRITE, DELETE_ON_CLOSE, hints)) {
      Files.move(path, folder.resolve("rotated.nc"));
      Files.writeString(path, "newer");
      assertThatThrownBy(() -> addVariable(file, "w")).hasMessageContaining("replaced");
    }
    assertThat(path).hasContent("newer");
  }
}
