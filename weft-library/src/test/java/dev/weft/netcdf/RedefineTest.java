package dev.weft.netcdf;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import dev.weft.datatype.Buf;
import dev.weft.io.Hints;
import dev.weft.io.Spy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedefineTest {
  /// Several chunks for each of three ranks.
  private static final int[] VALUES = IntStream.range(0, 4_000_000).toArray();

  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void create() throws IOException {
    path = folder.resolve("data.nc");
    try (var file =
        NcFile.create(path, NcFiles.records(40_000).build(), Hints.none().withFixedRoom(100))) {
      file.variable("v").writeAll(Selection.all(), Buf.of(VALUES));
    }
  }

  @Test
  void smallChangesHappenInPlace() throws IOException {
    Object inode = Files.getAttribute(path, "unix:ino");
    try (var file = NcFile.open(path, WRITE)) {
      Variable v = file.variable("v");
      file.redefineAll(
          file.schema().toBuilder()
              .renameVariable("v", "speed")
              .attribute("speed", "units", "m/s")
              .variable("scalar", NcType.INT)
              .build());
      assertThat(v.name()).isEqualTo("speed");
      assertThat(file.statistics().bytesWritten()).isLessThan(500);
    }
    assertThat(Files.getAttribute(path, "unix:ino")).isEqualTo(inode);
    assertThat(NcFiles.dumped(path, "-v", "scalar")).isEqualTo("scalar=_;");
    assertThat(NcFiles.ints(path, "speed")).isEqualTo(VALUES);
  }

  @Test
  void newVariableCanTakeTheRoomOfAShrinkingHeader() throws IOException {
    Path small = folder.resolve("small.nc");
    Schema schema = NcFiles.records(400).globalAttribute("history", "h".repeat(2000)).build();
    try (var file = NcFile.create(small, schema)) {
      file.redefineAll(
          schema.toBuilder()
              .removeGlobalAttribute("history")
              .variable("w", NcType.INT, "x")
              .build());
    }
    assertThat(NcFiles.ints(small, "w")).hasSize(400).containsOnly(-2147483647);
  }

  @Test
  void dataMovesInParallelKeepingLinksAndPermissions() throws IOException {
    var permissions = PosixFilePermissions.fromString("rw-rw----");
    Files.setPosixFilePermissions(path, permissions);
    Path link = Files.createSymbolicLink(folder.resolve("link.nc"), path.getFileName());
    Weft.run(
        3,
        comm -> {
          try (var file = NcFile.open(comm, link, WRITE)) {
            file.redefineAll(file.schema().toBuilder().variable("w", NcType.BYTE, "t").build());
            assertThat(file.statistics().bytesWritten()).isBetween(3_000_000L, 9_000_000L);
            assertThat(file.path()).isEqualTo(link);
            file.variable("w").writeAll(Selection.at(99), Buf.of(new byte[] {5}));
          }
        });
    assertThat(link).isSymbolicLink();
    assertThat(Files.getPosixFilePermissions(path)).isEqualTo(permissions);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("data.nc", "link.nc");
    assertThat(NcFiles.ints(path, "v")).isEqualTo(VALUES);
    assertThat(NcFiles.ints(path, "w")).startsWith(-127).endsWith(-127, 5);
  }

  @Test
  void tooLittleSpaceLeavesTheFileAsItWasAndUsable() throws IOException {
    byte[] before = Files.readAllBytes(path);
    var full =
        Spy.on((call, offset, _) -> {
          if (call.equals("write") && offset > 10_000_000) {
            throw new IOException("No space left on device");
          }
        });
    Weft.run(
        3,
        comm -> {
          try (var file = NcFile.open(comm, path, WRITE, full)) {
            Schema wider = file.schema().toBuilder().variable("w", NcType.INT, "t").build();
            assertThatThrownBy(() -> file.redefineAll(wider))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("No space");
            assertThat(file.variable("v").readInts(Selection.run(7, 1))).containsExactly(7);
          }
        });
    assertThat(Files.readAllBytes(path)).isEqualTo(before);
    assertThat(folder.toFile().list()).containsExactly("data.nc");
  }

  @Test
  void ranksWithDifferentSchemasSeeTheDifference() {
    Weft.run(
        3,
        comm -> {
          try (var file = NcFile.open(comm, path, WRITE)) {
            Schema mine =
                file.schema().toBuilder()
                    .attribute("v", "units", comm.rank() == 2 ? "km" : "m")
                    .build();
            assertThatIllegalArgumentException()
                .isThrownBy(() -> file.redefineAll(mine))
                .withMessageContainingAll("units", "km", "rank 2");
            assertThat(file.variable("v").attributes()).isEmpty();
          }
        });
  }

  @Test
  void ranksMustAgreeOnWhichVariablesAreNew() throws IOException {
    Path other = folder.resolve("other.nc");
    Weft.run(
        2,
        comm -> {
          try (var file = NcFile.create(comm, other, NcFiles.line(2).build())) {
            file.variable("v").writeAll(Selection.at(comm.rank()), Buf.of(new int[] {7}));
            Schema.Builder mine = file.schema().toBuilder();
            if (comm.rank() == 1) {
              mine.removeVariable("v").variable("v", NcType.INT, "x");
            }
            assertThatIllegalArgumentException()
                .isThrownBy(() -> file.redefineAll(mine.build()))
                .withMessageContaining("whether variable 'v' keeps");
          }
        });
    assertThat(NcFiles.ints(other, "v")).containsExactly(7, 7);
  }

  @Test
  void handleOfARemovedVariableSaysSo() throws IOException {
    try (var file = NcFile.open(path, WRITE)) {
      Variable v = file.variable("v");
      file.redefineAll(file.schema().toBuilder().removeVariable("v").build());
      assertThatIllegalStateException().isThrownBy(v::readInts).withMessageContaining("removed");
    }
    assertThat(Files.size(path)).isLessThan(10_000);
  }
}
