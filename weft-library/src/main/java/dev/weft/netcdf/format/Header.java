package dev.weft.netcdf.format;

import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcFormatException;
import dev.weft.netcdf.Schema;

/// A schema laid out in a file. Variables are numbered as in [Schema#variables()]. Immutable.
public final class Header {
  /// Where the record count lies in the file.
  public static final int RECORD_COUNT_OFFSET = 4;

  private final Schema schema;
  private final NcFormat format;
  private final long size;
  private final Sizes sizes;
  private final long[] begins;
  private final long recordCount;

  Header(Schema schema, NcFormat format, long size, Sizes sizes, long[] begins, long recordCount) {
    this.schema = schema;
    this.format = format;
    this.size = size;
    this.sizes = sizes;
    this.begins = begins;
    this.recordCount = recordCount;
  }

  /// Lays out a new file, which has no records.
  ///
  /// @throws IllegalArgumentException naming what `format` cannot hold
  public static Header lay(Schema schema, NcFormat format, Alignment alignment) {
    return new Placement(schema, format, alignment).fresh();
  }

  /// Lays out `next` in this file. [Schema#originsIn] says which of its variables are this
  /// header's.
  ///
  /// Every offset stays where the new header and variables leave room, and none is lowered, except
  /// that a record closes up when a record variable is removed. The record size changes whenever
  /// the record variables do. The record count is kept if `next` has an unlimited dimension.
  ///
  /// @throws IllegalArgumentException if the format cannot hold `next`, or a variable that it keeps
  ///   has another type or shape
  public Header redefine(Schema next, Alignment alignment) {
    return new Placement(next, format, alignment).after(this);
  }

  /// Returns this header with another record count.
  public Header withRecordCount(long records) {
    return new Header(schema, format, size, sizes, begins, checked(records));
  }

  public Schema schema() {
    return schema;
  }

  public NcFormat format() {
    return format;
  }

  /// Returns the record count that the file stored, or for STREAMING, that its length implied.
  public long recordCount() {
    return recordCount;
  }

  /// Returns the bytes in the encoded header, without the spare room after it.
  public long size() {
    return size;
  }

  /// Returns the offset of the variable that lies first, or [#size()] if there is none.
  public long dataStart() {
    for (int i = 0; i < begins.length; i++) {
      if (!sizes.isRecord(i)) {
        return begins[i];
      }
    }
    return recordStart();
  }

  /// Returns the offset of the first record, or without record variables, the end of the file.
  public long recordStart() {
    if (sizes.firstRecord() >= 0) {
      return begins[sizes.firstRecord()];
    }
    int last = sizes.last();
    return last < 0 ? size : begins[last] + sizes.slotBytes(last);
  }

  /// Returns the distance from one record to the next, or 0 without record variables.
  public long recordSize() {
    return sizes.recordSize();
  }

  /// Returns the offset of a fixed variable, or of a record variable's first record.
  public long begin(int variable) {
    return begins[variable];
  }

  /// Returns the bytes of a fixed variable or of one record of a record variable, unpadded.
  public long dataBytes(int variable) {
    return sizes.dataBytes(variable);
  }

  /// Returns [#dataBytes] with the padding that follows in the file.
  public long slotBytes(int variable) {
    return sizes.slotBytes(variable);
  }

  /// Returns the length of the complete file when it holds `records` records.
  public long fileLength(long records) {
    return recordStart() + checked(records) * recordSize();
  }

  /// Returns the most records that the file can hold.
  public long maxRecords() {
    // In 32 bits, the highest number means STREAMING.
    long storable = format == NcFormat.CDF5 ? Long.MAX_VALUE : Limits.UINT_MAX - 1;
    return recordSize() == 0
        ? storable
        : Math.min(storable, (Long.MAX_VALUE - recordStart()) / recordSize());
  }

  /// Returns the [#size()] bytes that start a file of `records` records.
  public byte[] encode(long records) {
    return HeaderWriter.encode(this, checked(records));
  }

  /// Returns the bytes that belong at [#RECORD_COUNT_OFFSET].
  public byte[] encodeRecordCount(long records) {
    return HeaderWriter.encodeRecordCount(checked(records), format);
  }

  long resolveRecordCount(long stored, long fileLength) throws NcFormatException {
    long records = stored;
    if (stored == (format == NcFormat.CDF5 ? -1 : Limits.UINT_MAX)) {
      // STREAMING. A last record that lacks only its final padding is complete.
      long bytes = Math.max(0, fileLength - recordStart());
      records = recordSize() == 0 ? 0 : (bytes + finalPadding()) / recordSize();
    }
    if (records < 0 || records > maxRecords()) {
      throw new NcFormatException(
          "the record count is %s, but this file can hold at most %d"
              .formatted(Long.toUnsignedString(records), maxRecords()),
          RECORD_COUNT_OFFSET);
    }
    return records;
  }

  /// Returns the padding after the variable that lies last, which some writers leave out.
  long finalPadding() {
    int last = sizes.last();
    return last < 0 ? 0 : slotBytes(last) - dataBytes(last);
  }

  private long checked(long records) {
    if (records < 0 || records > maxRecords()) {
      throw new IllegalArgumentException(
          "%d records: this %s file can hold 0 to %d".formatted(records, format, maxRecords()));
    }
    return records;
  }
}
