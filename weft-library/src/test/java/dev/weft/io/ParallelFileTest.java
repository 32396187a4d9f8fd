package dev.weft.io;

import static dev.weft.datatype.Datatype.BYTE;
import static dev.weft.datatype.Datatype.DOUBLE;
import static dev.weft.datatype.Datatype.INT;
import static dev.weft.io.RawFiles.filled;
import static dev.weft.io.RawFiles.readWrite;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import dev.weft.comm.Comm;
import dev.weft.comm.Op;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.io.storage.Storage;
import dev.weft.io.storage.StorageWrapper;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ParallelFileTest {
  private static final String PATHS = "dev.weft.io.RawFiles#paths";

  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void name() {
    path = folder.resolve("data é $x");
  }

  @Test
  void aReadIsShortAfterSomeoneElseHasCutTheFile() {
    Weft.run(
        2,
        comm -> {
          try (var file = readWrite(comm, path)) {
            for (String form : List.of("alone", "together", "ordered")) {
              Buf room = Buf.of(new byte[20]);
              file.writeAtAll(0, room);
              assertThat(file.readAtAll(0, room)).isEqualTo(20);
              comm.barrier();
              if (comm.rank() == 0) {
                Files.write(path, new byte[5]);
              }
              comm.barrier();
              long read =
                  switch (form) {
                    case "alone" -> file.readAt(0, room);
                    case "together" -> file.readAtAll(0, room);
                    default -> comm.allreduce(file.readOrdered(room), Op.SUM);
                  };
              assertThat(read).isEqualTo(5);
              comm.barrier();
            }
          }
        });
  }

  @Test
  void aRefusedRequestMovesEveryRanksPointer() {
    Weft.run(
        2,
        comm -> {
          try (var file = readWrite(comm, path);
              Arena confined = Arena.ofConfined()) {
            FileRequest request =
                file.iwriteAll(
                    comm.rank() == 0 ? Buf.of(new byte[2]) : Buf.of(confined.allocate(2)));
            assertThatThrownBy(request::await).hasMessageContaining("confined");
            assertThat(file.position()).isEqualTo(2);
          }
        });
  }

  @Test
  void viewBecomesTheRunsOfRomiosExample() throws IOException {
    List<String> runs = new ArrayList<>();
    var spy = Spy.on((_, offset, length) -> runs.add(offset + "+" + length));
    try (var file = readWrite(Comm.self(), path, spy)) {
      file.setView(100, INT, Datatype.contiguous(2, INT).resized(0, 16));
      file.writeAt(3, Buf.of(new int[4]));
      assertThat(file.position()).isZero();
    }
    assertThat(runs).containsExactly("120+4", "132+8", "148+4");
  }

  @ParameterizedTest
  @MethodSource(PATHS)
  void orderedCallsFollowEachOtherInRankOrder(Hints hints) throws IOException {
    int[] sizes = {4, 0, 6};
    Weft.run(
        3,
        comm -> {
          try (var file = readWrite(comm, path, hints)) {
            file.setView(0, INT, INT);
            file.seekShared(10, Whence.START);
            file.writeOrdered(Buf.of(filled(sizes[comm.rank()], comm.rank() + 1)));
            assertThat(file.sharedPosition()).isEqualTo(20);
            for (int call = 0; call < 200; call++) {
              file.writeOrdered(Buf.of(new int[] {3 * call + comm.rank()}));
            }
          }
        });
    int[] stored = RawFiles.ints(path);
    assertThat(Arrays.copyOfRange(stored, 9, 20)).containsExactly(0, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3);
    assertThat(Arrays.copyOfRange(stored, 20, stored.length))
        .isEqualTo(IntStream.range(0, 600).toArray());
  }

  @Test
  void sharedWritesFromAllRanksAtOnceLoseNothing() throws IOException {
    Weft.run(
        4,
        comm -> {
          try (var file = readWrite(comm, path)) {
            for (int i = 0; i < 500; i++) {
              file.writeShared(Buf.of(new int[] {4 * i + comm.rank()}));
            }
          }
        });
    assertThat(Arrays.stream(RawFiles.ints(path)).sorted().toArray())
        .isEqualTo(IntStream.range(0, 2000).toArray());
  }

  @ParameterizedTest
  @MethodSource(PATHS)
  void illegalArgumentOnOneRankThrowsOnAllAndWritesNothing(Hints hints) throws IOException {
    Datatype backwards = Datatype.indexed(new long[] {1, 1}, new long[] {1, 0}, INT);
    Weft.run(
        3,
        comm -> {
          boolean culprit = comm.rank() == 1;
          Buf two = Buf.of(new int[] {7, 7});
          try (var file = readWrite(comm, path, hints)) {
            for (Datatype illegal :
                List.of(
                    backwards,
                    BYTE,
                    INT.resized(0, -4),
                    Datatype.hindexedBlock(1, new long[] {-4}, INT))) {
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> file.setView(0, INT, culprit ? illegal : INT))
                  .withMessageContainingAll("layout", "rank 1");
            }
            assertThatIllegalArgumentException()
                .isThrownBy(() -> file.setView(culprit ? -1 : 0, INT, INT));
            file.setView(0, INT, INT);
            Buf odd = culprit ? Buf.of(new byte[5]) : two;
            assertThatIllegalArgumentException()
                .isThrownBy(() -> file.writeAll(odd))
                .withMessageContaining("rank 1");
            assertThatIllegalArgumentException().isThrownBy(() -> file.writeOrdered(odd));
            assertThatIllegalArgumentException().isThrownBy(() -> file.iwriteAtAll(0, odd).await());
            assertThatIllegalArgumentException()
                .isThrownBy(() -> file.writeAtAll(culprit ? -1 : 0, two));
            assertThatIllegalArgumentException()
                .isThrownBy(() -> file.writeAtAll(culprit ? Long.MAX_VALUE / 4 : 0, two));
            assertThatIllegalArgumentException().isThrownBy(() -> file.resize(comm.rank()));
            assertThatIllegalArgumentException()
                .isThrownBy(() -> file.seekShared(comm.rank(), Whence.START));
            assertThatThrownBy(() -> file.writeAll(culprit ? null : two))
                .isInstanceOf(NullPointerException.class);
            assertThat(List.of(file.size(), file.position(), file.sharedPosition()))
                .containsOnly(0L);
            file.writeAtAll(comm.rank(), Buf.of(new int[] {comm.rank()}));
          }
        });
    assertThat(RawFiles.ints(path)).containsExactly(0, 1, 2);
  }

  @ParameterizedTest
  @MethodSource(PATHS)
  void viewThatOverlapsItselfIsForReadingOnly(Hints hints) throws IOException {
    RawFiles.counting(path, 5);
    Weft.run(
        2,
        comm -> {
          try (var file = readWrite(comm, path, hints)) {
            file.setView(0, INT, Datatype.contiguous(3, INT).resized(0, 4));
            int[] got = filled(12, -1);
            assertThat(file.readAtAll(0, Buf.of(got))).isEqualTo(44);
            assertThat(got).containsExactly(0, 1, 2, 1, 2, 3, 2, 3, 4, 3, 4, -1);
            assertThatIllegalArgumentException()
                .isThrownBy(() -> file.writeAtAll(0, Buf.of(got)))
                .withMessageContaining("overlaps");
          }
        });
  }

  @Test
  void external32StoresEachFieldBigEndian() throws IOException {
    Datatype pair =
        Datatype.struct(new long[] {1, 1}, new long[] {0, 8}, new Datatype[] {INT, DOUBLE});
    byte[] memory =
        ByteBuffer.allocate(16)
            .order(ByteOrder.nativeOrder())
            .putInt(0, 5)
            .putDouble(8, 2.5)
            .array();
    try (var file = readWrite(Comm.self(), path, Hints.none().withIndependentWindow(5))) {
      file.setView(0, BYTE, BYTE, Representation.EXTERNAL32);
      file.writeAt(0, Buf.of(memory, 0, 1, pair));
      byte[] back = new byte[16];
      file.readAt(0, Buf.of(back, 0, 1, pair));
      assertThat(back).isEqualTo(memory);
    }
    assertThat(Files.readAllBytes(path))
        .isEqualTo(ByteBuffer.allocate(12).putInt(5).putDouble(2.5).array());
  }

  @Test
  void accessModes() throws IOException {
    RawFiles.counting(path, 2);
    Weft.run(
        3,
        comm -> {
          Buf one = Buf.of(new int[1]);
          assertThatThrownBy(() -> ParallelFile.open(comm, path, CREATE_NEW, WRITE))
              .isInstanceOf(FileAlreadyExistsException.class);
          assertThatThrownBy(() -> ParallelFile.open(comm, folder))
              .isInstanceOf(IOException.class)
              .hasMessageContaining("folder");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> ParallelFile.open(comm, path, TRUNCATE_EXISTING));
          assertThatIllegalArgumentException()
              .isThrownBy(() ->
                  ParallelFile.open(
                      comm, path, WRITE, comm.rank() == 0 ? TRUNCATE_EXISTING : CREATE))
              .withMessageContaining("alike");
          var readOnly = ParallelFile.open(comm, path);
          assertThat(readOnly.size()).isEqualTo(8);
          assertThatIllegalStateException()
              .isThrownBy(() -> readOnly.writeAll(one))
              .withMessageContaining("WRITE");
          assertThatIllegalArgumentException()
              .isThrownBy(
                  () -> readOnly.read(Buf.of(MemorySegment.ofArray(new byte[4]).asReadOnly())));
          readOnly.close();
          readOnly.close();
          assertThatIllegalStateException()
              .isThrownBy(() -> readOnly.read(one))
              .withMessageContaining("closed");
          try (var writeOnly = ParallelFile.open(comm, path, WRITE, DELETE_ON_CLOSE)) {
            assertThatIllegalStateException()
                .isThrownBy(() -> writeOnly.read(one))
                .withMessageContaining("READ");
          }
          assertThatThrownBy(() -> ParallelFile.delete(comm, path))
              .isInstanceOf(NoSuchFileException.class);
          ParallelFile.open(comm, path, CREATE_NEW, WRITE).close();
          ParallelFile.delete(comm, path);
          assertThat(path).doesNotExist();
        });
  }

  @Test
  void deleteRefusesDifferentPathsAndFolders() throws IOException {
    Files.createFile(folder.resolve("0"));
    Files.createDirectory(path);
    Weft.run(
        2,
        comm -> {
          assertThatIllegalArgumentException()
              .isThrownBy(() -> ParallelFile.delete(comm, folder.resolve("" + comm.rank())))
              .withMessageContaining("rank 1 deletes");
          assertThatThrownBy(() -> ParallelFile.delete(comm, path))
              .hasMessageContaining("is a folder");
        });
    assertThat(folder.resolve("0")).exists();
    assertThat(path).exists();
  }

  @Test
  void preallocatingMoreThanTheDiskHasChangesNothing() throws IOException {
    try (var file = readWrite(Comm.self(), path)) {
      file.write(Buf.of(new byte[10]));
      assertThatThrownBy(() -> file.preallocate(1L << 60))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("free");
      assertThat(file.size()).isEqualTo(10);
    }
  }

  private static class CannotReserve extends ForwardingStorage {
    CannotReserve(Storage storage) {
      super(storage);
    }

    @Override
    public boolean reserve(long offset, long length) {
      return false;
    }
  }

  @Test
  void preallocatingPastAQuotaGivesTheSpaceBack() throws IOException {
    RawFiles.counting(path, 3);
    StorageWrapper quota =
        storage ->
            new CannotReserve(storage) {
              @Override
              public int write(long offset, ByteBuffer from) throws IOException {
                if (offset >= 2 << 20) {
                  throw new IOException("Disk quota exceeded");
                }
                return super.write(offset, from);
              }
            };
    try (var file = readWrite(Comm.self(), path, quota)) {
      assertThatThrownBy(() -> file.preallocate(4 << 20)).hasMessageContaining("quota");
    }
    assertThat(RawFiles.ints(path)).containsExactly(0, 1, 2);
  }

  @Test
  void preallocateLengthensButNeverCuts() throws IOException {
    RawFiles.counting(path, 3);
    StorageWrapper cannotReserve = CannotReserve::new;
    try (var file = readWrite(Comm.self(), path);
        var plain = readWrite(Comm.self(), path, cannotReserve)) {
      file.preallocate(4);
      assertThat(file.size()).isEqualTo(12);
      file.preallocate(16);
      plain.preallocate(20);
    }
    assertThat(RawFiles.ints(path)).containsExactly(0, 1, 2, 0, 0);
  }

  @Test
  void atomicModeNeverShowsHalfAWrite() {
    Weft.run(
        3,
        comm -> {
          try (var file = readWrite(comm, path, Hints.none().withIndependentWindow(64))) {
            file.setView(0, INT, INT.resized(0, 8));
            file.writeAtAll(0, Buf.of(new int[100]));
            file.setAtomic(true);
            for (int round = 0; round < 100; round++) {
              int[] values = filled(100, 3 * round + comm.rank());
              file.writeAt(0, Buf.of(values));
              file.readAt(0, Buf.of(values));
              assertThat(values).containsOnly(values[0]);
            }
          }
        });
  }

  @Test
  void requestsFinishWhileNobodyWaitsForThem() throws IOException {
    Weft.run(
        3,
        comm -> {
          try (var file = readWrite(comm, path, Hints.none().withMessages())) {
            file.setView(4L * comm.rank(), INT, INT.resized(0, 12));
            List<FileRequest> requests = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
              Buf value = Buf.of(new int[] {3 * i + comm.rank()});
              requests.add(i % 2 == 0 ? file.iwriteAll(value) : file.iwrite(value));
            }
            while (!Arrays.equals(RawFiles.ints(path), IntStream.range(0, 24).toArray())) {
              Thread.sleep(1);
            }
            for (FileRequest request : requests.reversed()) {
              assertThat(request.await()).isEqualTo(4);
              assertThat(request.isDone()).isTrue();
            }
          }
        });
  }

  @Test
  void backgroundCallsRefuseConfinedMemoryAndMustBeAwaited() throws IOException {
    var file = readWrite(Comm.self(), path);
    try (Arena arena = Arena.ofConfined()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> file.iwrite(Buf.of(arena.allocate(4))))
          .withMessageContaining("confined");
    }
    file.iwrite(Buf.of(new int[] {9}));
    assertThatIllegalStateException().isThrownBy(file::close).withMessageContaining("awaited");
    assertThat(RawFiles.ints(path)).containsExactly(9);
  }

  @Test
  void interruptedThreadStillFinishesItsTransfer() throws IOException {
    try (var file = readWrite(Comm.self(), path)) {
      Thread.currentThread().interrupt();
      file.write(Buf.of(new int[] {1}));
      assertThat(Thread.interrupted()).isTrue();
      file.write(Buf.of(new int[] {2}));
    }
    assertThat(RawFiles.ints(path)).containsExactly(1, 2);
  }

  @Test
  void ranksSideBySideExchangeNoData() {
    Weft.run(
        3,
        comm -> {
          try (var file = readWrite(comm, path, Hints.none().withMessages())) {
            file.writeAtAll(400_000L * comm.rank(), Buf.of(new int[100_000]));
            FileStatistics alone = file.statistics();
            assertThat(alone.dataBytes()).isZero();
            assertThat(alone.bytesWritten()).isEqualTo(400_000);
            assertThat(alone.io()).isPositive();
            file.setView(4L * comm.rank(), INT, INT.resized(0, 12));
            file.writeAll(Buf.of(new int[100_000]));
            assertThat(file.statistics().dataBytes()).isPositive();
          }
        });
  }

  @Test
  void sievesOnlyWhereItPays() throws IOException {
    try (var file = readWrite(Comm.self(), path)) {
      file.setView(0, INT, INT.resized(0, 8));
      file.writeAt(0, Buf.of(new int[10_000]));
      file.readAt(0, Buf.of(new int[10_000]));
      FileStatistics dense = file.statistics();
      assertThat(dense.writeCalls() + dense.readCalls()).isLessThan(5);
      file.setView(0, INT, INT.resized(0, 30_000));
      file.readAt(0, Buf.of(new int[3]));
      assertThat(file.statistics().bytesRead() - dense.bytesRead()).isEqualTo(12);
    }
  }
}
