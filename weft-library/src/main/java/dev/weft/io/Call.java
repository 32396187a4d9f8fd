package dev.weft.io;

import dev.weft.datatype.Buf;
import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Region;
import dev.weft.io.plan.Footprint;
import dev.weft.io.transfer.Backdrop;
import dev.weft.io.transfer.Io;
import dev.weft.io.transfer.Piece;
import dev.weft.io.transfer.SharedFile;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/// A read or write of one buffer, through the view that was set when it was called. Its transfers
/// return the bytes that they moved.
record Call(String operation, boolean writing, Buf buffer, View view) {
  /// Some special files never hold as much as their size says.
  private static final int MOST_TRIES = 20;

  /// Returns the number of elements that the call asks for, if it is legal.
  long check(SharedFile file, boolean inBackground) {
    file.requireAccess(writing);
    Region memory = Region.of(Objects.requireNonNull(buffer, "the buffer is null"));
    Piece.requireUsable(memory, writing);
    if (inBackground && !memory.reachableFromAnyThread()) {
      throw new IllegalArgumentException(
          operation + " runs on another thread, which cannot use the memory of a confined arena");
    }
    return view.elementsIn(buffer);
  }

  /// The whole elements in the buffer, whether or not the call is legal.
  long elementsAsked() {
    return buffer == null ? 0 : buffer.byteSize() / view.elementSize();
  }

  Conversion conversion() {
    return view.conversion(buffer);
  }

  long alone(SharedFile file, long position) throws IOException {
    return alone(file, position, Region.of(buffer), conversion());
  }

  /// As above, with other memory in place of the buffer.
  long alone(SharedFile file, long position, Region memory, Conversion conversion)
      throws IOException {
    return withFreshSize(
        file,
        () -> {
          List<Piece> pieces = view.pieces(writing, position, memory, conversion, file.disk());
          if (writing || !file.atomic() || Footprint.bytes(pieces) == memory.size()) {
            return transfer(file, pieces);
          }
          // The end that this read met may be one that a write is still moving.
          try (var _ = file.keepWritersOut()) {
            return transfer(file, view.pieces(false, position, memory, conversion, file.disk()));
          }
        });
  }

  /// What `position` throws on one rank is thrown on all.
  long all(SharedFile file, Io.Source<Long> position) throws IOException {
    if (!writing && file.atomic()) {
      return eachAlone(file, position);
    }
    return withFreshSize(
        file,
        () ->
            file.transferAll(
                operation, writing, () -> pieces(file, position.get()), Backdrop.NONE));
  }

  /// Begins once all ranks are here, so that none overtakes what another wrote before.
  private long eachAlone(SharedFile file, Io.Source<Long> position) throws IOException {
    long[] bytes = {0};
    file.agreement().together(operation, () -> {});
    file.agreement().together(operation, () -> bytes[0] = alone(file, position.get()));
    return bytes[0];
  }

  /// A read trusts the size that it last saw, so it tries again if someone has cut the file since.
  private static long withFreshSize(SharedFile file, Io.Source<List<Piece>> transfer)
      throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        return Footprint.bytes(transfer.get());
      } catch (EOFException e) {
        if (tries == MOST_TRIES) {
          throw e;
        }
        file.disk().forgetSize();
      }
    }
  }

  private List<Piece> transfer(SharedFile file, List<Piece> pieces) throws IOException {
    file.transfer(operation, writing, pieces, List.of());
    return pieces;
  }

  private List<Piece> pieces(SharedFile file, long position) throws IOException {
    return view.pieces(writing, position, Region.of(buffer), conversion(), file.disk());
  }
}
