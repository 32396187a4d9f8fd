package dev.weft.datatype.copy;

import dev.weft.datatype.type.BasicType;

/// The ranges of the numeric basic types.
final class Numbers {
  private Numbers() {}

  static boolean isNumber(BasicType type) {
    return isFloating(type) || isSigned(type) || isUnsigned(type);
  }

  static boolean isFloating(BasicType type) {
    return type == BasicType.FLOAT || type == BasicType.DOUBLE;
  }

  static boolean isSigned(BasicType type) {
    return type == BasicType.BYTE
        || type == BasicType.SHORT
        || type == BasicType.INT
        || type == BasicType.LONG;
  }

  static boolean isUnsigned(BasicType type) {
    return type == BasicType.UBYTE
        || type == BasicType.USHORT
        || type == BasicType.UINT
        || type == BasicType.ULONG;
  }

  /// The least value of an integer type.
  static long least(BasicType type) {
    return isSigned(type) ? -1L << (Byte.SIZE * type.size() - 1) : 0;
  }

  /// The greatest value of an integer type that a `long` can hold too.
  static long greatest(BasicType type) {
    return type.size() == Long.BYTES
        ? Long.MAX_VALUE
        : least(type) + (1L << (Byte.SIZE * type.size())) - 1;
  }

  /// The greatest `double` that is in the range of an integer type.
  static double greatestDouble(BasicType type) {
    if (type.size() == Long.BYTES) {
      return Math.nextDown(isSigned(type) ? 0x1p63 : 0x1p64);
    }
    return (double) greatest(type);
  }
}
