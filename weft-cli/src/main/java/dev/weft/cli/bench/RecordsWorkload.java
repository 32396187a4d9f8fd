package dev.weft.cli.bench;

import dev.weft.comm.Comm;
import dev.weft.comm.Share;
import dev.weft.datatype.Buf;
import dev.weft.netcdf.Batch;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.Selection;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

/// `a` record variables of `c`² floats over `b` steps, split along the last dimension.
final class RecordsWorkload implements Workload {
  private final Comm comm;
  private final Scale scale;
  private final boolean batched;
  private final Share columns;
  private final float[] data;

  private RecordsWorkload(Comm comm, Scale scale, boolean batched) {
    this.comm = comm;
    this.scale = scale;
    this.batched = batched;
    long c = scale.c();
    columns = comm.share(c);
    data = new float[Datasets.length(scale.a(), scale.b(), c, columns.count())];
    int at = 0;
    for (long step = 0; step < scale.b(); step++) {
      for (long v = 0; v < scale.a(); v++) {
        for (long y = 0; y < c; y++) {
          for (long x = columns.start(); x < columns.end(); x++) {
            data[at++] = Datasets.value(v, (step * c + y) * c + x);
          }
        }
      }
    }
  }

  /// One batch for each step.
  static Workload records(Comm comm, Scale scale) {
    return new RecordsWorkload(comm, scale, true);
  }

  /// One collective call for each variable and step.
  static Workload tiny(Comm comm, Scale scale) {
    return new RecordsWorkload(comm, scale, false);
  }

  @Override
  public long bytes() {
    return Float.BYTES * scale.a() * scale.b() * scale.c() * scale.c();
  }

  @Override
  public List<MemorySegment> memory() {
    return List.of(MemorySegment.ofArray(data));
  }

  @Override
  public void run(Path path, Direction direction) throws IOException {
    long c = scale.c();
    try (NcFile file =
        direction.open(comm, path, () -> Datasets.floats(scale.a(), Datasets.UNLIMITED, c, c))) {
      Batch batch = file.batch();
      for (long step = 0; step < scale.b(); step++) {
        moveStep(file, batch, step, direction);
      }
    }
  }

  private void moveStep(NcFile file, Batch batch, long step, Direction direction)
      throws IOException {
    Selection mine = Selection.at(step, 0, columns.start()).count(1, scale.c(), columns.count());
    int length = (int) (scale.c() * columns.count());
    int from = (int) (step * scale.a() * length);
    for (Variable variable : file.variables()) {
      if (batched) {
        direction.post(batch, variable, mine, Buf.of(data, from, length));
      } else {
        direction.move(variable, mine, Buf.of(data, from, length));
      }
      from += length;
    }
    if (batched) {
      batch.flushAll();
    }
  }
}
