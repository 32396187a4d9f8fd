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

/// One float variable `[a][b][c]`, of which each rank moves one box in one call.
final class BoxWorkload implements Workload {
  private final Comm comm;
  private final Scale scale;
  private final long[] start;
  private final long[] count;
  private final long columnStride;
  private final boolean columnMajor;
  private final float[] data;

  private BoxWorkload(
      Comm comm, Scale scale, Share planes, Share columns, long columnStride, boolean columnMajor) {
    this.comm = comm;
    this.scale = scale;
    this.columnStride = columnStride;
    this.columnMajor = columnMajor;
    start = new long[] {planes.start(), 0, columns.start()};
    count = new long[] {planes.count(), scale.b(), columns.count()};
    data = new float[Datasets.length(count)];
    long[] step = memoryStrides();
    for (long z = 0; z < count[0]; z++) {
      for (long y = 0; y < count[1]; y++) {
        long row = ((start[0] + z) * scale.b() + y) * scale.c() + start[2];
        for (long x = 0; x < count[2]; x++) {
          int at = (int) (z * step[0] + y * step[1] + x * step[2]);
          data[at] = Datasets.value(0, row + x * columnStride);
        }
      }
    }
  }

  /// Split along the first dimension.
  static Workload slab(Comm comm, Scale scale) {
    return new BoxWorkload(comm, scale, comm.share(scale.a()), whole(scale.c()), 1, false);
  }

  /// Split along the last dimension.
  static Workload block(Comm comm, Scale scale) {
    return new BoxWorkload(comm, scale, whole(scale.a()), comm.share(scale.c()), 1, false);
  }

  /// The last dimension dealt out one element at a time.
  static Workload cyclic(Comm comm, Scale scale) {
    Share columns = new Share(Math.min(comm.rank(), scale.c()), comm.share(scale.c()).count());
    return new BoxWorkload(comm, scale, whole(scale.a()), columns, comm.size(), false);
  }

  /// As [#block], with memory in column-major order.
  static Workload transposed(Comm comm, Scale scale) {
    return new BoxWorkload(comm, scale, whole(scale.a()), comm.share(scale.c()), 1, true);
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
        direction.open(comm, path, () -> Datasets.floats(1, scale.a(), scale.b(), scale.c()))) {
      Selection box = Selection.at(start).count(count).stride(1, 1, columnStride);
      Buf mine =
          columnMajor
              ? Buf.of(data, 0, 1, Datatype.strided(count, memoryStrides(), Datatype.FLOAT))
              : Buf.of(data);
      direction.move(file.variable("v0"), box, mine);
    }
  }

  private long[] memoryStrides() {
    return columnMajor
        ? new long[] {1, count[0], count[0] * count[1]}
        : new long[] {count[1] * count[2], count[2], 1};
  }

  private static Share whole(long length) {
    return new Share(0, length);
  }
}
