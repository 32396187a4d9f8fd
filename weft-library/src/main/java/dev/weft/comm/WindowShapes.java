package dev.weft.comm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.comm.collective.Builtin;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.type.BasicType;
import dev.weft.datatype.type.Types;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The length and the type of each rank's memory in a [Window], so that the origin can check an
/// access before it starts. An access to [Comm#PROC_NULL] gets an empty place.
@SuppressWarnings("EnumOrdinal") // The numbers never leave the job.
final class WindowShapes {
  private static final int BYTES = 0;
  private static final int UNIT = 1;
  private static final int ELEMENT = 2;
  private static final int PADDED = 3;
  private static final int FIELDS = 4;
  private static final BasicType[] ELEMENTS = BasicType.values();

  private final Context context;
  private final long[] fields;

  private WindowShapes(Context context, long[] fields) {
    this.context = context;
    this.fields = fields;
  }

  /// Collective.
  static WindowShapes exchange(Comm comm, Buf memory, Datatype type) {
    BasicType element = Objects.requireNonNullElse(Types.basicType(type), BasicType.BYTE);
    long[] all = new long[FIELDS * comm.size()];
    long padded = Types.basicType(type) == null && type.size() < type.extent() ? 1 : 0;
    long[] mine = {memory.byteSize(), type.extent(), element.ordinal(), padded};
    comm.allgather(Buf.of(mine), Buf.of(all));
    return new WindowShapes(comm.context, all);
  }

  /// Where `data` lies at the target if it has no gaps there, but for the padding of pairs.
  Layout adjacent(Buf data, int target, long displacement) {
    boolean mixed = Types.basicType(data.datatype()) == null && data.byteSize() > 0;
    if (mixed && target != Comm.PROC_NULL && fields[FIELDS * target + PADDED] != 0) {
      throw context.error(
          ErrorClass.TYPE,
          "the items of rank %d's window have gaps; give their count and type too"
              .formatted(target));
    }
    BasicType element =
        Objects.requireNonNullElse(Types.basicType(data.datatype()), BasicType.BYTE);
    return place(
        Types.layout(element.datatype(), data.byteSize() / element.size()),
        data.datatype(),
        target,
        displacement);
  }

  /// Where `count` items of `type` lie at the target. They must match `data`.
  Layout typed(Buf data, int target, long displacement, long count, Datatype type) {
    Layout items = Types.layout(type, count);
    if (items.size() != data.byteSize()) {
      throw context.error(
          ErrorClass.COUNT,
          "%s has %d bytes, but %d of %s have %d"
              .formatted(data, data.byteSize(), count, type, items.size()));
    }
    checkElements(data.datatype(), Types.basicType(type), items, "the target type");
    return place(items, type, target, displacement);
  }

  /// Refuses to compute with single bytes of the target's numbers. For a place that is not empty.
  void checkOperand(BasicType element, Builtin operator, int target) {
    boolean bitwise =
        switch (operator) {
          case REPLACE, NO_OP, BAND, BOR, BXOR -> true;
          default -> false;
        };
    if (element == BasicType.BYTE && !bitwise && isNumber(element(target))) {
      throw context.error(
          ErrorClass.TYPE,
          "cannot apply %s to plain bytes in a window of %s; give the data's type"
              .formatted(operator, element(target)));
    }
  }

  /// `values`, as the kind of integer that the target's memory holds.
  Buf integers(int target, long... values) {
    BasicType element = target == Comm.PROC_NULL ? BasicType.LONG : element(target);
    if (element == BasicType.LONG) {
      return Buf.of(values);
    }
    if (element != BasicType.INT) {
      throw context.error(
          ErrorClass.TYPE,
          "rank %d's window holds %s, not INT or LONG; use getAccumulate"
              .formatted(target, element));
    }
    if (Arrays.stream(values).anyMatch(value -> value != (int) value)) {
      throw context.error(
          ErrorClass.ARG,
          "rank %d's window holds INT, too small for %s"
              .formatted(target, Arrays.toString(values)));
    }
    return Buf.of(Arrays.stream(values).mapToInt(value -> (int) value).toArray());
  }

  /// The first value of a result of [#integers].
  static long integerIn(Buf integers) {
    MemorySegment memory = Objects.requireNonNull(Region.of(integers).contiguous());
    return integers.datatype().equals(Datatype.INT)
        ? memory.get(JAVA_INT, 0)
        : memory.get(JAVA_LONG, 0);
  }

  private Layout place(Layout items, Datatype type, int target, long displacement) {
    if (target == Comm.PROC_NULL || items.size() == 0) {
      return Layout.EMPTY;
    }
    checkElements(type, element(target), items, "the window");
    long bytes = fields[FIELDS * target + BYTES];
    long unit = fields[FIELDS * target + UNIT];
    long start = displacement * unit;
    boolean overflows = Math.multiplyHigh(displacement, unit) != 0;
    if (overflows || start < 0 || items.low() < -start || items.high() > bytes - start) {
      throw context.error(
          ErrorClass.RMA_RANGE,
          "%d bytes at displacement %d do not lie in rank %d's window of %d bytes, in units of %d"
              .formatted(items.high() - items.low(), displacement, target, bytes, unit));
    }
    return items.shift(start);
  }

  /// Plain bytes and mixed types go with anything.
  private void checkElements(
      Datatype type, @Nullable BasicType theirs, Layout items, String holder) {
    BasicType ours = Types.basicType(type);
    if (ours != theirs && isNumber(ours) && isNumber(theirs) && items.size() > 0) {
      throw context.error(
          ErrorClass.TYPE, "the data is %s, but %s holds %s".formatted(ours, holder, theirs));
    }
  }

  private static boolean isNumber(@Nullable BasicType type) {
    return type != null
        && type != BasicType.BYTE
        && Types.elements(type.datatype(), type.size()) == 1;
  }

  private BasicType element(int target) {
    return ELEMENTS[(int) fields[FIELDS * target + ELEMENT]];
  }
}
