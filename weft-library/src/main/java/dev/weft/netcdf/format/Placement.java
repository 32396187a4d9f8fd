package dev.weft.netcdf.format;

import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import java.util.List;

/// Chooses the offset of each variable: fixed ones in definition order, then the records.
final class Placement {
  private final Schema schema;
  private final NcFormat format;
  private final Alignment alignment;
  private final Sizes sizes;
  private final long headerSize;

  /// At first the lowest offset that each variable may get; in the end, the one that it has.
  private final long[] begins;

  Placement(Schema schema, NcFormat format, Alignment alignment) {
    Limits.checkDefinitions(schema, format);
    this.schema = schema;
    this.format = format;
    this.alignment = alignment;
    sizes = new Sizes(schema);
    begins = new long[sizes.count()];
    headerSize = HeaderWriter.size(schema, format);
    if (headerSize > Limits.HEADER_BYTES) {
      throw new IllegalArgumentException(
          "the header would take %d bytes; the limit is %d"
              .formatted(headerSize, Limits.HEADER_BYTES));
    }
    for (int i = 0; i < begins.length; i++) {
      String fault = Limits.sizeFault(sizes, i, format);
      if (fault != null) {
        throw new IllegalArgumentException(fault);
      }
    }
  }

  Header fresh() {
    return place(0, 0);
  }

  Header after(Header old) {
    int[] origins = schema.originsIn(old.schema());
    for (int i = 0; i < origins.length; i++) {
      if (origins[i] >= 0) {
        requireSameData(old.schema().variables().get(origins[i]), schema.variables().get(i));
        begins[i] = old.begin(origins[i]);
      }
    }
    long dataStart = old.schema().variables().isEmpty() ? 0 : old.dataStart();
    long justBeforeRecords = dataStart - sizes.fixedSize();
    if (dataStart == old.recordStart() && justBeforeRecords >= headerSize) {
      dataStart = justBeforeRecords; // the first fixed variables fit in the room after the header
    }
    Header header = place(dataStart, old.recordSize() == 0 ? 0 : old.recordStart());
    return header.withRecordCount(schema.unlimitedDimension().isEmpty() ? 0 : old.recordCount());
  }

  private static void requireSameData(NcVariable old, NcVariable next) {
    if (old.type() != next.type() || !lengths(old).equals(lengths(next))) {
      throw new IllegalArgumentException(
          "variable '%s' cannot change from %s%s to %s%s; remove it and define it again"
              .formatted(
                  next.name(),
                  old.type().cdlName(),
                  lengths(old),
                  next.type().cdlName(),
                  lengths(next)));
    }
  }

  private static List<Long> lengths(NcVariable variable) {
    return variable.dimensions().stream().map(NcDimension::length).toList();
  }

  /// Each section stays at its old start if what comes before still fits. 0 means it had none.
  private Header place(long oldDataStart, long oldRecordStart) {
    int i = 0;
    try {
      long end = headerSize <= oldDataStart ? oldDataStart : alignment.dataStart(headerSize, sizes);
      for (; i < begins.length; i++) {
        if (!sizes.isRecord(i)) {
          end = put(i, Math.max(end, begins[i]));
        }
      }
      i = sizes.firstRecord();
      if (i >= 0) {
        end = end <= oldRecordStart ? oldRecordStart : alignment.recordStart(end, sizes);
        for (; i < begins.length; i++) {
          if (sizes.isRecord(i)) {
            end = put(i, end);
          }
        }
      }
    } catch (ArithmeticException e) {
      throw begins.length == 0
          ? new IllegalArgumentException(alignment + " is too large")
          : sizes.tooLarge(i);
    }
    return new Header(schema, format, headerSize, sizes, begins, 0);
  }

  private long put(int variable, long begin) {
    if (format == NcFormat.CDF1 && begin > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "variable '%s' would start at byte %d, but CDF-1 allows at most %d; use CDF-2 or CDF-5"
              .formatted(sizes.name(variable), begin, Integer.MAX_VALUE));
    }
    begins[variable] = begin;
    return Math.addExact(begin, sizes.slotBytes(variable));
  }
}
