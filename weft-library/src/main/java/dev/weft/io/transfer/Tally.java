package dev.weft.io.transfer;

import dev.weft.comm.engine.Regions;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.io.plan.Footprint;
import dev.weft.io.plan.Span;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What some neighbouring ranks want of a collective transfer and, on its way back, rank 0's
/// answer. Its size does not depend on how many ranks it stands for.
final class Tally {
  /// A write of up to this many bytes in all is carried to rank 0 inside the agreement.
  static final int SMALL = 64 << 10;

  /// A rank that writes at most this many bytes copies them, in case they are to be carried.
  static final int CARRIED = SMALL / 2;

  /// From ranks that have done their reading, and as the answer if all have. Never changed, so that
  /// threads need not fetch it from each other's caches.
  static final Tally FINISHED = finished();

  long low = Long.MAX_VALUE;
  long high;
  long bytes;

  /// The most bytes of any one rank.
  long largest;

  long windowWish;
  long fileSize;
  Extents extents = Extents.NONE;

  /// Whether some rank starts before the one below it ends.
  boolean interleaved;

  /// Whether some rank starts after the one below it ends.
  boolean gaps;

  /// All the pieces in rank order, if rank 0 can reach them all.
  @Nullable List<Piece> pieces = List.of();

  /// Trouble that does not stop the transfer, and is thrown after it.
  @Nullable Failure afterwards;

  /// In an answer: nothing is left to do.
  boolean done;

  private boolean ownsPieces;

  private static Tally finished() {
    var tally = new Tally();
    tally.done = true;
    return tally;
  }

  /// One rank's wish, not yet with its pieces.
  static Tally of(List<Piece> pieces, Span span) {
    var tally = new Tally();
    tally.low = span.low();
    tally.high = span.high();
    tally.bytes = span.bytes();
    tally.largest = tally.bytes;
    tally.windowWish = tally.bytes > SMALL ? Piece.windowWish(pieces) : 0;
    tally.extents = Extents.of(pieces);
    tally.pieces = pieces.isEmpty() ? pieces : null;
    return tally;
  }

  Span span() {
    return new Span(low, high, bytes);
  }

  /// Notes values that were out of range, unless something is noted already.
  Tally complain(@Nullable RuntimeException outOfRange) {
    if (afterwards == null && outOfRange != null) {
      afterwards = new Failure(Failure.NAMED, outOfRange);
    }
    return this;
  }

  /// Takes along a copy of the pieces' bytes, which any thread can reach and a message can carry.
  List<Piece> carry(List<Piece> originals) {
    Region copy = Regions.of(new byte[(int) bytes]);
    long position = 0;
    for (Piece piece : originals) {
      complain(piece.encode(Mover.forThisThread(), copy, position));
      position += piece.bytes();
    }
    pieces = storedIn(copy, originals);
    return pieces;
  }

  /// Writes pieces that need no conversion, with their bytes.
  static void writePieces(List<Piece> pieces, Wire out) {
    out.putFootprints(pieces);
    ByteBuffer data = out.room((int) Footprint.bytes(pieces));
    Region message = Regions.of(out.array());
    for (Piece piece : pieces) {
      piece.encode(Mover.forThisThread(), message, data.position());
      data.position(data.position() + (int) piece.bytes());
    }
  }

  static List<Piece> readPieces(ByteBuffer in) {
    List<Footprint> footprints = Wire.getFootprints(in);
    byte[] data = new byte[(int) Footprint.bytes(footprints)];
    in.get(data);
    return storedIn(Regions.of(data), footprints);
  }

  private static List<Piece> storedIn(Region memory, List<? extends Footprint> footprints) {
    List<Piece> pieces = new ArrayList<>(footprints.size());
    long position = 0;
    for (Footprint footprint : footprints) {
      pieces.add(Piece.stored(footprint, memory, position));
      position += footprint.bytes();
    }
    return pieces;
  }

  static final Ballot<Tally> BALLOT =
      new Ballot<>() {
        @Override
        public Tally merge(Tally lower, Tally higher) {
          if (lower == FINISHED || higher == FINISHED) {
            return lower == FINISHED ? higher : lower;
          }
          if (lower.bytes > 0 && higher.bytes > 0) {
            lower.interleaved |= higher.low < lower.high;
            lower.gaps |= higher.low > lower.high;
          }
          lower.interleaved |= higher.interleaved;
          lower.gaps |= higher.gaps;
          lower.low = Math.min(lower.low, higher.low);
          lower.high = Math.max(lower.high, higher.high);
          lower.bytes += higher.bytes;
          lower.largest = Math.max(lower.largest, higher.largest);
          lower.windowWish = Math.max(lower.windowWish, higher.windowWish);
          lower.extents = lower.extents.union(higher.extents);
          lower.afterwards = lower.afterwards != null ? lower.afterwards : higher.afterwards;
          if (lower.pieces == null || higher.pieces == null) {
            lower.pieces = null;
          } else if (!higher.pieces.isEmpty()) {
            if (!lower.ownsPieces) {
              lower.pieces = new ArrayList<>(lower.pieces);
              lower.ownsPieces = true;
            }
            lower.pieces.addAll(higher.pieces);
          }
          return lower;
        }

        @Override
        public void write(Tally tally, Wire out) {
          out.room(1).put(flag(tally == FINISHED));
          if (tally == FINISHED) {
            return;
          }
          List<Piece> pieces = tally.bytes <= SMALL ? tally.pieces : null;
          ByteBuffer head = out.room(6 * Long.BYTES + 4);
          head.putLong(tally.low).putLong(tally.high).putLong(tally.bytes);
          head.putLong(tally.largest).putLong(tally.windowWish).putLong(tally.fileSize);
          head.put(flag(tally.interleaved)).put(flag(tally.gaps));
          head.put(flag(tally.done)).put(flag(pieces != null));
          tally.extents.write(out);
          Failure.write(tally.afterwards, out);
          if (pieces != null && tally.bytes > 0) {
            writePieces(pieces, out);
          }
        }

        @Override
        public Tally read(ByteBuffer in) {
          if (in.get() != 0) {
            return FINISHED;
          }
          var tally = new Tally();
          tally.low = in.getLong();
          tally.high = in.getLong();
          tally.bytes = in.getLong();
          tally.largest = in.getLong();
          tally.windowWish = in.getLong();
          tally.fileSize = in.getLong();
          tally.interleaved = in.get() != 0;
          tally.gaps = in.get() != 0;
          tally.done = in.get() != 0;
          boolean carried = in.get() != 0;
          tally.extents = Extents.read(in);
          tally.afterwards = Failure.read(in);
          if (!carried) {
            tally.pieces = null;
          } else if (tally.bytes > 0) {
            tally.pieces = readPieces(in);
          }
          return tally;
        }
      };

  private static byte flag(boolean value) {
    return (byte) (value ? 1 : 0);
  }
}
