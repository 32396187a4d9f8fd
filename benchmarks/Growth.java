import module dev.weft;

// Whether cost grows in line with the job: each is timed at one size and at ten times that, from
// creating a file to reading it back. Run it with: ./weft run benchmarks/Growth.java

interface Job {
  void run(Comm comm, int size) throws IOException;
}

Path path;

void main() throws IOException {
  path = Files.createTempFile("weft-growth", ".nc");
  IO.println("| Job | Size | ms | Ten times the size, ms | Growth |\n|---|--:|--:|--:|--:|");
  compare("Variables", 10_000, _ -> 2, this::variables);
  compare("Requests in a batch", 100_000, _ -> 2, this::requests);
  compare("Irregular runs", 1_000_000, _ -> 2, this::runs);
  compare("Ranks", 64, size -> size, (comm, _) -> runs(comm, 1000));
  Files.delete(path);
}

void compare(String name, int size, IntUnaryOperator ranks, Job job) {
  double large = fastest(ranks.applyAsInt(10 * size), 10 * size, job);
  double small = fastest(ranks.applyAsInt(size), size, job);
  IO.println(
      "| %s | %,d | %.0f | %.0f | %.1f |".formatted(name, size, small, large, large / small));
}

double fastest(int ranks, int size, Job job) {
  long least = Long.MAX_VALUE;
  for (int pass = 0; pass < 3; pass++) {
    long start = System.nanoTime();
    Weft.run(ranks, comm -> job.run(comm, size));
    least = Math.min(least, System.nanoTime() - start);
  }
  return least / 1e6;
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
