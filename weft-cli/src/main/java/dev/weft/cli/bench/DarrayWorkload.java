package dev.weft.cli.bench;

import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.io.ParallelFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

/// A raw file of native doubles `[a][b]`, whose columns are dealt to the ranks `c` at a time.
final class DarrayWorkload implements Workload {
  private final Comm comm;
  private final Scale scale;
  private final double[] data;

  DarrayWorkload(Comm comm, Scale scale) {
    this.comm = comm;
    this.scale = scale;
    long[] columns =
        LongStream.range(0, scale.b())
            .filter(x -> x / scale.c() % comm.size() == comm.rank())
            .toArray();
    data = new double[Datasets.length(scale.a(), columns.length)];
    int at = 0;
    for (long y = 0; y < scale.a(); y++) {
      for (long x : columns) {
        data[at++] = Datasets.value(0, y * scale.b() + x);
      }
    }
  }

  @Override
  public long bytes() {
    return Double.BYTES * scale.a() * scale.b();
  }

  @Override
  public List<MemorySegment> memory() {
    return List.of(MemorySegment.ofArray(data));
  }

  @Override
  public void run(Path path, Direction direction) throws IOException {
    try (ParallelFile file = direction.open(comm, path)) {
      Datatype mine =
          FilePatterns.dealt(
              comm.size(), comm.rank(), scale.a(), scale.b(), scale.c(), Datatype.DOUBLE);
      file.setView(0, Datatype.DOUBLE, mine);
      direction.move(file, Buf.of(data));
    }
  }
}
