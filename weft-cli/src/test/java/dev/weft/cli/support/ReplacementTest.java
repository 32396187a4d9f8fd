package dev.weft.cli.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import dev.weft.testing.Outside;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplacementTest {
  @TempDir Path folder;
  private Path output;

  @BeforeEach
  void makeOutput() throws IOException {
    output = Files.writeString(folder.resolve("out"), "old");
  }

  @Test
  void keepsPermissionsAndLinks() throws IOException {
    var permissions = PosixFilePermissions.fromString("rw-r-----");
    Files.setPosixFilePermissions(output, permissions);
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("out"));
    Replacement.write(link, file -> Files.writeString(file, "new"));
    assertThat(link).isSymbolicLink();
    assertThat(output).hasContent("new");
    assertThat(Files.getPosixFilePermissions(output)).isEqualTo(permissions);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("out", "link");
  }

  @Test
  void createsTheTargetOfADanglingLink() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("absent"));
    Replacement.write(link, file -> Files.writeString(file, "new"));
    assertThat(folder.resolve("absent")).hasContent("new");
  }

  @Test
  void aFailureLeavesTheOldFile() {
    Replacement.Content failing =
        file -> {
          Files.writeString(file, "half");
          throw new IOException("disk full");
        };
    assertThatThrownBy(() -> Replacement.write(output, failing)).hasMessage("disk full");
    assertUntouched();
  }

  @Test
  void aSignalLeavesTheOldFile() {
    var result = Outside.run(Duration.ofSeconds(60), Outside.java(Terminated.class), output);
    assertThat(result.status()).isEqualTo(128 + 15);
    assertUntouched();
  }

  @Test
  void aPipeIsWrittenDirectly() throws IOException {
    Path pipe = folder.resolve("pipe");
    Outside.run(Duration.ofSeconds(60), "mkfifo", pipe).succeeded();
    Replacement.write(pipe, file -> assertThat(file).isEqualTo(pipe));
    assertThat(Files.isRegularFile(pipe)).isFalse();
  }

  @Test
  void errorsNameTheOutputAndNotTheDraft() {
    Path lost = folder.resolve("absent/out");
    assertThatThrownBy(() -> Replacement.write(lost, _ -> {}))
        .hasMessage(lost + ": its directory does not exist");
    assertThatThrownBy(() -> Replacement.write(folder, _ -> {}))
        .hasMessage(folder + ": is a directory");
  }

  @Test
  void allRanksWriteOneDraft() {
    Weft.run(3, comm -> Replacement.write(comm, output, file -> writeDigit(file, comm.rank())));
    assertThat(output).hasContent("012");
    assertThat(folder.toFile().list()).containsExactly("out");
  }

  @Test
  void aFailureOfOneRankLeavesTheOldFile() {
    Weft.Body lastFails =
        comm ->
            Replacement.write(
                comm,
                output,
                file -> {
                  if (comm.rank() == 2) {
                    throw new IOException("disk full");
                  }
                });
    assertThatThrownBy(() -> Weft.run(3, lastFails)).hasRootCauseMessage("disk full");
    assertUntouched();
  }

  @Test
  void knowsTheInputBehindALink() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), output);
    assertThatThrownBy(() -> Replacement.refuseToReplace(output, link))
        .hasMessageEndingWith("are the same file");
  }

  private static void writeDigit(Path file, int digit) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.write(ByteBuffer.wrap(new byte[] {(byte) ('0' + digit)}), digit);
    }
  }

  private void assertUntouched() {
    assertThat(output).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("out");
  }

  /// Sends itself SIGTERM halfway through its output.
  static final class Terminated {
    private Terminated() {}

    static void main(String[] args) throws IOException {
      Replacement.write(
          Path.of(args[0]),
          file -> {
            Files.writeString(file, "half");
            Outside.process("sh", "-c", "kill " + ProcessHandle.current().pid()).start();
            while (true) {
              LockSupport.park();
            }
          });
    }
  }
}
