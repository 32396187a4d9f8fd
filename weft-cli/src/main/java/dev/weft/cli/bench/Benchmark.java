package dev.weft.cli.bench;

import dev.weft.cli.support.Names;
import dev.weft.comm.Comm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The workloads by name, with their default sizes.
enum Benchmark {
  SLAB(256, 512, 512),
  BLOCK(256, 512, 512),
  CYCLIC(64, 512, 512),
  TRANSPOSED(128, 512, 512),
  GHOST(24, 320, 16),
  RECORDS(100, 40, 96),
  TINY(20, 500, 8),
  IRREGULAR(60, 72, 4000),
  E3SM(1, 0, 0),
  DARRAY(4096, 4096, 4),
  ORDERED(10_000, 64, 0),
  FLOOR(256, 0, 0);

  @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
  final Scale defaults;

  Benchmark(long a, long b, long c) {
    defaults = new Scale(a, b, c);
  }

  static List<String> names() {
    return Arrays.stream(values()).map(Benchmark::toString).toList();
  }

  static Benchmark named(String name) {
    if (!names().contains(name)) {
      throw new IllegalArgumentException(Names.unknown("workload", name, names()));
    }
    return values()[names().indexOf(name)];
  }

  /// Makes this rank's data. Collective.
  Workload prepare(Comm comm, Scale scale, @Nullable Path map) throws IOException {
    return switch (this) {
      case SLAB -> BoxWorkload.slab(comm, scale);
      case BLOCK -> BoxWorkload.block(comm, scale);
      case CYCLIC -> BoxWorkload.cyclic(comm, scale);
      case TRANSPOSED -> BoxWorkload.transposed(comm, scale);
      case GHOST -> new GhostWorkload(comm, scale);
      case RECORDS -> RecordsWorkload.records(comm, scale);
      case TINY -> RecordsWorkload.tiny(comm, scale);
      case IRREGULAR -> new IrregularWorkload(comm, scale);
      case E3SM -> new E3smWorkload(comm, scale, Objects.requireNonNull(map));
      case DARRAY -> new DarrayWorkload(comm, scale);
      case ORDERED -> new OrderedWorkload(comm, scale);
      case FLOOR -> new FloorWorkload(comm, scale);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
