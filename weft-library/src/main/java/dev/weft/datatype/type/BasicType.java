package dev.weft.datatype.type;

import dev.weft.datatype.Datatype;
import dev.weft.datatype.layout.Layout;
import java.util.List;

/// The predefined datatypes, in a form that a `switch` can take.
@SuppressWarnings("ImmutableEnumChecker") // A MappedType never changes.
public enum BasicType {
  BYTE(1, 1),
  UBYTE(1, 1),
  CHAR(1, 1),
  SHORT(2, 2),
  USHORT(2, 2),
  INT(4, 4),
  UINT(4, 4),
  LONG(8, 8),
  ULONG(8, 8),
  FLOAT(4, 4),
  DOUBLE(8, 8),
  BOOLEAN(1, 1),
  FLOAT_COMPLEX(8, 4),
  DOUBLE_COMPLEX(16, 8),
  SHORT_INT(SHORT, INT),
  INT_INT(INT, INT),
  LONG_INT(LONG, INT),
  FLOAT_INT(FLOAT, INT),
  DOUBLE_INT(DOUBLE, INT),
  LONG_LONG(LONG, LONG),
  FLOAT_FLOAT(FLOAT, FLOAT),
  DOUBLE_DOUBLE(DOUBLE, DOUBLE);

  private final MappedType type;

  @SuppressWarnings("EnumOrdinal") // The number only has to differ between the types.
  BasicType(int width, int wordWidth) {
    var signature = new Signature(ordinal() + 1, width, wordWidth, 1);
    type =
        new MappedType(TypeMap.unmarked(Layout.run(0, width), signature, this, wordWidth), name());
  }

  /// A value and an index, laid out as a C struct.
  BasicType(BasicType value, BasicType index) {
    int alignment = Math.max(value.size(), index.size());
    long[] lengths = {value.size(), index.size()};
    Layout layout = Layout.runs(new long[] {0, alignment}, lengths, 2);
    var signature =
        Signature.concat(List.of(value.type.map.signature(), index.type.map.signature()));
    type = new MappedType(TypeMap.unmarked(layout, signature, this, alignment), name());
  }

  /// The constant of the same name in [Datatype].
  public Datatype datatype() {
    return type;
  }

  /// The number of data bytes.
  public int size() {
    return (int) type.size();
  }
}
