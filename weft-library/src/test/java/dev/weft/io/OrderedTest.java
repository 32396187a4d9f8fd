package dev.weft.io;

import static dev.weft.datatype.Datatype.INT;
import static dev.weft.io.RawFiles.readWrite;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weft.Weft;
import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Long series of ordered calls, in which the ranks use their queues again and again.
public class OrderedTest {
  private static final int[] SIZES = {0, 0, 1, 2, 3, 64, 65, 900, 20_000};

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 7})
  void seriesMatchACountingFile(int ranks) {
    for (Hints hints : List.of(Hints.none(), Hints.none().withMessages())) {
      Weft.run(ranks, comm -> series(comm, folder.resolve("series"), hints));
    }
  }

  /// Writes the ints from 0 up through several views, and reads them in other sizes past the end.
  public static void series(Comm comm, Path path, Hints hints) throws IOException {
    for (int kind = 0; kind < 4; kind++) {
      var random = new Random(100L * comm.size() + kind);
      boolean swapped = kind % 2 == 1;
      int stride = kind < 2 ? 4 : 12;
      try (var file = readWrite(comm, path, hints, StandardOpenOption.TRUNCATE_EXISTING)) {
        file.setView(
            5,
            INT,
            INT.resized(0, stride),
            swapped ? Representation.EXTERNAL32 : Representation.NATIVE);
        int total = write(comm, file, calls(random, comm.size()));
        assertThat(file.sharedPosition()).isEqualTo(total);
        var stored =
            ByteBuffer.wrap(Files.readAllBytes(path))
                .order(swapped ? ByteOrder.BIG_ENDIAN : ByteOrder.nativeOrder());
        assertThat(stored.capacity()).isEqualTo(5 + (total - 1) * stride + 4);
        assertThat(IntStream.range(0, total).filter(i -> stored.getInt(5 + i * stride) != i))
            .isEmpty();
        file.seekShared(0, Whence.START);
        read(comm, file, random, total);
      }
      comm.barrier();
    }
  }

  /// Each rank's size in each call. A call often repeats the last, or has two sizes swapped.
  private static List<int[]> calls(Random random, int ranks) {
    List<int[]> calls = new ArrayList<>();
    int[] sizes = RawFiles.filled(ranks, 3);
    for (int call = 0; call < 50; call++) {
      calls.add(sizes);
      sizes = sizes.clone();
      int rank = random.nextInt(ranks);
      switch (random.nextInt(4)) {
        case 0 -> sizes[rank] = SIZES[random.nextInt(SIZES.length)];
        case 1 -> {
          sizes[0] = calls.getLast()[rank];
          sizes[rank] = calls.getLast()[0];
        }
        default -> {}
      }
    }
    return calls;
  }

  private static int write(Comm comm, ParallelFile file, List<int[]> calls) throws IOException {
    int position = 0;
    for (int[] sizes : calls) {
      int first = position + Arrays.stream(sizes, 0, comm.rank()).sum();
      Buf mine = Buf.of(IntStream.range(first, first + sizes[comm.rank()]).toArray());
      if (position % 7 == 0) {
        Buf refused = comm.rank() == position % comm.size() ? Buf.of(new byte[3]) : mine;
        assertThatIllegalArgumentException().isThrownBy(() -> file.writeOrdered(refused));
      }
      assertThat(file.writeOrdered(mine)).isEqualTo(mine.byteSize());
      position += Arrays.stream(sizes).sum();
    }
    return position;
  }

  private static void read(Comm comm, ParallelFile file, Random random, int total)
      throws IOException {
    int position = 0;
    while (position <= total) {
      for (int[] sizes : calls(random, comm.size())) {
        int first = position + Arrays.stream(sizes, 0, comm.rank()).sum();
        int[] room = RawFiles.filled(sizes[comm.rank()], -1);
        assertThat(file.readOrdered(Buf.of(room)))
            .isEqualTo(4L * Math.clamp(total - first, 0, room.length));
        assertThat(room)
            .isEqualTo(
                IntStream.range(first, first + room.length).map(i -> i < total ? i : -1).toArray());
        position += Arrays.stream(sizes).sum();
      }
    }
  }

  @Test
  void aSmallCallIsOneSystemCallAndIsInTheFileWhenItReturns() {
    Path path = folder.resolve("small");
    Weft.run(
        3,
        comm -> {
          try (var file = readWrite(comm, path)) {
            for (int call = 1; call <= 2000; call++) {
              file.writeOrdered(Buf.of(new int[2]));
              assertThat(Files.size(path)).isGreaterThanOrEqualTo(24L * call);
            }
            FileStatistics done = file.statistics();
            assertThat(done.writeCalls()).isEqualTo(comm.rank() == 0 ? 2000 : 0);
            assertThat(done.bytesWritten()).isEqualTo(comm.rank() == 0 ? 48_000 : 0);
            assertThat(done.io().isPositive()).isEqualTo(comm.rank() == 0);
            assertThat(done.waiting()).isPositive();
          }
        });
  }

  @Test
  void aClosedArenaFailsEveryRankAndLeavesThePointer() throws IOException {
    Path path = folder.resolve("ints");
    RawFiles.counting(path, 4);
    Weft.run(
        2,
        comm -> {
          try (var file = readWrite(comm, path)) {
            Buf gone;
            try (Arena arena = Arena.ofConfined()) {
              gone = Buf.of(arena.allocate(8));
            }
            Buf room = comm.rank() == 1 ? gone : Buf.of(new int[2]);
            assertThatIllegalStateException()
                .isThrownBy(() -> file.readOrdered(room))
                .withMessageContainingAll("closed", "rank 1");
            assertThat(file.sharedPosition()).isZero();
          }
        });
  }

  @Test
  void closedFilesHoldLittleDirectMemory() throws IOException {
    var direct =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .filter(pool -> pool.getName().equals("direct"))
            .findAny()
            .orElseThrow();
    List<ParallelFile> closed = new ArrayList<>();
    long before = direct.getMemoryUsed();
    for (int i = 0; i < 200; i++) {
      try (var file = readWrite(Comm.self(), folder.resolve("often"))) {
        file.writeOrdered(Buf.of(new int[8192]));
        closed.add(file);
      }
    }
    assertThat(direct.getMemoryUsed() - before).isLessThan(8192L * closed.size());
  }

  @Test
  void aFullDiskFailsEveryRankInEveryCall() {
    Weft.run(
        2,
        comm -> {
          try (var file = ParallelFile.open(comm, Path.of("/dev/full"), StandardOpenOption.WRITE)) {
            for (int call = 0; call < 1100; call++) {
              assertThatIOException()
                  .isThrownBy(() -> file.writeOrdered(Buf.of(new int[2])))
                  .withMessageContaining("No space left");
            }
          }
        });
  }
}
