// A welding torch crosses a steel plate. Each rank simulates one tile of the plate, and all of them
// write the temperature into one netCDF file, heat.nc, which is the same for any number of ranks.
//
//   weft run -n 4 Heat.java           4 threads
//   mpiexec -n 4 weft run Heat.java   4 processes

import module dev.weft;

static final int ROWS = 240; // Cells are 1 mm wide.
static final int COLUMNS = 360;
static final int FRAMES = 20;
static final int STEPS_PER_FRAME = 50;
static final double STEP_SECONDS = 0.02;
static final double DIFFUSIVITY = 12; // mm²/s
static final double ROOM_KELVIN = 293;

void main() {
  Weft.run(this::simulate);
}

void simulate(Comm comm) throws IOException {
  Tile tile = new Tile(comm);
  Path path = Path.of("heat.nc");
  try (NcFile file = NcFile.create(comm, path, schema(), StandardOpenOption.TRUNCATE_EXISTING)) {
    writeAxis(comm, file.variable("y"));
    writeAxis(comm, file.variable("x"));
    for (int frame = 0; frame < FRAMES; frame++) {
      for (int step = 0; step < STEPS_PER_FRAME; step++) {
        tile.step();
      }
      // Every rank makes each collective call, with nothing to write if need be.
      int times = comm.rank() == 0 ? 1 : 0;
      Buf time = Buf.of(new double[] {tile.seconds()}, 0, times);
      file.variable("time").writeAll(Selection.at(frame).count(times), time);
      // Doubles with a halo in memory become floats without one in the file.
      file.variable("temperature").writeAll(tile.placeIn(frame), tile.interior());
    }
  }
  if (comm.rank() == 0) {
    IO.println("Wrote %d frames to %s (ranks: %d)".formatted(FRAMES, path, comm.size()));
  }
}

Schema schema() {
  return Schema.builder()
      .globalAttribute("Conventions", "CF-1.11")
      .globalAttribute("title", "A welding torch crosses a steel plate")
      .unlimited("time")
      .dimension("y", ROWS)
      .dimension("x", COLUMNS)
      .variable("time", NcType.DOUBLE, "time")
      .attribute("time", "standard_name", "time")
      .attribute("time", "units", "seconds since 2000-01-01")
      .attribute("time", "calendar", "standard")
      .variable("y", NcType.FLOAT, "y")
      .attribute("y", "long_name", "distance across the plate")
      .attribute("y", "units", "mm")
      .variable("x", NcType.FLOAT, "x")
      .attribute("x", "long_name", "distance along the plate")
      .attribute("x", "units", "mm")
      .variable("temperature", NcType.FLOAT, "time", "y", "x")
      .attribute("temperature", "long_name", "plate temperature")
      .attribute("temperature", "units", "K")
      .build();
}

/// Writes the centres of the cells, each rank a share of them.
void writeAxis(Comm comm, Variable axis) throws IOException {
  Share mine = comm.share(axis.shape()[0]);
  double[] centres = LongStream.range(mine.start(), mine.end()).mapToDouble(i -> i + 0.5).toArray();
  axis.writeAll(Selection.at(mine.start()).count(mine.count()), Buf.of(centres));
}

/// One rank's cells, inside a halo that is one cell wide. At the plate's edge the halo stays at
/// room temperature.
static final class Tile {
  private final Comm comm;
  private final Grid grid;
  private final Share rows;
  private final Share columns;
  private final int height;
  private final int width;
  private final int pitch;
  private double[] now;
  private double[] next;
  private int steps;

  Tile(Comm comm) {
    this.comm = comm;
    grid = comm.grid(0, 0); // As square as the number of ranks allows.
    rows = grid.share(0, ROWS);
    columns = grid.share(1, COLUMNS);
    height = (int) rows.count();
    width = (int) columns.count();
    pitch = width + 2;
    now = new double[(height + 2) * pitch];
    Arrays.fill(now, ROOM_KELVIN);
    next = now.clone();
  }

  double seconds() {
    return steps * STEP_SECONDS;
  }

  /// Where the tile lies in the file.
  Selection placeIn(int frame) {
    return Selection.at(frame, rows.start(), columns.start()).count(1, height, width);
  }

  /// Where it lies in memory.
  Buf interior() {
    return cells(1, 1, height, width);
  }

  void step() {
    exchangeHalos();
    double torchY = ROWS * (0.5 + 0.3 * StrictMath.sin(0.6 * seconds()));
    double torchX = COLUMNS * (0.1 + 0.04 * seconds());
    for (int y = 1; y <= height; y++) {
      for (int x = 1; x <= width; x++) {
        int i = y * pitch + x;
        double curvature = now[i - 1] + now[i + 1] + now[i - pitch] + now[i + pitch] - 4 * now[i];
        double dy = (double) (rows.start() + y) - torchY;
        double dx = (double) (columns.start() + x) - torchX;
        double heating = Math.max(0, 1500 - 10 * (dx * dx + dy * dy)); // K/s
        next[i] = now[i] + STEP_SECONDS * (DIFFUSIVITY * curvature + heating);
      }
    }
    double[] old = now;
    now = next;
    next = old;
    steps++;
  }

  private void exchangeHalos() {
    shift(grid.shift(0, 1), cells(height, 1, 1, width), cells(0, 1, 1, width));
    shift(grid.shift(0, -1), cells(1, 1, 1, width), cells(height + 1, 1, 1, width));
    shift(grid.shift(1, 1), cells(1, width, height, 1), cells(1, 0, height, 1));
    shift(grid.shift(1, -1), cells(1, 1, height, 1), cells(1, width + 1, height, 1));
  }

  private void shift(Grid.Shift neighbours, Buf edge, Buf halo) {
    comm.sendrecv(edge, neighbours.destination(), 0, halo, neighbours.source(), 0);
  }

  /// A rectangle of cells, in place: nothing is copied.
  private Buf cells(int y, int x, int down, int across) {
    return Buf.of(now, y * pitch + x, 1, Datatype.vector(down, across, pitch, Datatype.DOUBLE));
  }
}
