package dev.weft.netcdf.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.comm.engine.Waiter;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/// The small file beside a netCDF file that says where its logs are. Whoever writes or replays them
/// holds a lock on it, which the system drops when that process dies.
public final class Manifest implements Closeable {
  /// Logs that may hold writes which the file lacks.
  public record Outstanding(LogSet logs, boolean inUse) {}

  private static final String SUFFIX = ".weft-log";
  private static final String FINISHED = "\nfinished=true\n";
  private static final int MOST_BYTES = 1 << 16;

  /// Closing any descriptor of a file drops the whole process's lock, so these are never opened
  /// again.
  private static final Map<Path, Manifest> HELD = new HashMap<>();

  private final Path path;

  /// An interrupt would close a channel that reads or writes, and so drop the lock.
  private final RandomAccessFile content;

  private @Nullable LogSet logs;

  /// Whether the file is a copy of the one that the logs were written for, which may still need
  /// them.
  private boolean copy;

  private Manifest(Path path, RandomAccessFile content) {
    this.path = path;
    this.content = content;
    HELD.put(path, this);
  }

  /// The logs of `file`, or null if it has none outstanding.
  public static @Nullable Outstanding find(Path file) throws IOException {
    Path path = beside(file);
    if (!Files.exists(path)) {
      return null;
    }
    synchronized (HELD) {
      Manifest held = HELD.get(path);
      if (held != null) {
        return held.logs == null ? null : new Outstanding(held.logs, true);
      }
      try (RandomAccessFile content = open(path, AccessMode.READ)) {
        boolean inUse = content.getChannel().tryLock(0, Long.MAX_VALUE, true) == null;
        LogSet logs = parse(read(content), path);
        return logs == null ? null : new Outstanding(logs, inUse);
      } catch (NoSuchFileException _) {
        return null;
      }
    }
  }

  /// Takes over the manifest that a dead job left, or returns null if there is none.
  public static @Nullable Manifest claim(Path file) throws IOException {
    Path path = beside(file);
    synchronized (HELD) {
      if (!Files.exists(path)) {
        return null;
      }
      if (!HELD.containsKey(path)) {
        RandomAccessFile content = open(path, AccessMode.WRITE);
        if (content.getChannel().tryLock() != null) {
          return new Manifest(path, content);
        }
        content.close();
      }
      throw inUse(file);
    }
  }

  /// Deletes the logs of a dead job, whatever they hold.
  public static void discard(Path file) throws IOException {
    try (Manifest old = claim(file)) {
      if (old != null) {
        try {
          old.load();
        } catch (FileSystemException _) {
          // A manifest that cannot be understood goes all the same.
        }
        old.finish(true);
      }
    }
  }

  public static FileSystemException inUse(Path file) {
    return new FileSystemException(
        file.toString(), null, "a running job is writing it through a burst buffer");
  }

  /// The file must have no logs outstanding.
  static Manifest create(Path file, LogSet logs) throws IOException {
    var text = new StringWriter();
    var properties = new Properties();
    properties.setProperty("version", Integer.toString(LogSet.VERSION));
    Path path = beside(file);
    properties.setProperty("file", fileOf(path).toString());
    properties.setProperty("inode", inode(file));
    properties.setProperty("folder", logs.folder().toString());
    properties.setProperty("id", logs.id());
    properties.setProperty("ranks", Integer.toString(logs.ranks()));
    properties.store(text, "Weft burst buffer. If its job has died, run: weft recover");
    discard(file);
    synchronized (HELD) {
      var manifest = new Manifest(path, open(Files.createFile(path), AccessMode.WRITE));
      try {
        while (manifest.content.getChannel().tryLock() == null) {
          Waiter.giveWay(); // another process is looking at it
        }
        manifest.append(text.toString());
      } catch (IOException e) {
        manifest.close();
        Files.deleteIfExists(path);
        throw e;
      }
      manifest.logs = logs;
      return manifest;
    }
  }

