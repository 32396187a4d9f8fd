package dev.weft.io.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/// Files that hold a copy of a user's data, which other users must not get to read that way.
public final class PrivateFile {
  private PrivateFile() {}

  /// Makes an empty one. The path must be free.
  public static Path create(Path path) throws IOException {
    if (!path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return Files.createFile(path);
    }
    var ownerOnly = PosixFilePermissions.fromString("rw-------");
    return Files.createFile(path, PosixFilePermissions.asFileAttribute(ownerOnly));
  }
}
