package dev.weft.netcdf.store;

import dev.weft.comm.engine.Regions;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import dev.weft.io.plan.Footprint;
import dev.weft.io.transfer.Piece;
import dev.weft.io.transfer.SharedFile;
import dev.weft.netcdf.format.Header;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One rank's share in putting a file's data where a new header says, and filling what is new. The
/// ranks take chunks of the new file in turn.
final class Relocation {
  private static final long CHUNK = 4 << 20;

  /// A variable that has bytes in the new file, and its place in the old one if it is kept.
  private record Move(Slot to, @Nullable Slot from) {
    /// A new variable may get room that the header is only about to give up.
    boolean disturbs(Header old) {
      return from == null ? to.begin() < old.size() : from.begin() != to.begin();
    }
  }

  private final SharedFile source;
  private final Header next;
  private final long records;
  private final List<Move> moves = new ArrayList<>();
  private final boolean movesData;

  Relocation(DirectDataset old, Header next) {
    this.next = next;
    source = old.file();
    records = next.recordCount();
    int[] origins = next.schema().originsIn(old.header().schema());
    for (int i = 0; i < origins.length; i++) {
      var slot = new Slot(next, i);
      if (slot.size(records) > 0) {
        moves.add(new Move(slot, origins[i] < 0 ? null : old.slots().get(origins[i])));
      }
    }
    // A new variable could take the place of one that is removed, which the old header still shows.
    boolean removes = Arrays.stream(origins).filter(i -> i >= 0).count() < old.slots().size();
    movesData =
        removes
            || (records > 0 && next.recordSize() != old.header().recordSize())
            || moves.stream().anyMatch(move -> move.disturbs(old.header()));
  }

  /// Whether the old file cannot stay whole while the new one is made in its place.
  boolean movesData() {
    return movesData;
  }

  boolean addsData() {
    return moves.stream().anyMatch(move -> move.from == null);
  }

  void fillNew(SharedFile target) throws IOException {
    if (addsData()) {
      write(target, moves.stream().filter(move -> move.from == null).toList());
    }
  }

  void copyTo(SharedFile target) throws IOException {
    write(target, moves);
  }

  private void write(SharedFile target, List<Move> chosen) throws IOException {
    long end = next.fileLength(records);
    long step = CHUNK * source.crew().size();
    try (Arena arena = Arena.ofConfined()) {
      Region buffer = Regions.of(arena.allocate(Math.min(CHUNK, end)));
      for (long low = CHUNK * source.crew().rank(); low < end; low += step) {
        writeChunk(target, chosen, low, low + CHUNK, buffer);
      }
    }
  }

  private void writeChunk(SharedFile target, List<Move> chosen, long low, long high, Region buffer)
      throws IOException {
    List<Piece> reads = new ArrayList<>();
    List<Piece> writes = new ArrayList<>();
    List<Piece> fills = new ArrayList<>();
    long used = 0;
    for (Move move : chosen) {
      Slot slot = move.to;
      long from = slot.positionAt(low);
      long to = Math.min(slot.positionAt(high), slot.size(records));
      if (from < to && slot.variable().filled()) {
        fills.add(slot.fill(from, to));
      }
      if (from < to && move.from != null) {
        Layout data = slot.data(records);
        long first = data.positionAt(low - slot.begin());
        long last = data.positionAt(high - slot.begin());
        if (first < last) {
          var there = new Footprint(data, slot.begin(), first, last, 1);
          var here = new Footprint(move.from.data(records), move.from.begin(), first, last, 1);
          reads.add(Piece.stored(here, buffer, used));
          writes.add(Piece.stored(there, buffer, used));
          used += last - first;
        }
      }
    }
    source.transfer("redefineAll", false, reads, List.of());
    target.transfer("redefineAll", true, writes, fills);
  }
}
