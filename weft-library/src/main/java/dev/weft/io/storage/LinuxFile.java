package dev.weft.io.storage;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// A descriptor of its own on a file, for what Java cannot do: `fallocate`, open-file-description
/// locks, which unlike `FileLock` survive the closing of other descriptors, and reads and writes
/// without a channel's bookkeeping.
final class LinuxFile implements Locks {
  private static final int O_RDWR = 2;
  private static final int O_CLOEXEC = 0x80000;
  private static final long FALLOC_FL_KEEP_SIZE = 1;
  private static final int F_OFD_GETLK = 36;
  private static final int F_OFD_SETLKW = 38;
  private static final short F_RDLCK = 0;
  private static final short F_WRLCK = 1;
  private static final short F_UNLCK = 2;
  private static final int EINTR = 4;
  private static final int EBADF = 9;

  private static final Cleaner CLEANER = Cleaner.create();

  private final int descriptor;

  /// The system lets one descriptor's locks replace each other, so its threads take turns.
  private final ReentrantLock turn = new ReentrantLock();

  /// The owner and the calls in progress. The last to leave closes the descriptor, so that no call
  /// can reach another file that has been given its number.
  private final AtomicInteger users = new AtomicInteger(1);

  private final Cleaner.Cleanable closing;

  private LinuxFile(int descriptor) {
    this.descriptor = descriptor;
    AtomicInteger count = users;
    // A job that fails leaves its files open, and the JVM may live on.
    closing = CLEANER.register(this, () -> leave(descriptor, count));
  }

  /// Null unless the path leads to the file with that key.
  static @Nullable LinuxFile open(Path path, boolean writable, @Nullable Object key) {
    int descriptor;
    try (Arena arena = Arena.ofConfined()) {
      long name = arena.allocateFrom(path.toString()).address();
      descriptor = Libc.call("open", name, O_CLOEXEC | (writable ? O_RDWR : 0), 0, 0);
    }
    if (descriptor < 0) {
      return null;
    }
    var file = new LinuxFile(descriptor);
    if (FileStorage.hasKey(Path.of("/proc/self/fd", Integer.toString(descriptor)), key)) {
      return file;
    }
    file.close();
    return null;
  }

  /// Reads or writes some of a direct buffer, and returns how much. Returns 0 or less, with no
  /// reason, if it moved nothing.
  int transfer(boolean writing, long offset, ByteBuffer buffer) {
    if (!enter()) {
      return -1;
    }
    try {
      int count = Libc.transfer(writing, descriptor, MemorySegment.ofBuffer(buffer), offset);
      buffer.position(buffer.position() + Math.max(count, 0));
      return count;
    } finally {
      leave();
    }
  }

  boolean reserve(long offset, long length) {
    if (!enter()) {
      return false;
    }
    try {
      return Libc.call("fallocate", descriptor, FALLOC_FL_KEEP_SIZE, offset, length) == 0;
    } finally {
      leave();
    }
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
    closing.clean();
  }

  private void leave() {
    leave(descriptor, users);
  }

  private static void leave(int descriptor, AtomicInteger users) {
    if (users.decrementAndGet() == 0) {
      Libc.call("close", descriptor, 0, 0, 0);
    }
  }

  private boolean enter() {
    for (int count; (count = users.get()) > 0; ) {
      if (users.compareAndSet(count, count + 1)) {
        return true;
      }
    }
    return false;
  }

  /// Returns 0 or the error number.
  private int lock(int command, short type, long low, long high) {
    if (!enter()) {
      return EBADF;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment flock = arena.allocate(32, Long.BYTES);
      flock.set(JAVA_SHORT, 0, type);
      flock.set(JAVA_LONG, 8, low);
      flock.set(JAVA_LONG, 16, high - low);
      int error;
      do {
        error = Libc.fcntl(descriptor, command, flock);
      } while (error == EINTR);
      return error;
    } finally {
      leave();
    }
  }
}
