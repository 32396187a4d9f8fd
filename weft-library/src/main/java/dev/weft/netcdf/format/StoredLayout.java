package dev.weft.netcdf.format;

import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcFault;
import dev.weft.netcdf.NcFault.Kind;
import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcFormatException;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import java.util.List;
import java.util.function.Consumer;

/// Judges the offsets and sizes that a file's header gives for its variables.
final class StoredLayout {
  private final Schema schema;
  private final NcFormat format;
  private final long headerSize;
  private final List<StoredPlace> places;
  private final Sizes sizes;

  StoredLayout(Schema schema, NcFormat format, long headerSize, List<StoredPlace> places)
      throws NcFormatException {
    this.schema = schema;
    this.format = format;
    this.headerSize = headerSize;
    this.places = places;
    try {
      sizes = new Sizes(schema);
    } catch (IllegalArgumentException e) {
      throw HeaderReader.refusal(e, places.getFirst().entryOffset());
    }
  }

  /// Returns the header, if no data overlaps it or other data.
  Header header(long storedRecords, long fileLength) throws NcFormatException {
    var begins = new long[places.size()];
    long fixedEnd = follow(headerSize, false, begins);
    long recordEnd = follow(fixedEnd, true, begins);
    if (sizes.firstRecord() >= 0 && recordEnd - begins[sizes.firstRecord()] > sizes.recordSize()) {
      throw misplaced(sizes.last(), "so it overlaps the next record");
    }
    var header = new Header(schema, format, headerSize, sizes, begins, 0);
    return header.withRecordCount(header.resolveRecordCount(storedRecords, fileLength));
  }

  /// Checks that the fixed or the record variables follow each other from `end` on.
  private long follow(long end, boolean records, long[] begins) throws NcFormatException {
    for (int i = 0; i < begins.length; i++) {
      if (sizes.isRecord(i) == records) {
        begins[i] = places.get(i).begin();
        if (begins[i] < end) {
          String before = end == headerSize ? "header" : "variable before it";
          throw misplaced(i, "but the " + before + " ends at byte " + end);
        }
        end = begins[i] + sizes.slotBytes(i);
        if (end < 0) {
          throw misplaced(i, "so it ends past byte 2^63 - 1");
        }
      }
    }
    return end;
  }

  private NcFormatException misplaced(int variable, String consequence) {
    StoredPlace place = places.get(variable);
    return new NcFormatException(
        "variable '%s' starts at byte %d, %s"
            .formatted(sizes.name(variable), place.begin(), consequence),
        place.vsizeOffset() + Grammar.countWidth(format));
  }

  /// Reports the faults that do not keep a file from being opened.
  void report(Header header, long fileLength, Consumer<NcFault> faults) {
    for (int i = 0; i < places.size(); i++) {
      reportVariable(i, faults);
    }
    long expected = header.fileLength(header.recordCount());
    // Without records, nothing needs to fill the gap where they would start.
    long needed = header.recordCount() > 0 ? expected - header.finalPadding() : headerSize;
    for (int i = 0; i < places.size(); i++) {
      if (!sizes.isRecord(i)) {
        needed = Math.max(needed, header.begin(i) + header.dataBytes(i));
      }
    }
    if (fileLength < needed) {
      String problem = "the file ends here, but its data should go on to byte " + needed;
      faults.accept(new NcFault(Kind.ERROR, fileLength, 0, problem));
    } else if (fileLength > expected) {
      long extra = fileLength - expected;
      faults.accept(new NcFault(Kind.WARNING, expected, extra, extra + " bytes follow the data"));
    }
  }

  private void reportVariable(int index, Consumer<NcFault> faults) {
    NcVariable variable = schema.variables().get(index);
    StoredPlace place = places.get(index);
    int width = Grammar.countWidth(format);
    String tooLarge = Limits.sizeFault(sizes, index, format);
    if (tooLarge != null) {
      faults.accept(new NcFault(Kind.ERROR, place.entryOffset(), 0, tooLarge));
    }
    long vsize = Grammar.storedSize(sizes.dataBytes(index), format);
    if (place.vsize() != vsize && place.vsize() != sizes.slotBytes(index)) {
      String problem =
          "variable '%s' has vsize %d, not %d".formatted(variable.name(), place.vsize(), vsize);
      faults.accept(new NcFault(Kind.WARNING, place.vsizeOffset(), width, problem));
    }
    NcAttribute fill = variable.attribute("_FillValue").orElse(null);
    if (fill != null && (fill.type() != variable.type() || fill.length() != 1)) {
      String problem =
          "variable '%s' has %s, which is not one %s, so readers ignore it"
              .formatted(variable.name(), fill, variable.type().cdlName());
      faults.accept(new NcFault(Kind.WARNING, place.entryOffset(), 0, problem));
    }
  }
}
