package dev.weft.io.transfer;

import dev.weft.comm.engine.Crew;
import dev.weft.comm.engine.Envelope;
import dev.weft.io.transfer.Meter.Count;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/// When every rank has little to write, neighbours on one node hand their pieces to the first of
/// them, so that one message for each aggregator crosses the network in place of many.
///
/// Only neighbouring ranks merge, which keeps the order that lets the highest rank win.
final class NodeMerge {
  private static final int TAG = 6;

  /// Bounds what one rank receives and holds.
  private static final int MOST_RANKS = 64;

  private NodeMerge() {}

  /// The rank that takes over a rank's pieces.
  static int leader(int rank, IntUnaryOperator node) {
    int leader = rank;
    while (leader % MOST_RANKS > 0 && node.applyAsInt(leader - 1) == node.applyAsInt(rank)) {
      leader--;
    }
    return leader;
  }

  /// Collective. Returns the pieces that this rank now stands for. `stored` needs no conversion.
  static List<Piece> merge(SharedFile file, List<Piece> stored) {
    Crew crew = file.crew();
    int me = crew.rank();
    if (leader(me, crew::node) != me) {
      var wire = new Wire();
      Tally.writePieces(stored, wire);
      file.meter().sent(Count.DATA_BYTES, wire.length());
      crew.send(wire.array(), wire.length(), leader(me, crew::node), TAG);
      return List.of();
    }
    List<Piece> merged = new ArrayList<>(stored);
    for (int rank = me + 1; rank < crew.size() && leader(rank, crew::node) == me; rank++) {
      Envelope message = crew.receive(rank, TAG);
      merged.addAll(Tally.readPieces(ByteBuffer.wrap(message.bytes(), 0, message.length())));
    }
    return List.copyOf(merged);
  }
}
