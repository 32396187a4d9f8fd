package dev.weft.io.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// Short calls in a JVM that has made so many that they go through a second descriptor.
@EnabledOnOs(OS.LINUX)
class FileStorageTest {
  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void makeManyShortCalls() throws IOException {
    path = folder.resolve("data é");
    Path other = folder.resolve("other");
    try (var storage = open(other)) {
      for (int call = 0; call < 1100; call++) {
        storage.write(0, bytes(1));
      }
      assertThat(descriptorsOn(other)).isEqualTo(2);
    }
    assertThat(descriptorsOn(other)).isZero();
  }

  @Test
  void aCallMovesTheBytesFromTheBuffersPositionToItsLimit() throws IOException {
    try (var storage = open(path)) {
      ByteBuffer from = bytes(1, 2, 3, 4, 5).position(1).limit(4);
      assertThat(storage.write(2, from)).isEqualTo(3);
      assertThat(from.position()).isEqualTo(4);
      assertThat(path).hasBinaryContent(new byte[] {0, 0, 2, 3, 4});

      ByteBuffer into = bytes(9, 9, 9, 9).position(1);
      assertThat(storage.read(3, into)).isEqualTo(2);
      assertThat(storage.read(5, into)).isEqualTo(-1);
      assertThat(into.position()).isEqualTo(3);
      assertThat(into.clear()).isEqualTo(bytes(9, 3, 4, 9));
    }
  }

  @Test
  void aFileThatTookOverThePathIsLeftAlone() throws IOException {
    try (var storage = open(path)) {
      Path moved = Files.move(path, folder.resolve("moved"));
      Files.writeString(path, "new");
      storage.write(0, bytes(7));
      assertThat(moved).hasBinaryContent(new byte[] {7});
      assertThat(path).hasContent("new");
      assertThat(descriptorsOn(path)).isZero();
    }
  }

  @Test
  void aClosedFileNeverReachesOneThatHasItsDescriptorNow() throws IOException {
    Files.createFile(path);
    Path next = Files.createFile(folder.resolve("next"));
    LinuxFile closed = LinuxFile.open(path, true, Files.getAttribute(path, "fileKey"));
    closed.close();
    try (var _ = open(next)) {
      assertThat(closed.transfer(true, 0, bytes(1))).isNegative();
      assertThat(closed.reserve(0, 4096)).isFalse();
      assertThatIOException().isThrownBy(() -> closed.hold(0, 1, true));
    }
    assertThat(next).isEmptyFile();
  }

  @Test
  @Timeout(20)
  void aFileThatIsNeverClosedGivesUpItsDescriptors() throws IOException {
    open(path).write(0, bytes(1));
    while (descriptorsOn(path) > 0 && !Thread.currentThread().isInterrupted()) {
      System.gc();
    }
    assertThat(descriptorsOn(path)).isZero();
  }

  private static FileStorage open(Path file) throws IOException {
    return FileStorage.open(file, Set.of(CREATE, READ, WRITE));
  }

  private static ByteBuffer bytes(int... values) {
    ByteBuffer buffer = ByteBuffer.allocateDirect(values.length);
    for (int value : values) {
      buffer.put((byte) value);
    }
    return buffer.flip();
  }

  private static long descriptorsOn(Path file) throws IOException {
    Object key = Files.getAttribute(file, "fileKey");
    try (var descriptors = Files.list(Path.of("/proc/self/fd"))) {
      return descriptors.filter(descriptor -> FileStorage.hasKey(descriptor, key)).count();
    }
  }
}
