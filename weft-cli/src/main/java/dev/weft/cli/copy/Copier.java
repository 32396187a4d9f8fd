package dev.weft.cli.copy;

import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.cli.support.ChunkReader;
import dev.weft.cli.support.Mirror;
import dev.weft.cli.support.Mirror.Stretch;
import dev.weft.cli.support.Parcels;
import dev.weft.cli.support.Parcels.Piece;
import dev.weft.cli.support.Progress;
import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.io.ParallelFile;
import dev.weft.netcdf.Batch;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcFormat;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// One rank's part in a copy: it fills its buffer and writes it, until nothing is left. Once the
/// output is laid out, no rank waits for another.
record Copier(Comm comm, NcFile in, CopyPlan plan, long bufferBytes) {
  private static final int LARGEST_CHUNK = 1 << 30;

  /// Collective.
  void copyTo(Path path, NcFormat format) throws IOException {
    Parcels.requireLastElement(in, plan.items());
    try (NcFile out = NcFile.create(comm, path, plan.schema(), format, TRUNCATE_EXISTING)) {
      // The plan turns filling off for what is copied, so this fills only the other variables.
      out.growRecordsAll(plan.records());
      out.beginIndependentAll();
      boolean everyVariable = plan.items().size() == in.variables().size();
      Optional<Mirror> mirror = everyVariable ? Mirror.of(in, out) : Optional.empty();
      if (mirror.isPresent()) {
        copyBytes(mirror.get(), path);
      } else {
        copyElements(out);
      }
    }
  }

  private void copyBytes(Mirror mirror, Path path) throws IOException {
    int size = Math.clamp(Math.min(bufferBytes, mirror.bytes()), 1, LARGEST_CHUNK);
    try (var from = new ChunkReader(in.path(), size);
        ParallelFile to = ParallelFile.open(comm, path, WRITE);
        Progress progress = Progress.of("copy", mirror.bytes(), comm.rank() == 0)) {

      for (long i = comm.rank(), chunks = mirror.chunks(size); i < chunks; i += comm.size()) {
        Stretch chunk = mirror.chunk(i, size);
        var bytes = MemorySegment.ofBuffer(from.read(chunk.inA(), chunk.bytes()));
        to.writeAt(chunk.inB(), Buf.of(bytes, chunk.bytes(), Datatype.BYTE));
        progress.advance(chunk.bytes() * comm.size());
      }
    }
  }

  private void copyElements(NcFile out) throws IOException {
    var parcels = new Parcels(plan.items(), bufferBytes);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(parcels.bufferBytes(), Parcels.ALIGNMENT);
      parcels.deal("copy", comm.rank(), comm.size(), parcel -> move(parcel, buffer, out));
    }
  }

  private void move(List<Piece> parcel, MemorySegment buffer, NcFile out) throws IOException {
    Parcels.read(in, parcel, buffer);
    Batch writes = out.batch();
    for (Piece piece : parcel) {
      writes.write(piece.variableIn(out), piece.withinItem(), piece.in(buffer));
    }
    writes.flush();
  }
}
