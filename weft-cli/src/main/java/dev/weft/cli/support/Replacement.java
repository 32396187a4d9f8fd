package dev.weft.cli.support;

import dev.weft.comm.Comm;
import dev.weft.netcdf.NcRecovery;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.concurrent.ThreadLocalRandom;

/// Writes an output file beside its final place and renames it once it is whole, so that a failure
/// or a signal leaves an existing output as it was.
///
/// The new file keeps the old one's permissions, and a symbolic link keeps pointing at it. A device
/// or pipe, such as `/dev/null`, is written directly.
public final class Replacement {
  private static final int MOST_LINKS = 40;

  /// What writes the output.
  @FunctionalInterface
  public interface Content {
    /// Fills and closes `file`, which exists and is empty: open it with `TRUNCATE_EXISTING`.
    void writeTo(Path file) throws IOException;
  }

  private Replacement() {}

  /// Makes or replaces `output` with what `content` writes.
  public static void write(Path output, Content content) throws IOException {
    if (isDevice(output)) {
      content.writeTo(output);
      return;
    }
    Path target = followLinks(output);
    try (Draft draft = new Draft(siblingOf(target))) {
      create(draft.path, target, output);
      content.writeTo(draft.path);
      // The logs of the old file must never be replayed into this one.
      NcRecovery.discard(target);
      Files.move(draft.path, target, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /// The same for a file that all ranks write together, each calling `content`. Collective.
  public static void write(Comm comm, Path output, Content content) throws IOException {
    if (comm.rank() == 0) {
      write(
          output,
          file -> {
            Ranks.fromFirst(comm, file.equals(output) ? "" : file.toString());
            content.writeTo(file);
            comm.barrier();
          });
      comm.barrier();
      return;
    }
    String name = Ranks.fromFirst(comm, "");
    // A rank that fails alone ends the job, and rank 0 may then get no chance to clean up.
    try (Draft draft = name.isEmpty() ? null : new Draft(Path.of(name))) {
      content.writeTo(draft == null ? output : draft.path);
      comm.barrier(); // The draft is whole.
      comm.barrier(); // Rank 0 has renamed it.
    }
  }

  /// Throws if `output` is `input`, under whatever name.
  public static void refuseToReplace(Path input, Path output) throws IOException {
    if (Files.exists(input) && Files.exists(output) && Files.isSameFile(input, output)) {
      throw new IOException("%s and %s are the same file".formatted(input, output));
    }
  }

  private static boolean isDevice(Path output) {
    return Files.exists(output) && !Files.isRegularFile(output) && !Files.isDirectory(output);
  }

  /// Unlike `toRealPath`, follows a link whose target does not exist yet.
  private static Path followLinks(Path output) throws IOException {
    Path path = output.toAbsolutePath();
    for (int links = 0; Files.isSymbolicLink(path); links++) {
      if (links == MOST_LINKS) {
        throw new FileSystemException(output.toString(), null, "too many symbolic links");
      }
      path = path.resolveSibling(Files.readSymbolicLink(path));
    }
    return path;
  }

  private static Path siblingOf(Path target) {
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    return target.resolveSibling(".weft-" + unique + ".tmp");
  }

  private static void create(Path draft, Path target, Path output) throws IOException {
    if (Files.isDirectory(target)) {
      throw new FileSystemException(output.toString(), null, "is a directory");
    }
    boolean exists = Files.exists(target);
    if (exists && !Files.isWritable(target)) {
      throw new AccessDeniedException(output.toString());
    }
    try {
      Files.createFile(draft);
    } catch (NoSuchFileException _) {
      throw new NoSuchFileException(output.toString(), null, "its directory does not exist");
    } catch (AccessDeniedException _) {
      throw new AccessDeniedException(output.toString(), null, "its directory is not writable");
    } catch (FileSystemException e) {
      throw new FileSystemException(output.toString(), null, e.getReason());
    }
    if (exists) {
      copyAccess(target, draft);
    }
  }

  private static void copyAccess(Path from, Path to) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
    if (view == null) {
      return;
    }
    PosixFileAttributes old = Files.readAttributes(from, PosixFileAttributes.class);
    view.setPermissions(old.permissions());
    try {
      view.setGroup(old.group());
      view.setOwner(old.owner());
    } catch (FileSystemException _) {
      // Only root may give a file away. It then belongs to the user who wrote it.
    }
  }

  /// A file that is deleted on close, or when a signal ends the JVM before that.
  private static final class Draft implements AutoCloseable {
    private final Path path;
    private final Thread onSignal = new Thread(this::delete);

    Draft(Path path) {
      this.path = path;
      Runtime.getRuntime().addShutdownHook(onSignal);
    }

    private void delete() {
      try {
        Files.deleteIfExists(path);
      } catch (IOException _) {
        // The failure that left the draft unfinished is the one to report.
      }
    }

    @Override
    public void close() {
      delete();
      try {
        Runtime.getRuntime().removeShutdownHook(onSignal);
      } catch (IllegalStateException _) {
        // The JVM is already ending.
      }
    }
  }
}
