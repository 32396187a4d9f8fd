package dev.weft.netcdf.log;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/// The logs of one open file. Each rank's log is a row of numbered segments.
///
/// @param id hexadecimal digits that tell these logs from others in the folder
public record LogSet(Path folder, String id, int ranks) {
  /// The version of the manifest and the segments.
  static final int VERSION = 1;

  /// Numbers have a fixed width, so that names sort as they do.
  Path segment(int rank, long number) {
    return folder.resolve(String.format(Locale.ROOT, "weft-%s-%d-%012d.log", id, rank, number));
  }

  /// One rank's segments that exist, oldest first.
  List<Path> segments(int rank) throws IOException {
    return matching(rank + "-*");
  }

  /// Deletes the segments of all ranks that can be seen from here.
  void delete() throws IOException {
    for (Path segment : matching("*")) {
      Files.deleteIfExists(segment);
    }
  }

  private List<Path> matching(String glob) throws IOException {
    List<Path> found = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> all =
          Files.newDirectoryStream(folder, "weft-" + id + "-" + glob + ".log")) {
        all.forEach(found::add);
      }
    }
    found.sort(Comparator.naturalOrder());
    return found;
  }
}
