package dev.weft.cli.bench;

import dev.weft.comm.Comm;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/// The seconds that a workload takes in one direction.
///
/// @param first the first pass, which also loads and compiles the code
/// @param median the median of the passes after it
record Timing(double first, double median) {

  /// Runs `repeats + 1` passes between barriers, and checks the memory after each. Collective.
  static Timing of(Comm comm, Workload workload, Direction direction, Path file, int repeats)
      throws IOException {
    double[] seconds = new double[repeats + 1];
    List<MemorySegment> memory = workload.memory();
    try (Arena arena = Arena.ofConfined()) {
      List<MemorySegment> expected =
          memory.stream().map(array -> arena.allocate(array.byteSize()).copyFrom(array)).toList();
      for (int pass = 0; pass <= repeats; pass++) {
        if (direction == Direction.READ) {
          memory.forEach(array -> array.fill((byte) 0));
        } else if (comm.rank() == 0) {
          Files.deleteIfExists(file);
        }
        comm.barrier();
        double began = Comm.time();
        workload.run(file, direction);
        comm.barrier();
        seconds[pass] = Comm.time() - began;
        // A rank that checks at once could keep another from the core on which it reads the clock.
        comm.barrier();
        check(memory, expected, comm, direction, file);
      }
    }
    Arrays.sort(seconds, 1, seconds.length);
    return new Timing(seconds[0], seconds[1 + repeats / 2]);
  }

  private static void check(
      List<MemorySegment> memory,
      List<MemorySegment> expected,
      Comm comm,
      Direction direction,
      Path file)
      throws IOException {
    for (int array = 0; array < memory.size(); array++) {
      long wrong = memory.get(array).mismatch(expected.get(array));
      if (wrong >= 0) {
        String pass = direction.name().toLowerCase(Locale.ROOT);
        throw new IOException(
            "%s: after a %s, rank %d has a wrong value at byte %d of array %d"
                .formatted(file, pass, comm.rank(), wrong, array));
      }
    }
  }
}
