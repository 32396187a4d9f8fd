package dev.weft.netcdf;

import dev.weft.datatype.Datatype;
import dev.weft.datatype.type.Types;
import dev.weft.io.transfer.Piece;
import dev.weft.netcdf.store.Dataset;
import dev.weft.netcdf.store.Slot;
import org.jspecify.annotations.Nullable;

/// What can still go wrong with an [Access] once it has become pieces. A batch keeps only this.
final class Outcome implements Piece.Origin {
  final Slot slot;

  /// One past the last record that the access touches.
  final long endRecord;

  private final Dataset dataset;
  private final boolean writing;
  private final Datatype memoryType;
  private boolean outOfRange;

  Outcome(Dataset dataset, Slot slot, boolean writing, Datatype memoryType, long endRecord) {
    this.dataset = dataset;
    this.slot = slot;
    this.writing = writing;
    this.memoryType = memoryType;
    this.endRecord = endRecord;
  }

  /// A read must stay within the records that there are, and a write within those there can be.
  void requireRecords(long records) {
    if (endRecord > records) {
      requireRecords(
          slot,
          endRecord,
          writing ? "can hold" : "has",
          writing ? dataset.header().maxRecords() : records);
    }
  }

  static void requireRecords(Slot slot, long endRecord, String verb, long limit) {
    if (endRecord > limit) {
      String dimension = slot.variable().dimensions().getFirst().name();
      throw new IndexOutOfBoundsException(
          about(
              slot,
              "dimension '%s': the selection reaches record %d, but the file %s %d records"
                  .formatted(dimension, endRecord - 1, verb, limit)));
    }
  }

  /// Whether values were out of range. The agreement that ends a transfer makes this visible.
  boolean wasOutOfRange() {
    return outOfRange;
  }

  @Override
  public int key() {
    return slot.index();
  }

  @Override
  public NcRangeException outOfRange() {
    outOfRange = true;
    String target = writing ? slot.variable().type().cdlName() : "" + Types.basic(memoryType);
    int rank = dataset.file().crew().rank();
    String where = dataset.file().crew().size() == 1 ? "" : " (rank " + rank + ")";
    return new NcRangeException(
        about(
            slot,
            "values out of range for " + target + " became fill values; the rest moved" + where));
  }

  static String about(Slot slot, @Nullable String problem) {
    return "variable '" + slot.variable().name() + "': " + problem;
  }
}
