package dev.weft.comm.collective;

/// What ranks must agree on in a collective call, packed into a tag that is above any program's.
/// From the lowest bit: the kind, the operator, the root and the end of the call's number.
@SuppressWarnings("EnumOrdinal") // Stamps never leave the job.
final class Stamp {
  private static final int KIND_BITS = 4;
  private static final int OPERATOR_BITS = 4;
  private static final int ROOT_BITS = 12;
  private static final int NUMBER_BITS = 10;
  private static final int ROOT_SHIFT = KIND_BITS + OPERATOR_BITS;
  private static final int NUMBER_SHIFT = ROOT_SHIFT + ROOT_BITS;
  private static final int MARK = 1 << (NUMBER_SHIFT + NUMBER_BITS);

  private Stamp() {}

  static int of(Call call, int number) {
    int operator = call.operator() == null ? 0 : call.operator().ordinal() + 1;
    return MARK
        | field(number, 0, NUMBER_BITS) << NUMBER_SHIFT
        | field(call.root(), 0, ROOT_BITS) << ROOT_SHIFT
        | operator << KIND_BITS
        | call.kind().ordinal();
  }

  /// The kind alone, for channels with few tags.
  static int shortened(int stamp) {
    return field(stamp, 0, KIND_BITS);
  }

  /// Such as "reduce(SUM, root 2)".
  static String describe(int stamp) {
    return describe(stamp, field(stamp, ROOT_SHIFT, ROOT_BITS));
  }

  static String describe(int stamp, int root) {
    Kind kind = Kind.values()[shortened(stamp)];
    int operator = field(stamp, KIND_BITS, OPERATOR_BITS);
    String name = operator == 0 ? "" : Builtin.values()[operator - 1].name();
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
