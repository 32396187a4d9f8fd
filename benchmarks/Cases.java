import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import module dev.weft;
import module java.base;

/// The Weft side of `benchmarks/cases`, which describes the settings. Arguments: `PATH
/// KEY=VALUE...`
record Cases(Comm comm, Path path, Map<String, String> settings) {
  private static final int PASSES = 5;
  private static final double WARM_UP_SECONDS = 2;

  /// A rank's part of each variable: every `step`th of its rows and columns.
  private record Box(long firstRow, long times, long rows, long columns, long step) {
    long elements() {
      return times * rows * columns;
    }
  }

  public static void main(String[] arguments) {
    Map<String, String> settings = new HashMap<>();
    Stream.of(arguments)
        .skip(1)
        .map(word -> word.split("="))
        .forEach(pair -> settings.put(pair[0], pair[1]));
    Weft.run(comm -> {
      var cases = new Cases(comm, Path.of(arguments[0]), settings);
      double write = cases.median(true);
      double read = cases.median(false);
      if (comm.rank() == 0) {
        System.out.printf(Locale.ROOT, "write=%.7f\tread=%.7f%n", write, read);
      }
    });
  }

  private double median(boolean writing) throws IOException, InterruptedException {
    Box box = box(writing);
    double[] seconds = new double[PASSES];
    try (Arena arena = is("place", "confined") ? Arena.ofConfined() : Arena.ofShared()) {
      MemorySegment data = values(box, arena);
      MemorySegment expected = arena.allocate(data.byteSize()).copyFrom(data);
      Buf buffer = Buf.of(data, box.elements(), type("memory").datatype());
      double began = Comm.time();
      for (int pass = 0, warm = 0; pass < PASSES; ) {
        prepare(writing, data);
        comm.barrier();
        double start = Comm.time();
        if (is("calls", "shared") || is("calls", "nonblocking")) {
          raw(writing, box, buffer);
        } else {
          netcdf(writing, box, buffer);
        }
        comm.barrier();
        seconds[pass] = Comm.time() - start;
        if (data.mismatch(expected) >= 0) {
          throw new IOException("wrong value at byte " + data.mismatch(expected));
        }
        pass += warm;
        warm = comm.allreduce(Comm.time() - began > WARM_UP_SECONDS ? 1 : 0, Op.MAX);
      }
    }
    Arrays.sort(seconds);
    return seconds[PASSES / 2];
  }

  private void prepare(boolean writing, MemorySegment data)
      throws IOException, InterruptedException {
    if (!writing) {
      data.fill((byte) 0);
    }
    if (comm.rank() == 0 && writing) {
      Files.deleteIfExists(path);
    } else if (comm.rank() == 0
        && number("cold") > 0
        && new ProcessBuilder("sh", "-c", System.getenv("EVICT")).start().waitFor() != 0) {
      throw new IOException("cannot evict " + path);
    }
  }

  private void netcdf(boolean writing, Box box, Buf buffer) throws IOException {
    boolean alone = is("calls", "independent");
    boolean batched = is("calls", "batch");
    try (NcFile file = writing ? NcFile.create(comm, path, schema()) : NcFile.open(comm, path)) {
      Selection mine =
          Selection.at(0, box.firstRow, 0)
              .count(box.times, box.rows, box.columns)
              .stride(1, box.step, box.step);
      Batch batch = file.batch();
      if (alone) {
        file.beginIndependentAll();
      }
      for (Variable variable : file.variables()) {
        if (batched) {
          var _ =
              writing ? batch.write(variable, mine, buffer) : batch.read(variable, mine, buffer);
        } else if (alone && writing) {
          variable.write(mine, buffer);
        } else if (alone) {
          variable.read(mine, buffer);
        } else if (writing) {
          variable.writeAll(mine, buffer);
        } else {
          variable.readAll(mine, buffer);
        }
      }
      if (batched) {
        batch.flushAll();
      }
      if (writing && number("sync") > 0) {
        file.syncAll();
      }
    }
  }

