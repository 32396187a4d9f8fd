package dev.weft.netcdf;

import dev.weft.testing.Outside;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/// Small netCDF files for tests, and what other programs make of them.
public final class NcFiles {
  private static final Duration LIMIT = Duration.ofSeconds(60);

  private NcFiles() {}

  /// A schema with `int v(x)`.
  public static Schema.Builder line(long length) {
    return Schema.builder().dimension("x", length).variable("v", NcType.INT, "x");
  }

  /// A schema with `int v(t, x)`.
  public static Schema.Builder records(long length) {
    return Schema.builder()
        .unlimited("t")
        .dimension("x", length)
        .variable("v", NcType.INT, "t", "x");
  }

  public static int[] ints(Path path, String variable) throws IOException {
    try (NcFile file = NcFile.open(path)) {
      return file.variable(variable).readInts();
    }
  }

  /// The data that netCDF-C finds, without white space, once PnetCDF has found the file valid.
  static String dumped(Path path, String... flags) {
    Outside.run(LIMIT, Outside.pnetcdf("ncvalidator"), path).succeeded();
    String text =
        Outside.run(LIMIT, Outside.netcdf("ncdump"), List.of(flags), path).succeeded().text();
    return text.substring(text.indexOf("data:") + 5, text.lastIndexOf('}')).replaceAll("\\s", "");
  }
}
