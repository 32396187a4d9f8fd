package dev.weft.cli.copy;

import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.weft.cli.support.Parcels;
import dev.weft.cli.support.Parcels.Piece;
import dev.weft.comm.Comm;
import dev.weft.netcdf.Batch;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcFormat;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

/// One rank's part in a copy: it reads a parcel and writes it, until none is left.
record Copier(Comm comm, NcFile in, CopyPlan plan, long bufferBytes) {
  /// Collective.
  void copyTo(Path path, NcFormat format) throws IOException {
    var parcels = new Parcels(plan.items(), bufferBytes);
    try (Arena arena = Arena.ofShared();
        NcFile out = NcFile.create(comm, path, plan.schema(), format, TRUNCATE_EXISTING)) {
      // This fills only the variables that are not copied. After it no rank waits for another.
      out.growRecordsAll(plan.records());
      out.beginIndependentAll();
      MemorySegment buffer = arena.allocate(parcels.bufferBytes(), Parcels.ALIGNMENT);
      parcels.deal("copy", comm.rank(), comm.size(), parcel -> move(parcel, buffer, out));
    }
  }

  private void move(List<Piece> parcel, MemorySegment buffer, NcFile out) throws IOException {
    Batch reads = in.batch();
    Batch writes = out.batch();
    for (Piece piece : parcel) {
      reads.read(in.variable(name(piece)), piece.withinSource(), piece.in(buffer));
    }
    reads.flush();
    for (Piece piece : parcel) {
      writes.write(out.variable(name(piece)), piece.withinItem(), piece.in(buffer));
    }
    writes.flush();
  }

  private String name(Piece piece) {
    return plan.items().get(piece.item()).variable().name();
  }
}