  private void raw(boolean writing, Box box, Buf buffer) throws IOException {
    OpenOption[] options =
        writing
            ? new OpenOption[] {StandardOpenOption.CREATE, StandardOpenOption.WRITE}
            : new OpenOption[0];
    boolean shared = is("calls", "shared");
    long calls = number("vars");
    long rows = number("y");
    long rowBytes = box.times * box.columns * type("memory").size();
    try (ParallelFile file = ParallelFile.open(comm, path, options)) {
      for (long call = 0; call < calls; call++) {
        long at = (call * rows + box.firstRow) * rowBytes;
        long _ =
            shared
                ? (writing ? file.writeShared(buffer) : file.readShared(buffer))
                : (writing ? file.iwriteAtAll(at, buffer) : file.ireadAtAll(at, buffer)).await();
      }
    }
  }

  private Schema schema() {
    Schema.Builder schema =
        number("record") > 0
            ? Schema.builder().unlimited("t")
            : Schema.builder().dimension("t", number("t"));
    schema.dimension("y", number("y")).dimension("x", number("x"));
    NcType type = type("type");
    for (long v = 0, count = number("vars"); v < count; v++) {
      schema.variable("v" + v, type, "t", "y", "x");
    }
    return schema.build();
  }

  private Box box(boolean writing) {
    long step = writing ? 1 : number("step");
    long rows = Math.ceilDiv(number("y"), step);
    long first = rows * comm.rank() / comm.size();
    long end = rows * (comm.rank() + 1) / comm.size();
    return !writing && number("point") > 0
        ? new Box(first * step, number("t"), 1, 1, step)
        : new Box(first * step, number("t"), end - first, Math.ceilDiv(number("x"), step), step);
  }

  private MemorySegment values(Box box, Arena arena) {
    NcType type = type("memory");
    MemorySegment data =
        is("place", "heap")
            ? array(type, Math.toIntExact(box.elements()))
            : arena.allocate(box.elements() * type.size(), 8);
    long index = 0;
    for (long t = 0; t < box.times; t++) {
      for (long y = 0; y < box.rows; y++) {
        for (long x = 0; x < box.columns; x++) {
          set(data, type, index++, (byte) (1 + (t + box.firstRow + (y + x) * box.step) % 100));
        }
      }
    }
    return data;
  }

  private static MemorySegment array(NcType type, int length) {
    return switch (type) {
      case BYTE, UBYTE, CHAR -> MemorySegment.ofArray(new byte[length]);
      case SHORT, USHORT -> MemorySegment.ofArray(new short[length]);
      case INT, UINT -> MemorySegment.ofArray(new int[length]);
      case INT64, UINT64 -> MemorySegment.ofArray(new long[length]);
      case FLOAT -> MemorySegment.ofArray(new float[length]);
      case DOUBLE -> MemorySegment.ofArray(new double[length]);
    };
  }

  private static void set(MemorySegment data, NcType type, long index, byte value) {
    switch (type) {
      case BYTE, UBYTE, CHAR -> data.set(JAVA_BYTE, index, value);
      case SHORT, USHORT -> data.setAtIndex(JAVA_SHORT, index, value);
      case INT, UINT -> data.setAtIndex(JAVA_INT, index, value);
      case INT64, UINT64 -> data.setAtIndex(JAVA_LONG, index, value);
      case FLOAT -> data.setAtIndex(JAVA_FLOAT, index, value);
      case DOUBLE -> data.setAtIndex(JAVA_DOUBLE, index, value);
    }
  }

  private NcType type(String key) {
    return NcType.valueOf(settings.get(key).toUpperCase(Locale.ROOT));
  }

  private long number(String key) {
    return Long.parseLong(settings.getOrDefault(key, "0"));
  }

  private boolean is(String key, String value) {
    return value.equals(settings.get(key));
  }
}
