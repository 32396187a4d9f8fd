// A wave travels round a ring. The program saves its state in checkpoint.nc, and a later run goes
// on from there, on any number of ranks: the file holds the whole ring and no trace of who wrote
// it.
//
//   weft run -n 4 Checkpoint.java 1000   runs to step 1000
//   weft run -n 3 Checkpoint.java 2000   restarts there, and runs to step 2000

import module dev.weft;

static final int POINTS = 100_000;
static final int STEPS_PER_CHECKPOINT = 500;
static final Path CHECKPOINT = Path.of("checkpoint.nc");
static final Path DRAFT = Path.of("checkpoint.draft.nc");

void main(String[] args) {
  long lastStep = args.length > 0 ? Long.parseLong(args[0]) : 1000;
  Weft.run(comm -> {
    Wave wave = new Wave(comm);
    // One rank looks, so that all take the same branch.
    if (comm.bcast(Files.exists(CHECKPOINT) ? 1 : 0, 0) == 1) {
      wave.restore();
    }
    long firstStep = wave.step;
    while (wave.step < lastStep) {
      wave.advance();
      if (wave.step % STEPS_PER_CHECKPOINT == 0 || wave.step == lastStep) {
        wave.save();
      }
    }
    if (comm.rank() == 0) {
      IO.println("Ran from step %d to %d".formatted(firstStep, wave.step));
    }
  });
}

/// One rank's arc of the ring. The heights have one more point at each end, for the neighbours'.
static final class Wave {
  private final Comm comm;
  private final Grid ring;
  private final Selection arc;
  private final int points;
  private final double[] height;
  private final double[] velocity;
  private long step;

  Wave(Comm comm) {
    this.comm = comm;
    ring = comm.grid(0).periodic(0);
    Share mine = comm.share(POINTS);
    arc = Selection.at(mine.start()).count(mine.count());
    points = (int) mine.count();
    height = new double[points + 2];
    velocity = new double[points];
    for (int i = 0; i < points; i++) {
      double distance = ((double) (mine.start() + i) - POINTS / 2.0) / 200;
      height[i + 1] = 1 / (1 + distance * distance);
    }
  }

  void advance() {
    pass(ring.shift(0, 1), points, 0);
    pass(ring.shift(0, -1), 1, points + 1);
    for (int i = 0; i < points; i++) {
      velocity[i] += 0.5 * (height[i] - 2 * height[i + 1] + height[i + 2]);
    }
    for (int i = 0; i < points; i++) {
      height[i + 1] += velocity[i];
    }
    step++;
  }

  private void pass(Grid.Shift shift, int from, int to) {
    Buf end = Buf.of(height, from, 1);
    comm.sendrecv(end, shift.destination(), 0, Buf.of(height, to, 1), shift.source(), 0);
  }

  /// Replaces the last checkpoint only once the new one is on disk, so a kill at any moment leaves
  /// one that is whole.
  void save() throws IOException {
    Schema schema =
        Schema.builder()
            .globalAttribute("step", step)
            .dimension("point", POINTS)
            .variable("height", NcType.DOUBLE, "point")
            .variable("velocity", NcType.DOUBLE, "point")
            .build();
    try (NcFile file = NcFile.create(comm, DRAFT, schema, StandardOpenOption.TRUNCATE_EXISTING)) {
      file.variable("height").writeAll(arc, Buf.of(height, 1, points));
      file.variable("velocity").writeAll(arc, Buf.of(velocity));
      file.syncAll();
    }
    if (comm.rank() == 0) {
      Files.move(DRAFT, CHECKPOINT, StandardCopyOption.ATOMIC_MOVE);
    }
    comm.barrier();
  }

  void restore() throws IOException {
    try (NcFile file = NcFile.open(comm, CHECKPOINT)) {
      step = file.schema().attribute("step").orElseThrow().longs()[0];
      file.variable("height").readAll(arc, Buf.of(height, 1, points));
      file.variable("velocity").readAll(arc, Buf.of(velocity));
    }
  }
}
