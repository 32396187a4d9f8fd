package dev.weft.netcdf.store;

import dev.weft.io.storage.PrivateFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A file that is built beside another, and then takes its place. Closing deletes it if it has not.
final class Sibling implements Closeable {
  private final Path named;
  private @Nullable Path original;
  private @Nullable Path draft;

  Sibling(Path named) {
    this.named = named;
  }

  /// Makes it empty, beside the file that symbolic links lead to. Its name is always the same, so
  /// that what a killed job leaves behind is replaced by the next attempt.
  Path create() throws IOException {
    original = named.toRealPath();
    String name = original.getFileName().toString();
    // A name may have only 255 bytes.
    String stem = name.length() <= 60 ? name : Integer.toHexString(name.hashCode());
    Path path = original.resolveSibling("." + stem + ".weft-new");
    Files.deleteIfExists(path);
    draft = PrivateFile.create(path);
    return draft;
  }

  void replaceOriginal() throws IOException {
    Path from = Objects.requireNonNull(draft);
    Path to = Objects.requireNonNull(original);
    var view = Files.getFileAttributeView(from, PosixFileAttributeView.class);
    if (view != null) {
      copyAccess(Files.readAttributes(to, PosixFileAttributes.class), view);
    }
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    draft = null;
    try (FileChannel folder = FileChannel.open(Objects.requireNonNull(to.getParent()))) {
      folder.force(true);
    } catch (IOException _) {
      // Not every system can sync a folder. Either file is whole, whichever a power cut leaves.
    }
  }

  @Override
  public void close() throws IOException {
    if (draft != null) {
      Files.deleteIfExists(draft);
    }
  }

  private static void copyAccess(PosixFileAttributes from, PosixFileAttributeView to)
      throws IOException {
    to.setPermissions(from.permissions());
    try {
      to.setGroup(from.group());
      to.setOwner(from.owner());
    } catch (FileSystemException _) {
      // Only a privileged user may give a file away.
    }
  }
}
