package dev.weft.io.transfer;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.io.storage.FileStorage;
import dev.weft.io.storage.PrivateFile;
import dev.weft.io.storage.Storage;
import dev.weft.io.transfer.Meter.Count;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Consumer;

/// One rank's storage as the data path uses it: transfers run to their end, are counted, and fail
/// with the file's name and the offset.
public final class Disk implements Closeable {
  private final Storage storage;
  private final Meter meter;
  private volatile Path path;
  private volatile long knownSize;

  Disk(Path path, Storage storage, Meter meter) {
    this.path = path;
    this.storage = storage;
    this.meter = meter;
  }

  /// A new file for this rank alone, which other users cannot read.
  public static Disk createPrivate(Path path) throws IOException {
    var storage = FileStorage.open(PrivateFile.create(path), Set.of(READ, WRITE));
    return new Disk(path, storage, new Meter());
  }

  /// A file for this rank alone.
  public static Disk openToRead(Path path) throws IOException {
    return new Disk(path, FileStorage.open(path, Set.of(READ)), new Meter());
  }

  public Path path() {
    return path;
  }

  /// Says that the file was renamed.
  public void movedTo(Path path) {
    this.path = path;
    storage.movedTo(path);
  }

  /// Whether its path now leads to another file.
  public boolean replaced() {
    return storage.replaced();
  }

  /// For what is about to be done to the path, and must not hit another file.
  public void requireAtItsPath() throws IOException {
    if (replaced()) {
      throw new FileSystemException(
          path.toString(), null, "is no longer the file that was opened; it has been replaced");
    }
  }

  /// Fills `into` unless the file ends first. Returns the number of bytes read.
  public int read(long offset, ByteBuffer into) throws IOException {
    int done = 0;
    try {
      while (into.hasRemaining()) {
        int count = storage.read(offset + done, into);
        meter.add(Count.READ_CALLS, 1);
        if (count < 0) {
          break;
        }
        done += count;
      }
    } catch (IOException e) {
      throw failed("read at byte " + (offset + done), e);
    }
    meter.add(Count.BYTES_READ, done);
    return done;
  }

  /// Writes all of `from`.
  public void write(long offset, ByteBuffer from) throws IOException {
    long done = 0;
    try {
      while (from.hasRemaining()) {
        done += storage.write(offset + done, from);
        meter.add(Count.WRITE_CALLS, 1);
      }
    } catch (IOException e) {
      throw failed("write at byte " + (offset + done), e);
    }
    meter.add(Count.BYTES_WRITTEN, done);
  }

  /// As [Storage#edit]; `bytes` is how many the editor stores.
  boolean edit(long low, long high, long bytes, Consumer<MemorySegment> editor) throws IOException {
    try {
      boolean done = storage.edit(low, high - low, editor);
      meter.add(Count.WRITE_CALLS, 1);
      meter.add(Count.BYTES_WRITTEN, done ? bytes : 0);
      return done;
    } catch (IOException e) {
      throw failed("write at byte " + low, e);
    }
  }

  public long size() throws IOException {
    try {
      long size = storage.size();
      knownSize = size;
      return size;
    } catch (IOException e) {
      throw failed("find the size", e);
    }
  }

  /// The file's size if that is below `end`, else `end`. Asks the system only if the file was
  /// shorter when it last asked, since asking takes as long as a small read.
  public long sizeUpTo(long end) throws IOException {
    return end <= knownSize ? end : Math.min(end, size());
  }

  /// For when another rank may have shortened the file.
  public void forgetSize() {
    knownSize = 0;
  }

  /// Lengthens the file with zeros if it is shorter. Nobody else may be writing beyond its end.
  public void extend(long size) throws IOException {
    if (sizeUpTo(size) < size) {
      write(size - 1, ByteBuffer.allocate(1));
    }
  }

  /// Cuts the file or lengthens it.
  public void resize(long size) throws IOException {
    truncate(size);
    extend(size);
  }

  /// Makes the file at least this long, on disk space of its own. Nobody else may be writing.
  public void preallocate(long size) throws IOException {
    long before = size();
    File file = path.toFile();
    long free = file.getUsableSpace();
    if (file.getTotalSpace() > 0 && size - before > free) {
      throw new IOException(
          "%s: cannot preallocate %d bytes: the disk has only %d free".formatted(path, size, free));
    }
    try {
      if (size > 0 && !reserve(0, size)) {
        rewrite(size);
      }
      extend(size);
    } catch (IOException e) {
      truncate(before); // Holes or a quota can use up the space too. Only the holes keep theirs.
      throw e;
    }
  }

  /// Writes back what is there and zeros after it, which gives holes space too.
  private void rewrite(long size) throws IOException {
    ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(size, 1 << 20));
    for (long offset = 0; offset < size; offset += chunk.capacity()) {
      Arrays.fill(chunk.array(), (byte) 0);
      read(offset, chunk.clear().limit((int) Math.min(chunk.capacity(), size - offset)));
      write(offset, chunk.rewind());
    }
  }

  private void truncate(long size) throws IOException {
    forgetSize();
    try {
      storage.truncate(size);
    } catch (IOException e) {
      throw failed("cut to " + size + " bytes", e);
    }
  }

  public void sync() throws IOException {
    long start = System.nanoTime();
    try {
      storage.sync();
    } catch (IOException e) {
      throw failed("sync", e);
    }
    meter.lap(Count.IO_TIME, start);
  }

  /// As [Storage#reserve].
  public boolean reserve(long low, long high) {
    return storage.reserve(low, high - low);
  }

  @Override
  public void close() throws IOException {
    storage.close();
  }

  Storage storage() {
    return storage;
  }

  private IOException failed(String action, IOException cause) {
    return new IOException(path + ": cannot " + action + ": " + cause.getMessage(), cause);
  }
}
