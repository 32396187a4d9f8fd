package dev.weft.io;

import static dev.weft.datatype.Datatype.BYTE;
import static dev.weft.datatype.Datatype.INT;
import static dev.weft.io.RawFiles.filled;
import static dev.weft.io.RawFiles.readWrite;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.io.storage.Locks;
import dev.weft.io.storage.StorageWrapper;
import dev.weft.io.transfer.Io;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Faults that users met in other MPI-IO libraries.
public class FileHazardsTest {
  private static final String PATHS = "dev.weft.io.RawFiles#paths";

  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void name() {
    path = folder.resolve("data");
  }

  @Test
  void h4ViewOfABillionRunsCostsNothing() throws IOException {
    try (var file = readWrite(Comm.self(), path)) {
      file.setView(0, BYTE, Datatype.vector(1_000_000_000, 1, 2, BYTE));
      file.writeAll(Buf.of(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}));
    }
    assertThat(Files.readAllBytes(path))
        .containsExactly(1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 0, 9, 0, 10);
  }

  @Test
  void h7PendingRequestKeepsItsMemoryAlive() throws IOException {
    var slow = Spy.on((_, _, _) -> System.gc());
    try (var file =
        readWrite(Comm.self(), path, slow, Hints.none().withIndependentWindow(2 << 20))) {
      FileRequest request =
          file.iwriteAt(0, Buf.of(Arena.ofAuto().allocate(8 << 20).fill((byte) 7)));
      assertThat(request.await()).isEqualTo(8 << 20);
    }
    assertThat(RawFiles.ints(path)).isEqualTo(filled(2 << 20, 0x07070707));
  }

  @ParameterizedTest
  @MethodSource(PATHS)
  void h9ReadAcrossTheEndCountsWhatItGot(Hints hints) throws IOException {
    RawFiles.counting(path, 7);
    Weft.run(
        2,
        comm -> {
          try (var file = ParallelFile.open(comm, path, hints)) {
            int[] got = new int[6];
            Buf into = Buf.of(got);
            List<Io.Source<Long>> forms =
                List.of(
                    () -> file.read(into),
                    () -> file.readAll(into),
                    () -> file.iread(into).await(),
                    () -> file.ireadAll(into).await());
            for (Io.Source<Long> read : forms) {
              file.setView(4L * comm.rank(), INT, INT.resized(0, 8));
              Arrays.fill(got, -1);
              assertThat(read.get()).isEqualTo(comm.rank() == 0 ? 16 : 12);
              assertThat(got)
                  .isEqualTo(
                      comm.rank() == 0
                          ? new int[] {0, 2, 4, 6, -1, -1}
                          : new int[] {1, 3, 5, -1, -1, -1});
              assertThat(read.get()).isZero();
            }
          }
        });
  }

  @ParameterizedTest
  @MethodSource(PATHS)
  void h10RanksWithNothingToMove(Hints hints) throws IOException {
    Weft.run(
        5,
        comm -> {
          int rank = comm.rank();
          try (var file = readWrite(comm, path, hints)) {
            file.setView(rank == 3 ? 16 : 0, INT, rank == 4 ? Datatype.contiguous(0, INT) : INT);
            assertThat(file.writeAll(Buf.of(filled(rank % 2 * 4, rank)))).isEqualTo(rank % 2 * 16L);
            assertThat(file.position()).isEqualTo(rank % 2 * 4L);
            assertThat(file.byteOffset(0)).isEqualTo(rank == 3 ? 16 : 0);
            assertThat(file.writeAll(Buf.EMPTY)).isZero();
            assertThat(file.readAll(Buf.EMPTY)).isZero();
          }
        });
    assertThat(RawFiles.ints(path)).containsExactly(1, 1, 1, 1, 3, 3, 3, 3);
  }

  @ParameterizedTest
  @MethodSource(PATHS)
  void h11ViewWithAMovedLowerBoundKeepsItsPlace(Hints hints) throws IOException {
    try (var file = readWrite(Comm.self(), path, hints)) {
      file.setView(0, INT, INT.resized(8, 16));
      file.write(Buf.of(new int[] {1, 2, 3}));
      file.writeAll(Buf.of(new int[] {4, 5}));
      assertThat(file.position()).isEqualTo(5);
    }
    assertThat(RawFiles.ints(path))
        .containsExactly(1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0, 5);
  }

  @Test
  void h12SievingNeverUndoesAnotherWrite() {
    Weft.run(2, comm -> sieveBesideAPlainWrite(comm, path));
  }

  /// With the classic read and rewrite, and with enough runs for the default to sieve too.
  public static void sieveBesideAPlainWrite(Comm comm, Path path) throws IOException {
    Hints rewriting = Hints.none().withSieving(true).with("weft_file_system", "nfs");
    for (int runs : new int[] {2, 40}) {
      byte[] expected = new byte[60 * runs - 56];
      Arrays.fill(expected, (byte) 0xEE);
      try (var file = readWrite(comm, path, runs == 2 ? rewriting : Hints.none())) {
        file.writeAtAll(0, Buf.of(expected));
        boolean sieves = comm.rank() == 0;
        file.setView(sieves ? 0 : 28, BYTE, sieves ? Datatype.vector(runs, 4, 60, BYTE) : BYTE);
        for (int round = 0; round < 1000; round++) {
          byte[] mine = new byte[sieves ? 4 * runs : comm.rank() == 1 ? 8 : 0];
          Arrays.fill(mine, (byte) round);
          file.writeAt(0, Buf.of(mine));
          comm.barrier();
          for (int i = 0; i < expected.length; i++) {
            expected[i] = i % 60 < 4 || (i >= 28 && i < 36) ? (byte) round : expected[i];
          }
          assertThat(Files.readAllBytes(path)).isEqualTo(expected);
          comm.barrier();
        }
      }
    }
  }

  @Test
  void h12SievingOnALocalDiskRewritesNothingThatAnotherOpenMayWrite() throws IOException {
    Hints hints = Hints.none().withSieving(true).with("weft_file_system", "local");
    try (var file = readWrite(Comm.self(), path, hints)) {
      file.write(Buf.of(new int[200]));
      file.setView(0, INT, INT.resized(0, 8));
      file.write(Buf.of(new int[100]));
      assertThat(file.statistics().bytesRead()).isZero();
      assertThat(file.statistics().writeCalls()).isLessThan(10);
    }
  }

  /// For processes on a shared file system, where sieving without locks could undo a write.
  public static void writeWithoutLocks(Comm comm, Path path) throws IOException {
    StorageWrapper lockless =
        storage ->
            new ForwardingStorage(storage) {
              @Override
              public Locks locks() {
                return null;
              }
            };
    Hints hints = Hints.none().with("weft_file_system", "nfs").withSieving(true);
    try (var file = readWrite(comm, path, lockless, hints)) {
      file.setView(4L * comm.rank(), INT, INT.resized(0, 4L * comm.size()));
      file.writeAt(0, Buf.of(new int[100]));
      assertThat(file.statistics().writeCalls()).isEqualTo(100);
      assertThat(file.statistics().bytesRead()).isZero();
      assertThatThrownBy(() -> file.setAtomic(true)).hasMessageContaining("locks");
    }
  }

  @Test
  void h13OverlappingReadsMissNothing() throws IOException {
    RawFiles.counting(path, 12);
    Datatype inner = Datatype.indexed(new long[] {1, 2, 1}, new long[] {0, 3, 9}, INT);
    Datatype nested = Datatype.hindexed(new long[] {1}, new long[] {4}, inner);
    int[][] expected = {IntStream.range(0, 12).toArray(), {1, 4, 5, 10}, {}};
    Weft.run(
        3,
        comm -> {
          for (int setting = 0; setting < 3 * 2 * 50; setting++) {
            Hints hints =
                Hints.none()
                    .withAggregation(true)
                    .withAggregators(1 + setting % 3)
                    .withWindow(1 + setting / 6);
            try (var file =
                ParallelFile.open(
                    comm, path, setting / 3 % 2 == 0 ? hints : hints.withMessages())) {
              file.setView(0, INT, comm.rank() == 1 ? nested : INT);
              int[] got = filled(expected[comm.rank()].length, -1);
              file.readAll(Buf.of(got));
              assertThat(got).isEqualTo(expected[comm.rank()]);
            }
          }
        });
  }

  @Test
  void h14TransfersAroundTwoGibibytes() throws IOException {
    long offset = 5L << 30;
    try (Arena arena = Arena.ofConfined();
        var file = readWrite(Comm.self(), path)) {
      MemorySegment memory = arena.allocate((1L << 31) + 8, 8);
      for (long size : new long[] {(1L << 31) - 8, (1L << 31) + 8}) {
        memory.set(ValueLayout.JAVA_LONG, size - 8, size);
        assertThat(file.writeAt(offset, Buf.of(memory, size, BYTE))).isEqualTo(size);
        memory.set(ValueLayout.JAVA_LONG, size - 8, 0);
        assertThat(file.readAtAll(offset, Buf.of(memory, size, BYTE))).isEqualTo(size);
        assertThat(memory.get(ValueLayout.JAVA_LONG, size - 8)).isEqualTo(size);
        assertThat(file.size()).isEqualTo(offset + size);
      }
      file.setView(0, BYTE, Datatype.contiguous(3L << 30, BYTE).resized(0, 4L << 30));
      assertThat(file.byteOffset((1L << 31) + 1)).isEqualTo((1L << 31) + 1);
    }
  }

  @Test
  void h15FailureOfOneAggregatorReachesAll() {
    Weft.run(4, comm -> failInTheSecondRound(comm, path));
  }

  /// Two aggregators have three windows each, and storage fails in the second one's second.
  public static void failInTheSecondRound(Comm comm, Path path) throws IOException {
    int count = 96 / comm.size();
    Hints threeRounds = Hints.none().withAggregation(true).withAggregators(2).withWindow(64);
    try (var file = readWrite(comm, path)) {
      file.resize(384);
    }
    var failing =
        Spy.on((call, offset, _) -> {
          if (offset == 256) {
            throw new IOException(
                call.equals("read") ? "Input/output error" : "No space left on device");
          }
        });
    for (Hints hints : List.of(threeRounds, threeRounds.withMessages())) {
      try (var file = readWrite(comm, path, hints, failing)) {
        file.setView(4L * comm.rank(), INT, INT.resized(0, 4L * comm.size()));
        Buf buffer = Buf.of(new int[count]);
        assertThatThrownBy(() -> file.readAtAll(0, buffer))
            .isInstanceOf(IOException.class)
            .hasMessageContainingAll("Input/output error", "byte 256", "rank");
        assertThatThrownBy(() -> file.ireadAtAll(0, buffer).await())
            .hasMessageContaining("Input/output error");
        assertThatThrownBy(() -> file.writeAtAll(0, buffer))
            .isInstanceOf(IOException.class)
            .hasMessageContaining("No space");
        assertThatThrownBy(() -> file.iwriteAtAll(0, buffer).await())
            .hasMessageContaining("No space");
        assertThat(file.writeAtAll(0, buffer.slice(0, 2))).isEqualTo(8);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(PATHS)
  void h16PointersAfterAppendSeekAndView(Hints hints) throws IOException {
    Files.write(path, new byte[100]);
    Weft.run(
        3,
        comm -> {
          try (var file = ParallelFile.open(comm, path, APPEND, hints)) {
            assertThat(List.of(file.position(), file.sharedPosition())).containsOnly(100L);
            byte[] mine = new byte[comm.rank() + 1];
            Arrays.fill(mine, (byte) (comm.rank() + 1));
            file.writeOrdered(Buf.of(mine));
            file.syncAll();
            file.seek(0, Whence.END);
            assertThat(List.of(file.position(), file.sharedPosition(), file.size()))
                .containsOnly(106L);
            file.setView(0, BYTE, BYTE);
            assertThat(List.of(file.position(), file.sharedPosition())).containsOnly(0L);
          }
        });
    assertThat(Files.readAllBytes(path)).hasSize(106).endsWith(0, 1, 2, 2, 3, 3, 3);
  }

  @Test
  void h17EachOpenHasItsOwnSharedPointerAndNoSideFile() throws IOException {
    RawFiles.counting(path, 8);
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-xr-xr-x"));
    try {
      Weft.run(4, comm -> readInPairs(comm, path));
    } finally {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    }
    assertThat(folder.toFile().list()).containsExactly("data");
  }

  /// The file holds ints from 0 on.
  public static void readInPairs(Comm comm, Path path) throws IOException {
    try (Comm pair = comm.split(comm.rank() / 2, comm.rank());
        var file = ParallelFile.open(pair, path)) {
      int[] got = new int[2];
      file.readOrdered(Buf.of(got));
      assertThat(got).containsExactly(2 * pair.rank(), 2 * pair.rank() + 1);
      assertThatThrownBy(() -> ParallelFile.open(pair, path.resolveSibling("missing")))
          .isInstanceOf(NoSuchFileException.class);
    }
  }
}
