package dev.weft.netcdf.store;

import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import dev.weft.io.transfer.Piece;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.format.Header;
import org.jspecify.annotations.Nullable;

/// Where one variable lies in a file. A *position* counts its bytes from record to record, with
/// their padding; a fixed variable is like a single record. Immutable.
public final class Slot {
  private final NcVariable variable;
  private final int index;
  private final long begin;
  private final long dataBytes;
  private final long bytes;
  private final long stride;
  private final long fillBits;
  private final boolean record;

  /// Found at first use. Threads that race here find equal ones.
  private @Nullable FillPattern pattern;

  Slot(Header header, int index) {
    this.index = index;
    variable = header.schema().variables().get(index);
    fillBits = variable.fillBits();
    record = variable.isRecord();
    begin = header.begin(index);
    dataBytes = header.dataBytes(index);
    bytes = header.slotBytes(index);
    stride = record ? header.recordSize() : bytes;
  }

  public NcVariable variable() {
    return variable;
  }

  /// The variable's place in the schema, and the key of its pieces.
  public int index() {
    return index;
  }

  public long begin() {
    return begin;
  }

  /// As [NcVariable#fillBits], without a search of its attributes.
  public long fillBits() {
    return fillBits;
  }

  boolean isRecord() {
    return record;
  }

  /// The bytes of one record, with padding.
  long bytes() {
    return bytes;
  }

  /// How many positions there are in a file of that many records.
  long size(long records) {
    return record ? records * bytes : bytes;
  }

  /// How many positions lie below a file offset.
  long positionAt(long offset) {
    long distance = Math.max(0, offset - begin);
    if (!record || distance <= bytes) {
      return Math.min(distance, bytes);
    }
    long whole = distance / stride;
    return whole * bytes + Math.min(distance - whole * stride, bytes);
  }

  /// Whether the offsets `[low, high)` lie between its first byte and its last in that many
  /// records.
  boolean holds(long low, long high, long records) {
    return begin <= low && low < high && high - begin <= (record ? records : 1) * stride;
  }

  /// Moves a position that ends a record's data past the padding.
  long padded(long position) {
    return dataBytes < bytes && position % bytes == dataBytes
        ? position + bytes - dataBytes
        : position;
  }

  /// The data of that many records, without padding, counted from [#begin].
  Layout data(long records) {
    return Layout.run(0, dataBytes).repeat(record ? records : 1, stride);
  }

  /// The fill value, or zeros for a variable that has none, over the positions `[from, to)`.
  Piece fill(long from, long to) {
    FillPattern known = pattern;
    if (known == null) {
      known = FillPattern.of(variable.filled() ? fillBits : 0, variable.type().size());
      pattern = known;
    }
    long first = from / bytes;
    long skipped = first * bytes;
    Layout records = Layout.run(0, bytes).repeat(Math.ceilDiv(to - skipped, bytes), stride);
    Region memory = known.repeatedTo(to - skipped);
    long base = begin + first * stride;
    return new Piece(
        records, base, from - skipped, to - skipped, memory, from - skipped, Conversion.NONE, null);
  }
}
