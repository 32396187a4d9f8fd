package dev.weft.io.storage;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// A descriptor of its own on a file, for the two things that Java cannot do: `fallocate`, and
/// open-file-description locks, which unlike `FileLock` survive the closing of other descriptors.
final class LinuxFile implements Locks {
  /// Without native access the JDK would print a warning, so the library goes without these calls.
  static final boolean AVAILABLE =
      "Linux".equals(System.getProperty("os.name"))
          && ADDRESS.byteSize() == Long.BYTES
          && LinuxFile.class.getModule().isNativeAccessEnabled();

  private static final int O_RDWR = 2;
  private static final int O_CLOEXEC = 0x80000;
  private static final long FALLOC_FL_KEEP_SIZE = 1;
  private static final int F_OFD_GETLK = 36;
  private static final int F_OFD_SETLKW = 38;
  private static final short F_RDLCK = 0;
  private static final short F_WRLCK = 1;
  private static final short F_UNLCK = 2;
  private static final int EINTR = 4;

  private final int descriptor;

  /// The system lets one descriptor's locks replace each other, so its threads take turns.
  private final ReentrantLock turn = new ReentrantLock();

  private LinuxFile(int descriptor) {
    this.descriptor = descriptor;
  }

  static @Nullable LinuxFile open(Path path, boolean writable) {
    try (Arena arena = Arena.ofConfined()) {
      long name = arena.allocateFrom(path.toString()).address();
      int descriptor = Plain.call("open", name, O_CLOEXEC | (writable ? O_RDWR : 0), 0, 0);
      return descriptor < 0 ? null : new LinuxFile(descriptor);
    }
  }

  boolean reserve(long offset, long length) {
    return Plain.call("fallocate", descriptor, FALLOC_FL_KEEP_SIZE, offset, length) == 0;
  }

  boolean canLock() {
    return lock(F_OFD_GETLK, F_RDLCK, 0, 1) == 0;
  }

  @Override
  public Closeable hold(long low, long high, boolean exclusive) throws IOException {
    turn.lock();
    int error = lock(F_OFD_SETLKW, exclusive ? F_WRLCK : F_RDLCK, low, high);
    if (error != 0) {
      turn.unlock();
      throw new IOException("cannot lock bytes %d to %d: errno %d".formatted(low, high, error));
    }
    return () -> {
      lock(F_OFD_SETLKW, F_UNLCK, low, high);
      turn.unlock();
    };
  }

  void close() {
    Plain.call("close", descriptor, 0, 0, 0);
  }

  /// Returns 0 or the error number.
  private int lock(int command, short type, long low, long high) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
      MemorySegment flock = arena.allocate(32, Long.BYTES);
      flock.set(JAVA_SHORT, 0, type);
      flock.set(JAVA_LONG, 8, low);
      flock.set(JAVA_LONG, 16, high - low);
      while ((int) Fcntl.HANDLE.invokeExact(errno, descriptor, command, flock) != 0) {
        if (errno.get(JAVA_INT, Fcntl.ERRNO) != EINTR) {
          return errno.get(JAVA_INT, Fcntl.ERRNO);
        }
      }
      return 0;
    } catch (Throwable e) {
      throw new IllegalStateException("cannot call fcntl", e);
    }
  }

  private static MemorySegment function(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }

  /// Calls with up to four integer arguments, which 64-bit Linux passes in registers. One handle
  /// serves them all, since each takes milliseconds to make.
  @SuppressWarnings("restricted")
  private static final class Plain {
    static final MethodHandle HANDLE =
        Linker.nativeLinker()
            .downcallHandle(
                FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    static int call(String name, long a, long b, long c, long d) {
      try {
        return (int) HANDLE.invokeExact(function(name), a, b, c, d);
      } catch (Throwable e) {
        throw new IllegalStateException("cannot call " + name, e);
      }
    }
  }

  @SuppressWarnings("restricted")
  private static final class Fcntl {
    static final long ERRNO =
        Linker.Option.captureStateLayout()
            .byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    static final MethodHandle HANDLE =
        Linker.nativeLinker()
            .downcallHandle(
                function("fcntl"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS),
                Linker.Option.firstVariadicArg(2),
                Linker.Option.captureCallState("errno"));
  }
}
