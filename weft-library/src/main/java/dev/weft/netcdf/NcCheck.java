package dev.weft.netcdf;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.netcdf.format.HeaderReader;
import dev.weft.netcdf.log.Backlog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The result of checking a file strictly against the classic netCDF format.
///
/// The check reads the header and looks at the file's length. It reads no data. Immutable.
public final class NcCheck {
  private static final int MOST_TRIES = 100;

  private final Path file;
  private final @Nullable NcFormat format;
  private final List<NcFault> faults;

  private NcCheck(Path file, @Nullable NcFormat format, List<NcFault> faults) {
    this.file = file;
    this.format = format;
    this.faults = faults.stream().sorted(Comparator.comparingLong(NcFault::offset)).toList();
  }

  /// Checks `file`, without changing it.
  ///
  /// @throws IOException if it cannot be read, or awaits [NcRecovery]; whatever is wrong with its
  ///   content is a fault
  public static NcCheck of(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new FileSystemException(file.toString(), null, "is a directory");
    }
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new FileSystemException(
          file.toString(), null, "is a pipe or a device, and a real file is needed");
    }
    Backlog.requireNone(file, false);
    try (var channel = FileChannel.open(file)) {
      // A writer may add a record between the look at the length and the one at the count.
      for (int tries = 1; ; tries++) {
        long length = channel.size();
        NcCheck check = of(file, channel, length);
        if (check.isValid() || channel.size() == length || tries == MOST_TRIES) {
          return check;
        }
      }
    }
  }

  private static NcCheck of(Path file, FileChannel channel, long length) throws IOException {
    var faults = new ArrayList<NcFault>();
    try {
      var header = HeaderReader.check((at, into) -> channel.read(into, at), length, faults::add);
      return new NcCheck(file, header.format(), faults);
    } catch (NcFormatException e) {
      faults.add(new NcFault(NcFault.Kind.FATAL, e.offset(), 0, e.problem()));
      return new NcCheck(file, null, faults);
    }
  }

  /// Returns the file's format, or nothing if it has a fatal fault.
  public Optional<NcFormat> format() {
    return Optional.ofNullable(format);
  }

  /// Returns the faults, in the order of their offsets.
  public List<NcFault> faults() {
    return faults;
  }

  /// Returns whether there is nothing worse than a warning.
  public boolean isValid() {
    return faults.stream().allMatch(fault -> fault.kind() == NcFault.Kind.WARNING);
  }

  /// Returns whether faulty padding is all that makes the file invalid.
  public boolean isRepairable() {
    return !isValid()
        && faults.stream()
            .allMatch(fault ->
                fault.kind() == NcFault.Kind.WARNING || fault.kind() == NcFault.Kind.PADDING);
  }

  /// Sets the faulty padding to zero, in place, and returns the faults that this repaired.
  ///
  /// A file with other errors is left alone, since what looks like padding there may be data.
  public List<NcFault> repairPadding() throws IOException {
    if (!isRepairable()) {
      return List.of();
    }
    var padding = faults.stream().filter(fault -> fault.kind() == NcFault.Kind.PADDING).toList();
    try (var channel = FileChannel.open(file, WRITE)) {
      for (NcFault fault : padding) {
        var zeros = ByteBuffer.allocate((int) fault.length());
        while (zeros.hasRemaining()) {
          channel.write(zeros, fault.offset() + zeros.position());
        }
      }
    }
    return padding;
  }
}
