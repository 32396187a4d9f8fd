package dev.weft.testing;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/// A file and the version 1 logs that three ranks left for it, kept in `testing/log-1`. Every later
/// Weft must replay them, so those files never change.
public final class StoredLogs {
  private static final Path STORED = Path.of(System.getProperty("weft.root", "."), "testing/log-1");

  private StoredLogs() {}

  /// Puts the file, its manifest and its logs in `folder`, and returns the file.
  public static Path copyTo(Path folder) throws IOException {
    for (Path stored : list(STORED)) {
      Files.copy(stored, folder.resolve(stored.getFileName()), StandardCopyOption.REPLACE_EXISTING);
    }
    var manifest = new Properties();
    manifest.putAll(Map.of("version", "1", "ranks", "3", "id", "1f", "folder", folder.toString()));
    try (Writer out = Files.newBufferedWriter(folder.resolve("data.nc.weft-log"))) {
      manifest.store(out, null);
    }
    return folder.resolve("data.nc");
  }

  /// The logs in `folder`, in rank order.
  public static List<Path> logs(Path folder) throws IOException {
    return list(folder).stream().filter(path -> path.toString().endsWith(".log")).toList();
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }
}
