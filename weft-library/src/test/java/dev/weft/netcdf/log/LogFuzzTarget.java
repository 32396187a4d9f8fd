package dev.weft.netcdf.log;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.weft.netcdf.NcRecovery;
import dev.weft.testing.StoredLogs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;

/// For `scripts/fuzz`: any log or manifest is understood, or refused with an `IOException`.
///
/// The first byte chooses what the rest is: a manifest, a segment, or the description of one more
/// entry, which gets the right checksums so that it reaches the parsers behind them.
public final class LogFuzzTarget {
  private static final Path FOLDER = temporaryFolder();

  private LogFuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (input.length < 2) {
      return;
    }
    Path file = StoredLogs.copyTo(FOLDER);
    Path log = StoredLogs.logs(FOLDER).getFirst();
    byte[] rest = Arrays.copyOfRange(input, 2, input.length);
    switch (input[0] & 7) {
      case 0 -> Files.write(FOLDER.resolve("data.nc.weft-log"), rest);
      case 1 -> Files.write(log, rest);
      case 2 -> Files.write(log, entry(Entry.Kind.CANCEL, 4, rest, 0), APPEND);
      case 3 -> Files.write(log, entry(Entry.Kind.CHECKPOINT, input[1] & 7, rest, 0), APPEND);
      default -> Files.write(log, entry(Entry.Kind.WRITE, 5, rest, input[1] & 127), APPEND);
    }
    try {
      NcRecovery.list(file);
    } catch (IOException _) {
      // A refusal is right; any other exception is a finding.
    }
  }

  private static byte[] entry(Entry.Kind kind, long call, byte[] description, int dataBytes) {
    var entry = new Entry(kind, call, FOLDER, 0, description.length, dataBytes);
    byte[] body = Arrays.copyOf(description, description.length + dataBytes);
    var checksum = new CRC32C();
    checksum.update(body);
    ByteBuffer bytes = ByteBuffer.allocate((int) entry.end());
    return bytes.put(entry.head()).put(body).putInt((int) checksum.getValue()).array();
  }

  private static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("weft-fuzz");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
