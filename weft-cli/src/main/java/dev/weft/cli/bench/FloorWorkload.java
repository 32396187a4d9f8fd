package dev.weft.cli.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.comm.Comm;
import dev.weft.comm.Share;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/// The kernel's share alone, with no library: `a` MiB and `b` bytes, written from one piece that
/// stays in cache and read straight into native memory.
final class FloorWorkload implements Workload {
  private static final long PIECE = 256 << 10;
  private static final boolean LINUX = System.getProperty("os.name").equals("Linux");

  private final long bytes;
  private final Share mine;
  private final MemorySegment data;

  FloorWorkload(Comm comm, Scale scale) {
    bytes = Math.addExact(Math.multiplyExact(scale.a(), 1 << 20), scale.b());
    mine = comm.share(bytes);
    data = Arena.ofAuto().allocate(mine.count()).fill((byte) 1);
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public List<MemorySegment> memory() {
    return List.of(data);
  }

  @Override
  public void run(Path path, Direction direction) throws IOException {
    boolean writing = direction == Direction.WRITE;
    try (FileChannel file = FileChannel.open(path, direction.options())) {
      if (writing && LINUX) {
        Libc.preallocate(path, mine);
      }
      for (long done = 0; done < mine.count(); ) {
        long length = Math.min(PIECE, mine.count() - done);
        ByteBuffer piece = data.asSlice(writing ? 0 : done, length).asByteBuffer();
        long offset = mine.start() + done;
        int moved = writing ? file.write(piece, offset) : file.read(piece, offset);
        if (moved < 0) {
          throw new EOFException(path + " ends at byte " + offset);
        }
        done += moved;
      }
    }
  }

  /// Java has no `fallocate`, without which ext4 takes writes more slowly than it can.
  private static final class Libc {
    private static final int WRITE_ONLY = 1;
    private static final MethodHandle OPEN = function("open", ADDRESS, JAVA_INT);
    private static final MethodHandle CLOSE = function("close", JAVA_INT);
    private static final MethodHandle FALLOCATE =
        function("fallocate", JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG);

    /// A file system that cannot preallocate is timed without it.
    static void preallocate(Path path, Share range) {
      try (Arena arena = Arena.ofConfined()) {
        int file = (int) OPEN.invokeExact(arena.allocateFrom(path.toString()), WRITE_ONLY);
        int _ = (int) FALLOCATE.invokeExact(file, 0, range.start(), range.count());
        int _ = (int) CLOSE.invokeExact(file);
      } catch (Throwable e) {
        throw new IllegalStateException("cannot call fallocate", e);
      }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle function(String name, MemoryLayout... parameters) {
      Linker linker = Linker.nativeLinker();
      return linker.downcallHandle(
          linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(JAVA_INT, parameters));
    }
  }
}
