import module dev.weft;

// Prints the milliseconds of one job of benchmarks/growth, from creating a file to reading it back.
// Arguments: JOB SIZE

Path path;

void main(String[] arguments) throws IOException {
  int size = Integer.parseInt(arguments[1]);
  path = Files.createTempFile("weft-growth", ".nc");
  IO.println(
      switch (arguments[0]) {
        case "variables" -> fastest(2, comm -> variables(comm, size));
        case "requests" -> fastest(2, comm -> requests(comm, size));
        case "runs" -> fastest(2, comm -> runs(comm, size));
        case "ranks" -> fastest(size, comm -> runs(comm, 1000));
        default -> throw new IllegalArgumentException("no job " + arguments[0]);
      });
  Files.delete(path);
}

long fastest(int ranks, Weft.Body job) {
  long least = Long.MAX_VALUE;
  for (int pass = 0; pass < 3; pass++) {
    long start = System.nanoTime();
    Weft.run(ranks, job);
    least = Math.min(least, System.nanoTime() - start);
  }
  return least / 1_000_000;
}

void variables(Comm comm, int count) throws IOException {
  Schema.Builder schema = Schema.builder().unlimited("t").dimension("x", comm.size());
  for (int v = 0; v < count; v++) {
    schema.variable("v" + v, NcType.INT, "t", "x").attribute("v" + v, "units", "m");
  }
  Selection mine = Selection.at(0, comm.rank());
  Buf value = Buf.of(new int[1]);
  try (var file = NcFile.create(comm, path, schema.build(), StandardOpenOption.TRUNCATE_EXISTING)) {
    for (Variable variable : file.variables()) {
      variable.writeAll(mine, value);
    }
  }
  try (var file = NcFile.open(comm, path)) {
    for (int v = 0; v < count; v++) {
      file.variable("v" + v).readAll(mine, value);
    }
  }
}

void requests(Comm comm, int count) throws IOException {
  int[] values = new int[count];
  try (var file = line(comm, count)) {
    Variable variable = file.variable("v");
    Batch batch = file.batch();
    long[] places = scattered(comm, count);
    for (int i = 0; i < count; i++) {
      batch.write(variable, Selection.at(places[i]), Buf.of(values, i, 1));
    }
    batch.flushAll();
    for (int i = 0; i < count; i++) {
      batch.read(variable, Selection.at(places[i]), Buf.of(values, i, 1));
    }
    batch.flushAll();
  }
}

void runs(Comm comm, int count) throws IOException {
  try (var file = line(comm, count)) {
    Selection mine = Selection.indices(scattered(comm, count));
    Buf values = Buf.of(new int[count]);
    file.variable("v").writeAll(mine, values);
    file.variable("v").readAll(mine, values);
  }
}

NcFile line(Comm comm, long each) throws IOException {
  Schema schema =
      Schema.builder().dimension("x", each * comm.size()).variable("v", NcType.INT, "x").build();
  return NcFile.create(comm, path, schema, StandardOpenOption.TRUNCATE_EXISTING);
}

/// This rank's elements, out of order: a prime multiplier visits each index once.
long[] scattered(Comm comm, int count) {
  return LongStream.range(0, count)
      .map(i -> i * 7_368_787 % count * comm.size() + comm.rank())
      .toArray();
}
