package dev.weft.io.storage;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One rank's handle on a file. Each call is about one system call, and may move fewer bytes than
/// it was asked to. Safe for many threads, and not disturbed by interrupts.
public interface Storage extends Closeable {
  /// Returns the number of bytes read, or -1 at the end of the file.
  int read(long offset, ByteBuffer into) throws IOException;

  /// Returns the number of bytes written.
  int write(long offset, ByteBuffer from) throws IOException;

  /// Lets `editor` store straight into the operating system's pages of a range inside the file.
  /// Bytes that it leaves alone are never written back, so other writers need no lock.
  ///
  /// Returns false if that did not work, and the range may then be edited in part.
  boolean edit(long offset, long length, Consumer<MemorySegment> editor) throws IOException;

  long size() throws IOException;

  /// Shortens the file; a file that is not longer stays as it is.
  void truncate(long size) throws IOException;

  /// Sets disk space aside for a range without changing the file's size. Returns false where the
  /// system cannot, or has too little.
  boolean reserve(long offset, long length);

  /// Puts what was written on the disk.
  void sync() throws IOException;

  /// Says that the file was renamed.
  void movedTo(Path path);

  /// Whether its path now leads to another file.
  boolean replaced();

  /// Locks that hold between processes, or null where there are none.
  @Nullable Locks locks();
}
