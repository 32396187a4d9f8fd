package dev.weft.io;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.comm.Comm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Small raw files for tests.
public final class RawFiles {
  private RawFiles() {}

  static ParallelFile readWrite(Comm comm, Path path, OpenOption... more) throws IOException {
    var options = Stream.concat(Stream.of(CREATE, READ, WRITE), Arrays.stream(more));
    return ParallelFile.open(comm, path, options.toArray(OpenOption[]::new));
  }

  /// Makes a file of the ints from 0 up to `count`.
  public static void counting(Path path, int count) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(4 * count).order(ByteOrder.nativeOrder());
    IntStream.range(0, count).forEach(bytes::putInt);
    Files.write(path, bytes.array());
  }

  static int[] ints(Path path) throws IOException {
    var stored =
        ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.nativeOrder()).asIntBuffer();
    int[] values = new int[stored.remaining()];
    stored.get(values);
    return values;
  }

  public static int[] filled(int count, int value) {
    int[] values = new int[count];
    Arrays.fill(values, value);
    return values;
  }

  /// Each way for a collective call to move its data.
  public static Stream<Hints> paths() {
    Hints aggregated = Hints.none().withAggregation(true).withWindow(10).withAggregators(2);
    return Stream.of(
        Hints.none(),
        Hints.none().withMessages(),
        Hints.none().withAggregation(false).withSieving(true),
        Hints.none().withAggregation(false).withSieving(true).with("weft_file_system", "nfs"),
        Hints.none().withAggregation(false).withSieving(false),
        aggregated,
        aggregated.withMessages());
  }
}
