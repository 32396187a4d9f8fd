package dev.weft.io;

import static dev.weft.datatype.Datatype.DOUBLE;
import static dev.weft.datatype.Datatype.INT;
import static dev.weft.io.RawFiles.readWrite;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Where a view meets the end of the file, or a buffer of another type.
class ViewEdgesTest {
  private Path path;

  @BeforeEach
  void name(@TempDir Path folder) {
    path = folder.resolve("data");
  }

  @Test
  void readingEndsWhenTheFileEndsInsideAnElement() throws IOException {
    Files.write(path, new byte[6]);
    try (var file = readWrite(Comm.self(), path)) {
      file.setView(0, INT, INT);
      assertThat(file.read(Buf.of(new int[5]))).isEqualTo(6);
      assertThat(file.read(Buf.of(new int[5]))).isZero();
    }
  }

  @Test
  void theEndOfAnOverlappingViewIsWhereAReadStops() throws IOException {
    try (var file = readWrite(Comm.self(), path)) {
      for (int width = 1; width < 6; width++) {
        file.setView(8, INT, Datatype.contiguous(width, INT).resized(0, 4));
        for (int ints = 0; ints < 20; ints++) {
          file.resize(4L * ints);
          file.seek(0, Whence.END);
          assertThat(4 * file.position()).isEqualTo(file.readAt(0, Buf.of(new int[200])));
        }
      }
    }
  }

  @Test
  void external32RefusesNumbersOfAnotherWidth() throws IOException {
    try (var file = readWrite(Comm.self(), path)) {
      file.setView(0, INT, INT, Representation.EXTERNAL32);
      assertThatThrownBy(() -> file.write(Buf.of(new byte[8]))).hasMessageContaining("EXTERNAL32");
      assertThatThrownBy(() -> file.write(Buf.of(new long[1]))).hasMessageContaining("EXTERNAL32");
      file.write(Buf.of(new int[] {1}));
    }
    assertThat(path).hasBinaryContent(new byte[] {0, 0, 0, 1});
  }

  @Test
  void external32RefusesAStructInAnotherOrder() throws IOException {
    long[] ones = {1, 1};
    Datatype element =
        Datatype.struct(ones, new long[] {0, 4}, new Datatype[] {INT, DOUBLE}).resized(0, 12);
    Datatype reversed = Datatype.struct(ones, new long[] {0, 8}, new Datatype[] {DOUBLE, INT});
    var memory = MemorySegment.ofArray(new long[3]);
    try (var file = readWrite(Comm.self(), path)) {
      file.setView(0, element, element, Representation.EXTERNAL32);
      assertThatThrownBy(() -> file.write(Buf.of(memory, 0, 1, reversed)))
          .hasMessageContaining("EXTERNAL32");
      assertThat(file.write(Buf.of(memory, 0, 1, Datatype.contiguous(2, element)))).isEqualTo(24);
    }
  }

  @Test
  void anInterruptedThreadCanUseAFileThatWasDeleted() throws IOException {
    try (var file = readWrite(Comm.self(), path)) {
      Files.delete(path);
      Thread.currentThread().interrupt();
      file.writeAt(0, Buf.of(new int[10_000]));
      assertThat(Thread.interrupted()).isTrue();
      assertThat(file.size()).isEqualTo(40_000);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void atomicReadSeesAllOfAWriteThatLengthensTheFile(boolean collective) {
    var halfWritten = new CompletableFuture<Void>();

    var disk =
        Spy.on((call, offset, _) -> {
          if (call.equals("write") && offset > 0 && halfWritten.complete(null)) {
            // Long enough for a read that does not wait for the lock to take the size.
            LockSupport.parkNanos(200_000_000);
          }
        });
    Weft.run(
        2,
        comm -> {
          try (var file = readWrite(comm, path, Hints.none().withIndependentWindow(64), disk)) {
            file.setAtomic(true);
            FileRequest write = file.iwriteAt(0, Buf.of(new int[comm.rank() == 0 ? 100 : 0]));
            halfWritten.join();
            Buf all = Buf.of(new int[200]);
            assertThat(collective ? file.readAtAll(0, all) : file.readAt(0, all)).isEqualTo(400);
            write.await();
          }
        });
  }
}
