package dev.weft.comm.collective;

import dev.weft.comm.engine.Channel;
import org.jspecify.annotations.Nullable;

/// What ranks must agree on in a collective call, packed into a tag. From the lowest bit: the kind,
/// the operator, the root and the end of the call's number. A channel with fewer tags drops the
/// highest bits.
@SuppressWarnings("EnumOrdinal") // Stamps never leave the job.
final class Stamp {
  private static final int KIND_BITS = 4;
  private static final int OPERATOR_BITS = 4;
  private static final int ROOT_BITS = 12;
  private static final int NUMBER_BITS = 10;
  private static final int ROOT_SHIFT = KIND_BITS + OPERATOR_BITS;
  private static final int NUMBER_SHIFT = ROOT_SHIFT + ROOT_BITS;
  private static final Kind[] KINDS = Kind.values();
  private static final Builtin[] OPERATORS = Builtin.values();

  private Stamp() {}

  static int of(Call call, int number, int maxTag) {
    int operator = call.operator() == null ? 0 : call.operator().ordinal() + 1;
    int whole =
        Channel.STAMPED
            | field(number, 0, NUMBER_BITS) << NUMBER_SHIFT
            | field(call.root(), 0, ROOT_BITS) << ROOT_SHIFT
            | operator << KIND_BITS
            | call.kind().ordinal();
    return whole & (int) (Long.highestOneBit(maxTag + 1L) - 1);
  }

  /// Such as "reduce(SUM, root 2)".
  static String describe(int stamp) {
    int operator = field(stamp, KIND_BITS, OPERATOR_BITS);
    return describe(
        KINDS[field(stamp, 0, KIND_BITS)],
        operator == 0 ? null : OPERATORS[operator - 1],
        field(stamp, ROOT_SHIFT, ROOT_BITS));
  }

  static String describe(Kind kind, @Nullable Builtin operator, int root) {
    String name = operator == null ? "" : operator.name();
    String place = kind.rooted() ? "root " + root : "";
    return kind + "(" + name + (name.isEmpty() || place.isEmpty() ? "" : ", ") + place + ")";
  }

  static boolean sameNumber(int one, int other) {
    return one >>> NUMBER_SHIFT == other >>> NUMBER_SHIFT;
  }

  private static int field(int word, int shift, int bits) {
    return (word >>> shift) & ((1 << bits) - 1);
  }
}
