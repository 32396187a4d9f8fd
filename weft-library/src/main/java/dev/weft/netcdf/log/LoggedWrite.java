package dev.weft.netcdf.log;

import dev.weft.datatype.copy.Region;
import dev.weft.io.plan.Footprint;
import dev.weft.io.transfer.Extents;
import dev.weft.io.transfer.Piece;
import dev.weft.io.transfer.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;

/// One rank's part of a write that is in its log.
public final class LoggedWrite {
  private final Entry entry;
  private final Extents extents;
  private final List<Footprint> footprints;
  private final BitSet cancelled = new BitSet(0);

  LoggedWrite(Entry entry, Extents extents, List<Footprint> footprints) {
    this.entry = entry;
    this.extents = extents;
    this.footprints = footprints;
  }

  /// @throws RuntimeException if the entry's description makes no sense
  static LoggedWrite read(Entry entry) throws IOException {
    ByteBuffer description = LogReader.description(entry);
    var write = new LoggedWrite(entry, Extents.read(description), Wire.getFootprints(description));
    if (Footprint.bytes(write.footprints) != entry.dataBytes()) {
      throw new IllegalArgumentException("its pieces do not add up to its data");
    }
    return write;
  }

  static Wire describe(Extents extents, List<? extends Footprint> footprints) {
    var wire = new Wire();
    extents.write(wire);
    wire.putFootprints(footprints);
    return wire;
  }

  public Entry entry() {
    return entry;
  }

  /// What all ranks' parts span, cancelled ones too.
  public Extents extents() {
    return extents;
  }

  public List<Footprint> footprints() {
    return footprints;
  }

  /// Drops the pieces `[from, to)`.
  void cancel(long from, long to) {
    cancelled.set((int) from, (int) Math.min(to, footprints.size()));
  }

  /// Adds the pieces that are not cancelled. Their memory is the log itself.
  void addPieces(List<Piece> pieces, Mappings mappings) throws IOException {
    if (entry.dataBytes() == 0) {
      return;
    }
    Region segment = mappings.of(entry.segment());
    long offset = entry.dataOffset();
    for (int i = 0; i < footprints.size(); i++) {
      if (!cancelled.get(i)) {
        pieces.add(Piece.stored(footprints.get(i), segment, offset));
      }
      offset += footprints.get(i).bytes();
    }
  }
}
