package dev.weft.cli.bench;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

/// One rank's part of a benchmark.
///
/// A constructor prepares data and plain index arrays. Schemas, datatypes and selections belong in
/// [#run], where they are timed.
interface Workload {
  /// The bytes of data that all ranks move together.
  long bytes();

  /// The arrays that a write leaves alone and a read restores.
  List<MemorySegment> memory();

  /// One pass, from open to close. Collective.
  void run(Path path, Direction direction) throws IOException;
}
