package dev.weft.netcdf;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.type.BasicType;
import dev.weft.datatype.type.Types;
import dev.weft.io.transfer.Piece;
import dev.weft.netcdf.select.Plan;
import dev.weft.netcdf.select.Whole;
import dev.weft.netcdf.store.Dataset;
import dev.weft.netcdf.store.Slot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One read or write of one variable, checked and turned into pieces.
final class Access {
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private final Buf buffer;
  private final Plan plan;
  private final int memoryWidth;
  private final Conversion conversion;
  private final Outcome outcome;

  /// `records` is how many records the file has by the time of this access.
  Access(Variable variable, boolean writing, Selection selection, Buf buffer, long records) {
    Dataset dataset = variable.dataset();
    Slot slot = variable.slot();
    this.buffer = buffer;
    dataset.file().requireAccess(writing);
    try {
      Piece.requireUsable(Region.of(buffer), writing);
      BasicType basic = Types.basicType(buffer.datatype());
      boolean empty = buffer.byteSize() == 0;
      memoryWidth = empty || basic == null ? 1 : basic.size();
      conversion = empty ? Conversion.NONE : conversion(variable, writing, basic);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(Outcome.about(slot, e.getMessage()));
    }
    long given = buffer.byteSize() / memoryWidth;
    if (writing && selection.selector instanceof Whole) {
      records = Math.max(records, given / variable.geometry().elementsPerRecord());
    }
    plan = plan(variable, selection, records);
    outcome = new Outcome(dataset, slot, writing, buffer.datatype(), plan.endRecord());
    if (plan.elements() != given) {
      throw new IllegalArgumentException(
          Outcome.about(
              slot,
              "the selection has %d elements, but the buffer has %d"
                  .formatted(plan.elements(), given)));
    }
  }

  /// The length of an array for a selection. All that could refuse the read does so first, so that
  /// a damaged file cannot ask for more memory than it has data.
  static int arrayLength(Variable variable, Selection selection, long records) throws IOException {
    Plan plan = plan(variable, selection, records);
    Slot slot = variable.slot();
    Outcome.requireRecords(slot, plan.endRecord(), "has", records);
    if (plan.elements() > 0) {
      variable.dataset().requirePresent(slot.index(), slot.begin() + plan.base() + plan.high());
    }
    if (plan.elements() > LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          Outcome.about(
              slot, plan.elements() + " elements do not fit one array; read a part at a time"));
    }
    return (int) plan.elements();
  }

  /// The pieces of a call that has just this one access.
  static List<Piece> pieces(Variable variable, boolean writing, Selection selection, Buf buffer) {
    return pieces(variable, writing, selection, buffer, variable.dataset().records());
  }

  static List<Piece> pieces(
      Variable variable, boolean writing, Selection selection, Buf buffer, long records) {
    var access = new Access(variable, writing, selection, buffer, records);
    access.outcome.requireRecords(records);
    List<Piece> pieces = new ArrayList<>(1);
    access.addPieces(pieces);
    return pieces;
  }

  /// The bounds of its bytes, counted from the start of the variable.
  long low() {
    return plan.base() + plan.low();
  }

  long high() {
    return plan.base() + plan.high();
  }

  Outcome outcome() {
    return outcome;
  }

  void addPieces(List<Piece> pieces) {
    plan.arrangement()
        .addPieces(
            pieces,
            outcome.slot.begin() + plan.base(),
            Region.of(buffer),
            memoryWidth,
            conversion,
            outcome);
  }

  private Conversion conversion(Variable variable, boolean writing, @Nullable BasicType memory) {
    Slot slot = variable.slot();
    NcType stored = slot.variable().type();
    if (memory == null) {
      throw new IllegalArgumentException(
          "a buffer must hold one basic type, not " + buffer.datatype());
    }
    if (memory == BasicType.USHORT && stored == NcType.CHAR) {
      throw new IllegalArgumentException("text is stored as bytes; give a byte[], not a char[]");
    }
    // Java's only bytes are signed; the older formats have only signed ones.
    boolean bitForBit =
        (memory == BasicType.BYTE && stored == NcType.UBYTE)
            || (memory == BasicType.UBYTE
                && stored == NcType.BYTE
                && variable.dataset().header().format() != NcFormat.CDF5);
    if (bitForBit) {
      return Conversion.NONE;
    }
    Datatype type = memory.datatype();
    long replacement = writing ? slot.fillBits() : defaultFill(memory);
    return Conversion.bigEndian(type, stored.datatype(), replacement);
  }

  private static long defaultFill(BasicType memory) {
    NcType alike =
        switch (memory) {
          case BYTE -> NcType.BYTE;
          case UBYTE -> NcType.UBYTE;
          case SHORT -> NcType.SHORT;
          case USHORT -> NcType.USHORT;
          case INT -> NcType.INT;
          case UINT -> NcType.UINT;
          case LONG -> NcType.INT64;
          case ULONG -> NcType.UINT64;
          case FLOAT -> NcType.FLOAT;
          case DOUBLE -> NcType.DOUBLE;
          default -> NcType.CHAR;
        };
    return alike.defaultFillBits();
  }

  private static Plan plan(Variable variable, Selection selection, long records) {
    try {
      return selection.selector.plan(variable.geometry(), records);
    } catch (IndexOutOfBoundsException e) {
      throw new IndexOutOfBoundsException(Outcome.about(variable.slot(), e.getMessage()));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(Outcome.about(variable.slot(), e.getMessage()));
    }
  }
}
