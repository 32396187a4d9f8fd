package dev.weft.io;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Checked;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.RunSink;
import dev.weft.datatype.type.Signature;
import dev.weft.datatype.type.Types;
import dev.weft.io.plan.Runs;
import dev.weft.io.transfer.Arrangement;
import dev.weft.io.transfer.Disk;
import dev.weft.io.transfer.Piece;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/// The bytes of a file that one rank sees: a tile, repeated from a displacement on (MPI 4.1, 14.3).
/// A position counts the view's elements. Immutable.
final class View {
  static final View BYTES = new View(0, Datatype.BYTE, Datatype.BYTE, Representation.NATIVE);

  final long displacement;
  final Datatype element;
  final Datatype layout;
  final Representation representation;
  private final Layout tile;
  private final long extent;
  private final long elementSize;

  View(long displacement, Datatype element, Datatype layout, Representation representation) {
    this.displacement = Checked.notNegative("the view's displacement", displacement);
    this.element = Objects.requireNonNull(element, "the view's element is null");
    this.layout = Objects.requireNonNull(layout, "the view's layout is null");
    this.representation = Objects.requireNonNull(representation, "representation");
    tile = Types.layout(layout);
    extent = layout.extent();
    elementSize = element.size();
    if (elementSize == 0 || tile.size() % elementSize != 0) {
      throw illegal("is not a whole number of elements of " + element);
    }
    if (tile.size() > 0 && (tile.low() < 0 || extent <= 0)) {
      throw illegal(extent <= 0 ? "has an extent of " + extent : "has a negative displacement");
    }
    if (!tile.ascending()) {
      tile.walk(0, 0, tile.size(), new OrderCheck());
    }
  }

  /// Equal for equal views, in any process.
  int fingerprint() {
    boolean swapped = representation == Representation.EXTERNAL32;
    return Objects.hash(displacement, elementSize, tile, extent, swapped);
  }

  /// The number of elements in a buffer.
  ///
  /// @throws IllegalArgumentException if it cannot move through this view
  long elementsIn(Buf buffer) {
    long bytes = buffer.byteSize();
    if (bytes % elementSize != 0) {
      throw new IllegalArgumentException(
          "%s has %d bytes, which is not a whole number of the view's elements of %s"
              .formatted(buffer, bytes, element));
    }
    if (bytes > 0 && tile.size() == 0) {
      throw new IllegalArgumentException("the view is empty, and has no room for " + buffer);
    }
    if (bytes > 0 && representation == Representation.EXTERNAL32) {
      requireSameNumbers(buffer);
    }
    return bytes / elementSize;
  }

  /// The buffer's type says which bytes to reverse, so it must agree with all but a view of bytes.
  private void requireSameNumbers(Buf buffer) {
    Signature stored = Types.signature(element);
    Signature given = Types.signature(buffer.datatype());
    boolean same = stored.wordWidth() == given.wordWidth();
    if (same && stored.wordWidth() == 0) {
      // Two repeating rows that agree for the sum of their periods agree throughout.
      long end = Math.min(buffer.byteSize(), elementSize + buffer.datatype().size());
      for (long at = 0; same && at < end; at += stored.wordWidthAt(at)) {
        same = stored.wordWidthAt(at) == given.wordWidthAt(at);
      }
    }
    if (!same && stored.wordWidth() != 1) {
      throw new IllegalArgumentException(
          "%s cannot be converted to the view's EXTERNAL32 elements of %s; give it their type"
              .formatted(buffer, element));
    }
  }

  long elementSize() {
    return elementSize;
  }

  /// Whether it shows every byte from some offset on.
  boolean solid() {
    return tile.contiguous() && tile.size() == extent;
  }

  /// Where that many bytes at a position of a solid view start in the file.
  long runAt(long position, long bytes) {
    long start = Checked.add(Checked.add(displacement, tile.low()), bytesBefore(position));
    return Checked.add(start, bytes) - bytes;
  }

  Conversion conversion(Buf buffer) {
    return representation == Representation.NATIVE
        ? Conversion.NONE
        : Conversion.external32(buffer.datatype());
  }

  long byteOffset(long position) {
    long skipped = bytesBefore(position);
    if (tile.size() == 0) {
      return displacement;
    }
    return Checked.add(tileStart(skipped / tile.size()), tile.offsetAt(skipped % tile.size()));
  }

  /// The first position whose element starts at or past a file offset.
  long positionAt(long offset) {
    if (tile.size() == 0) {
      return 0;
    }
    // Tiles may overlap, so starts ascend only within one: the first whose last element will do.
    long elements = tile.size() / elementSize;
    long tiles = Math.ceilDiv(Math.max(0, offset - byteOffset(elements - 1)), extent);
    long low = Checked.multiply(tiles, elements);
    long high = Checked.add(low, elements - 1);
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (byteOffset(middle) < offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// The pieces that move `memory` at a position. Those of a read stop where the file does.
  List<Piece> pieces(
      boolean writing, long position, Region memory, Conversion conversion, Disk disk)
      throws IOException {
    long skipped = bytesBefore(position);
    long bytes = memory.size();
    if (bytes == 0) {
      return List.of();
    }
    long from = skipped % tile.size();
    long to = Checked.add(from, bytes);
    Layout tiles = tile.repeat(Math.ceilDiv(to, tile.size()), extent);
    long base = tileStart(skipped / tile.size());
    long end = Checked.add(base, tiles.high());
    if (!tiles.ascending()) {
      var runs = new Runs(0);
      tiles.walk(base, from, to, runs);
      return overlapping(writing, runs, writing ? end : disk.sizeUpTo(end), memory, conversion);
    }
    var whole = new Piece(tiles, base, from, to, memory, 0, conversion, null);
    Piece piece = writing ? whole : whole.within(0, disk.sizeUpTo(whole.high()));
    return piece == null ? List.of() : List.of(piece);
  }

  private List<Piece> overlapping(
      boolean writing, Runs runs, long end, Region memory, Conversion conversion) {
    if (writing && runs.endOfAscent(0) < runs.count()) {
      throw illegal("overlaps itself or its next copy, so it can only be read");
    }
    runs.stopAt(end);
    List<Piece> pieces = new ArrayList<>();
    Arrangement.inOrderGiven(runs).addPieces(pieces, 0, memory, 1, conversion, null);
    return pieces;
  }

  private long bytesBefore(long position) {
    return Checked.multiply(Checked.notNegative("the position", position), elementSize);
  }

  private long tileStart(long index) {
    return Checked.add(displacement, Checked.multiply(index, extent));
  }

  private IllegalArgumentException illegal(String fault) {
    return new IllegalArgumentException("the view's layout " + layout + " " + fault);
  }

  /// Runs may overlap, but an element may not start below the one before it.
  private final class OrderCheck implements RunSink {
    private long previous;

    @Override
    public void strided(long offset, long length, long count, long stride) {
      if (offset < previous || (count > 1 && stride < 0)) {
        throw illegal("has displacements that decrease");
      }
      previous = offset + (count - 1) * stride;
    }
  }
}
