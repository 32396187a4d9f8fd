package dev.weft.cli.bench;

import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.io.ParallelFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

/// `a` calls through the shared file pointer, in each of which a rank moves `b + rank` floats.
final class OrderedWorkload implements Workload {
  private final Comm comm;
  private final Scale scale;
  private final int length;
  private final float[] data;

  OrderedWorkload(Comm comm, Scale scale) {
    this.comm = comm;
    this.scale = scale;
    length = Datasets.length(scale.b() + comm.rank());
    data = new float[Datasets.length(scale.a(), length)];
    for (int i = 0; i < data.length; i++) {
      data[i] = Datasets.value(comm.rank(), i);
    }
  }

  @Override
  public long bytes() {
    long ranks = comm.size();
    return Float.BYTES * scale.a() * (scale.b() * ranks + ranks * (ranks - 1) / 2);
  }

  @Override
  public List<MemorySegment> memory() {
    return List.of(MemorySegment.ofArray(data));
  }

  @Override
  public void run(Path path, Direction direction) throws IOException {
    try (ParallelFile file = direction.open(comm, path)) {
      for (int call = 0; call < scale.a(); call++) {
        direction.moveOrdered(file, Buf.of(data, call * length, length));
      }
    }
  }
}
