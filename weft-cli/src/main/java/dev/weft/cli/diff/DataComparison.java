package dev.weft.cli.diff;

import dev.weft.cli.support.Mirror;
import dev.weft.cli.support.Parcels;
import dev.weft.cli.support.Parcels.Item;
import dev.weft.cli.support.Parcels.Piece;
import dev.weft.cli.support.Span;
import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Selection;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/// Compares the data of the variables that two files share, each rank a part.
final class DataComparison {
  private static final long BUFFER_BYTES = 1 << 20;

  private final NcFile a;
  private final NcFile b;
  private final List<Item> items = new ArrayList<>();
  private final Tally tally;

  /// Prepares to compare those of `names` that both files have in a [#comparable] form.
  DataComparison(NcFile a, NcFile b, List<String> names, Tolerance tolerance) {
    this.a = a;
    this.b = b;
    for (String name : names) {
      NcVariable x = a.schema().variable(name).orElse(null);
      NcVariable y = b.schema().variable(name).orElse(null);
      if (x != null && y != null && comparable(x, a, y, b)) {
        long records = y.isRecord() ? Math.min(a.recordCount(), b.recordCount()) : a.recordCount();
        items.add(Item.whole(x, records));
      }
    }
    tally = new Tally(items.size(), tolerance);
  }

  /// Whether types and lengths agree. Record counts need not: the common records are compared.
  static boolean comparable(NcVariable x, NcFile a, NcVariable y, NcFile b) {
    if (x.dimensions().equals(y.dimensions())) {
      return x.type() == y.type();
    }
    long[] first = a.variable(x.name()).shape();
    long[] second = b.variable(y.name()).shape();
    int from = x.isRecord() && y.isRecord() ? 1 : 0;
    return x.type() == y.type()
        && Arrays.equals(first, from, first.length, second, from, second.length);
  }

  /// Reads and compares, and gives every rank the result. Collective.
  void run(Comm comm) throws IOException {
    Parcels.requireLastElement(a, items);
    Parcels.requireLastElement(b, items);
    Optional<Mirror> mirror =
        items.size() == a.variables().size() ? Mirror.of(a, b) : Optional.empty();
    long equalBelow =
        mirror.isPresent() ? CommonPrefix.end(comm, mirror.get(), a.path(), b.path()) : 0;
    if (equalBelow != CommonPrefix.EVERYTHING) {
      compareElements(comm, equalBelow);
    }
  }

  private void compareElements(Comm comm, long equalBelow) throws IOException {
    var parcels = new Parcels(items, BUFFER_BYTES);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment left = arena.allocate(parcels.bufferBytes(), Parcels.ALIGNMENT);
      MemorySegment right = arena.allocate(parcels.bufferBytes(), Parcels.ALIGNMENT);
      parcels.deal(
          "diff",
          comm.rank(),
          comm.size(),
          parcel -> {
            if (parcel.stream().anyMatch(piece -> piece.endIn(a) > equalBelow)) {
              compare(parcel, left, right);
            }
          });
    }
    tally.combine(comm);
  }

  private void compare(List<Piece> parcel, MemorySegment left, MemorySegment right)
      throws IOException {
    Parcels.read(a, parcel, left);
    Parcels.read(b, parcel, right);
    for (Piece piece : parcel) {
      NcType type = variable(piece.item()).type();
      tally.compare(
          piece.item(), type, piece.firstElement(), piece.slice(left), piece.slice(right));
    }
  }

  /// The number of variables that were compared.
  int size() {
    return items.size();
  }

  NcVariable variable(int item) {
    return items.get(item).variable();
  }

  boolean differs(int item) {
    return tally.count(item) > 0;
  }

  /// Says how a variable differs, with a further line for each of its next few differences. Not
  /// collective.
  String describe(int item) throws IOException {
    NcVariable variable = variable(item);
    long elements =
        items.get(item).spans().stream().mapToLong(Span::count).reduce(1, Math::multiplyExact);
    long[] earliest = tally.earliest(item);
    var text =
        new StringBuilder(
            "variable '%s' differs in %s of %s elements; first at %s"
                .formatted(variable.name(), tally.count(item), elements, pair(item, earliest[0])));
    if (tally.count(item) > 1 && variable.type() != NcType.CHAR) {
      text.append("; most, by ")
          .append(Elements.distanceText(variable.type(), tally.largest(item)));
      text.append(", at ").append(pair(item, tally.largestAt(item)));
    }
    for (int n = 1; n < earliest.length; n++) {
      text.append("\n      ").append(pair(item, earliest[n]));
    }
    return text.toString();
  }

  /// Shows the place of an element and its value in both files.
  private String pair(int item, long flatIndex) throws IOException {
    List<Span> spans = items.get(item).spans();
    var index = new long[spans.size()];
    long rest = flatIndex;
    for (int d = index.length - 1; d >= 0; d--) {
      index[d] = rest % spans.get(d).count();
      rest /= spans.get(d).count();
    }
    return Arrays.toString(index)
        + ": "
        + value(a, item, flatIndex)
        + " != "
        + value(b, item, flatIndex);
  }

  private String value(NcFile file, int item, long flatIndex) throws IOException {
    NcType type = variable(item).type();
    MemorySegment element = MemorySegment.ofArray(new long[1]);
    file.variable(variable(item).name())
        .read(Selection.run(flatIndex, 1), Buf.of(element, 1, type.datatype()));
    return Elements.text(type, Elements.at(element, type, 0));
  }
}
