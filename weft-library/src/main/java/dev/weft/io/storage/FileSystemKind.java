package dev.weft.io.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// The families of file system that call for different defaults.
public enum FileSystemKind {
  /// One page cache serves every writer, and space that is reserved first is written faster.
  LOCAL_EXTENTS,
  /// One page cache serves every writer.
  LOCAL,
  NFS,
  LUSTRE,
  GPFS,
  /// Anything else is treated as a file system that other machines may share.
  UNKNOWN;

  /// The name for every type that Weft does not know.
  public static final String OTHER = "other";

  /// Finding the type means reading the table of mounts, which takes longer than a small job.
  private static final Map<Object, String> TYPE_BY_DEVICE = new ConcurrentHashMap<>();

  /// The system's name for the type of the file system that holds a file, or [#OTHER].
  public static String typeOf(Path file) {
    try {
      Object device = Files.getAttribute(file, "unix:dev");
      String type = TYPE_BY_DEVICE.get(device);
      if (type == null) {
        type = Files.getFileStore(file).type();
        TYPE_BY_DEVICE.put(device, type);
      }
      return named(type) == UNKNOWN ? OTHER : type;
    } catch (IOException | UnsupportedOperationException _) {
      return OTHER;
    }
  }

  public static FileSystemKind named(String type) {
    return switch (type) {
      case "ext4", "xfs", "overlay" -> LOCAL_EXTENTS;
      case "local", "ext2", "ext3", "btrfs", "f2fs", "tmpfs", "apfs" -> LOCAL;
      case "nfs", "nfs4" -> NFS;
      case "lustre" -> LUSTRE;
      case "gpfs" -> GPFS;
      default -> UNKNOWN;
    };
  }

  public boolean local() {
    return this == LOCAL || this == LOCAL_EXTENTS;
  }
}
