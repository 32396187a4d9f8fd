package dev.weft.cli.bench;

import dev.weft.comm.Comm;
import dev.weft.comm.Share;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.Selection;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

/// `a` float variables of `b` blocks of `c`³ cells. Memory holds doubles, with ghost cells around
/// each block.
final class GhostWorkload implements Workload {
  private static final long GHOSTS = 2;

  private final Comm comm;
  private final Scale scale;
  private final Share blocks;
  private final long side;
  private final double[] data;

  GhostWorkload(Comm comm, Scale scale) {
    this.comm = comm;
    this.scale = scale;
    blocks = comm.share(scale.b());
    side = scale.c() + 2 * GHOSTS;
    data = new double[Datasets.length(scale.a(), blocks.count(), side, side, side)];
    for (long v = 0; v < scale.a(); v++) {
      for (long block = 0; block < blocks.count(); block++) {
        prepare(v, block);
      }
    }
  }

  private void prepare(long variable, long block) {
    long c = scale.c();
    long index = (blocks.start() + block) * c * c * c;
    for (long z = GHOSTS; z < GHOSTS + c; z++) {
      for (long y = GHOSTS; y < GHOSTS + c; y++) {
        long row = (((variable * blocks.count() + block) * side + z) * side + y) * side;
        for (long x = GHOSTS; x < GHOSTS + c; x++) {
          data[(int) (row + x)] = Datasets.value(variable, index++);
        }
      }
    }
  }

  @Override
  public long bytes() {
    return Float.BYTES * scale.a() * scale.b() * scale.c() * scale.c() * scale.c();
  }

  @Override
  public List<MemorySegment> memory() {
    return List.of(MemorySegment.ofArray(data));
  }

  @Override
  public void run(Path path, Direction direction) throws IOException {
    long c = scale.c();
    try (NcFile file =
        direction.open(comm, path, () -> Datasets.floats(scale.a(), scale.b(), c, c, c))) {
      Selection mine = Selection.at(blocks.start(), 0, 0, 0).count(blocks.count(), c, c, c);
      Datatype interior =
          Datatype.subarray(
              new long[] {blocks.count(), side, side, side},
              new long[] {blocks.count(), c, c, c},
              new long[] {0, GHOSTS, GHOSTS, GHOSTS},
              Datatype.DOUBLE);
      int cells = (int) (blocks.count() * side * side * side);
      for (int v = 0; v < scale.a(); v++) {
        direction.move(file.variables().get(v), mine, Buf.of(data, v * cells, 1, interior));
      }
    }
  }
}
