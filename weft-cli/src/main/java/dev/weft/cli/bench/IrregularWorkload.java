package dev.weft.cli.bench;

import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.netcdf.Batch;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.Selection;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

/// `a` float variables `[b][c]` in one batch. Runs of 1 to 8 columns go to the ranks by a fixed
/// random sequence, the same on every level.
final class IrregularWorkload implements Workload {
  private final Comm comm;
  private final Scale scale;
  private final Runs runs;
  private final float[] data;

  IrregularWorkload(Comm comm, Scale scale) {
    this.comm = comm;
    this.scale = scale;
    runs = deal(comm.size(), comm.rank(), scale.b(), scale.c());
    data = new float[Datasets.length(scale.a(), runs.elements())];
    long[] indices = runs.indices();
    for (int at = 0; at < data.length; at++) {
      data[at] = Datasets.value(at / indices.length, indices[at % indices.length]);
    }
  }

  static Runs deal(int ranks, int rank, long levels, long columns) {
    Runs.Builder mine = new Runs.Builder();
    for (long level = 0; level < levels; level++) {
      long state = 1;
      for (long column = 0; column < columns; ) {
        state = state * 6364136223846793005L + 1442695040888963407L;
        long length = Math.min(1 + (state >>> 61), columns - column);
        if ((state >>> 33) % ranks == rank) {
          mine.add(level * columns + column, length);
        }
        column += length;
      }
    }
    return mine.build();
  }

  @Override
  public long bytes() {
    return Float.BYTES * scale.a() * scale.b() * scale.c();
  }

  @Override
  public List<MemorySegment> memory() {
    return List.of(MemorySegment.ofArray(data));
  }

  @Override
  public void run(Path path, Direction direction) throws IOException {
    try (NcFile file =
        direction.open(comm, path, () -> Datasets.floats(scale.a(), scale.b(), scale.c()))) {
      Selection mine = runs.select();
      Batch batch = file.batch();
      for (int v = 0; v < scale.a(); v++) {
        Buf values = Buf.of(data, v * runs.elements(), runs.elements());
        direction.post(batch, file.variables().get(v), mine, values);
      }
      batch.flushAll();
    }
  }
}