  /// The logs that a claimed manifest names, or null if they hold nothing that the file lacks.
  public @Nullable LogSet load() throws IOException {
    String text = read(content);
    synchronized (HELD) {
      logs = parse(text.replace(FINISHED, ""), path);
      copy = logs != null && !writtenForThisFile(properties(text));
      return text.contains(FINISHED) ? null : logs;
    }
  }

  /// Whether the logs are this file's to delete, once they are loaded.
  public boolean ownsLogs() {
    return !copy;
  }

  /// Says that the file lacks nothing. From the first step on, a kill leaves nothing to replay.
  public void finish(boolean deleteLogs) throws IOException {
    if (ownsLogs()) { // A copy's manifest may be a link to the original's.
      append(FINISHED);
      if (deleteLogs && logs != null) {
        logs.delete();
      }
    }
    Files.deleteIfExists(path);
  }

  /// Lets go of the lock.
  @Override
  public void close() throws IOException {
    synchronized (HELD) {
      HELD.remove(path, this);
      content.close();
    }
  }

  /// A file that was replaced keeps its path, and one that was renamed keeps its inode.
  private boolean writtenForThisFile(Properties manifest) throws IOException {
    Path file = fileOf(path);
    String original = manifest.getProperty("file");
    return original == null
        || original.equals(file.toString())
        || inode(file).equals(manifest.getProperty("inode"));
  }

  /// Where the system gives none, the path stands in for it.
  private static String inode(Path file) throws IOException {
    try {
      return String.valueOf(Files.getAttribute(file, "unix:ino"));
    } catch (NoSuchFileException | UnsupportedOperationException _) {
      return file.toString();
    }
  }

  private static RandomAccessFile open(Path path, AccessMode access) throws IOException {
    String mode = access == AccessMode.WRITE ? "rw" : "r";
    try {
      return new RandomAccessFile(path.toFile(), mode);
    } catch (FileNotFoundException _) {
      // That stands for any failure. This throws the usual ones by name, unless a job has just made
      // the file anew.
      path.getFileSystem().provider().checkAccess(path, access);
      return new RandomAccessFile(path.toFile(), mode);
    }
  }

  private void append(String text) throws IOException {
    content.seek(content.length());
    content.write(text.getBytes(UTF_8));
  }

  private static String read(RandomAccessFile content) throws IOException {
    byte[] bytes = new byte[(int) Math.min(content.length(), MOST_BYTES)];
    content.readFully(bytes);
    return new String(bytes, UTF_8);
  }

  /// An empty manifest is one whose writer had not yet logged anything.
  private static @Nullable LogSet parse(String text, Path path) throws IOException {
    if (text.isEmpty() || text.contains(FINISHED)) {
      return null;
    }
    try {
      Properties properties = properties(text);
      String version = properties.getProperty("version", "");
      if (Integer.parseInt(version) != LogSet.VERSION) {
        throw new FileSystemException(
            path.toString(), null, "log version " + version + " needs a later Weft");
      }
      var logs =
          new LogSet(
              Path.of(properties.getProperty("folder", "")),
              properties.getProperty("id", ""),
              Integer.parseInt(properties.getProperty("ranks", "")));
      if (logs.folder().isAbsolute() && logs.id().matches("[0-9a-f]+") && logs.ranks() > 0) {
        return logs;
      }
    } catch (IllegalArgumentException _) {
      // reported below
    }
    throw new FileSystemException(path.toString(), null, "this burst-buffer manifest is damaged");
  }

  private static Properties properties(String text) throws IOException {
    var properties = new Properties();
    properties.load(new StringReader(text));
    return properties;
  }

  /// Beside the file itself, whichever link it was opened through.
  private static Path beside(Path file) throws IOException {
    Path real = Files.isRegularFile(file) ? file.toRealPath() : file.toAbsolutePath();
    return real.resolveSibling(real.getFileName() + SUFFIX);
  }

  /// The reverse of [#beside].
  private static Path fileOf(Path manifest) {
    String name = manifest.getFileName().toString();
    return manifest.resolveSibling(name.substring(0, name.length() - SUFFIX.length()));
  }
}
