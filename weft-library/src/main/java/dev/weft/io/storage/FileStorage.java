package dev.weft.io.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A real file, through a `FileChannel`.
///
/// An interrupt closes such a channel for all its users, so this class holds one back during a
/// call, and leaves it to the caller. If one arrives meanwhile, it opens the file again and repeats
/// the call, which is safe for positional ones.
public final class FileStorage implements Storage {
  /// In a call of up to this many bytes, the channel's bookkeeping is a noticeable part of the
  /// time.
  private static final int SHORT = 16 << 10;

  /// How many more short calls this JVM makes before it is worth linking to the C library for them.
  /// Only speed depends on it, so threads count with no lock.
  private static int callsUntilLinking = 1000;

  private volatile Path path;
  private final Set<OpenOption> reopenOptions;
  private final @Nullable Object identity;
  private volatile FileChannel channel;
  private volatile @Nullable LinuxFile linux;
  private volatile boolean triedLinux;
  private final boolean synchronous;
  private boolean closed;

  private FileStorage(Path path, Set<OpenOption> options, FileChannel channel) throws IOException {
    this.path = path;
    this.channel = channel;
    reopenOptions = withoutCreation(options);
    synchronous = options.contains(SYNC) || options.contains(DSYNC);
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (attributes.isDirectory()) {
      throw new FileSystemException(path.toString(), null, "is a folder");
    }
    if (attributes.isOther() && !canSeek(channel)) {
      throw new FileSystemException(
          path.toString(), null, "is a pipe or a terminal, and a real file is needed");
    }
    identity = attributes.fileKey();
  }

  /// Opens a file as `FileChannel.open` does, but says why it cannot.
  public static FileStorage open(Path path, Set<OpenOption> options) throws IOException {
    FileChannel channel;
    try {
      channel = FileChannel.open(path, options);
    } catch (NoSuchFileException _) {
      boolean creating = options.contains(CREATE) || options.contains(CREATE_NEW);
      throw new NoSuchFileException(
          path.toString(), null, creating ? "its folder does not exist" : "no such file");
    } catch (FileAlreadyExistsException _) {
      throw new FileAlreadyExistsException(
          path.toString(), null, "the file exists; TRUNCATE_EXISTING would replace it");
    } catch (AccessDeniedException _) {
      throw new AccessDeniedException(path.toString(), null, "permission denied");
    }
    try {
      return new FileStorage(path, options, channel);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private static boolean canSeek(FileChannel channel) {
    try {
      return channel.position() >= 0;
    } catch (IOException _) {
      return false;
    }
  }

  /// The options with which to open a file that `options` has already made or emptied.
  public static Set<OpenOption> withoutCreation(Set<OpenOption> options) {
    Set<OpenOption> rest = new HashSet<>(options);
    rest.remove(CREATE);
    rest.remove(CREATE_NEW);
    rest.remove(TRUNCATE_EXISTING);
    return rest;
  }

  @Override
  public int read(long offset, ByteBuffer into) throws IOException {
    int count = shortcut(false, offset, into);
    return count > 0 ? count : byChannel(false, offset, into);
  }

  @Override
  public int write(long offset, ByteBuffer from) throws IOException {
    int count = shortcut(true, offset, from);
    return count > 0 ? count : byChannel(true, offset, from);
  }

  @Override
  public boolean edit(long offset, long length, Consumer<MemorySegment> editor) {
    if (synchronous) {
      return false;
    }
    // A page for which the disk has no room is an InternalError, at the latest when it is unmapped.
    try (Arena arena = Arena.ofConfined()) {
      editor.accept(channel.map(FileChannel.MapMode.READ_WRITE, offset, length, arena));
    } catch (IOException | InternalError | UnsupportedOperationException _) {
      return false;
    }
    return true;
  }

  @Override
  public long size() throws IOException {
    return repeat(FileChannel::size);
  }

  @Override
  public void truncate(long size) throws IOException {
    repeat(open -> {
      open.truncate(size);
      return 0;
    });
  }

  @Override
  public boolean reserve(long offset, long length) {
    LinuxFile file = linux();
    return file != null && file.reserve(offset, length);
  }

  @Override
  public void sync() throws IOException {
    repeat(open -> {
      open.force(true);
      return 0;
    });
  }

  @Override
  public void movedTo(Path path) {
    this.path = path;
  }

  @Override
  public boolean replaced() {
    return !stillAtItsPath() && Files.exists(path);
  }

  @Override
  public @Nullable Locks locks() {
    LinuxFile file = linux();
    return file != null && file.canLock() ? file : null;
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    LinuxFile file = linux;
    linux = null;
    try {
      channel.close(); // first: NFS reports a failed write to the first close, and only there
    } finally {
      if (file != null) {
        file.close();
      }
    }
  }

  private int byChannel(boolean writing, long offset, ByteBuffer buffer) throws IOException {
    int start = buffer.position();
    return (int)
        repeat(open ->
            writing
                ? open.write(buffer.position(start), offset)
                : open.read(buffer.position(start), offset));
  }

  /// Moves a short buffer without the channel. Whatever fails or meets the end of the file is left
  /// to the channel, which can say why.
  private int shortcut(boolean writing, long offset, ByteBuffer buffer) {
    if (synchronous || !buffer.isDirect() || buffer.remaining() > SHORT) {
      return 0;
    }
    if (callsUntilLinking > 0) {
      callsUntilLinking--;
      return 0;
    }
    LinuxFile file = triedLinux ? linux : linux();
    return file == null ? 0 : file.transfer(writing, offset, buffer);
  }

  /// Opened at first use, since linking to the C library takes longer than most small jobs.
  private synchronized @Nullable LinuxFile linux() {
    if (!triedLinux && !closed && Libc.AVAILABLE) {
      linux = LinuxFile.open(path, reopenOptions.contains(WRITE), identity);
    }
    triedLinux = true;
    return linux;
  }

  private boolean stillAtItsPath() {
    return hasKey(path, identity);
  }

  static boolean hasKey(Path path, @Nullable Object key) {
    try {
      return Objects.equals(key, Files.readAttributes(path, BasicFileAttributes.class).fileKey());
    } catch (IOException _) {
      return false;
    }
  }

  private long repeat(Call call) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try {
          return call.on(channel);
        } catch (ClosedChannelException e) {
          reopen(e);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized void reopen(ClosedChannelException cause) throws IOException {
    if (closed) {
      throw new IOException("the file is closed", cause);
    }
    if (!channel.isOpen()) {
      if (!stillAtItsPath()) {
        throw new IOException("an interrupt closed the file, which has moved since", cause);
      }
      channel = FileChannel.open(path, reopenOptions);
    }
  }

  private interface Call {
    long on(FileChannel channel) throws IOException;
  }
}
