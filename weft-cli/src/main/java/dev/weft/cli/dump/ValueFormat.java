package dev.weft.cli.dump;

import dev.weft.netcdf.NcType;

/// Writes single values of one type, given as their bits. Safe for use by many threads.
interface ValueFormat {
  void write(Text out, long bits);

  /// The format of data that has no `C_format`.
  static ValueFormat plain(NcType type, Precision precision) {
    return type.isFloating() ? new Real(type, precision.digits(type), false) : new Whole(type, "");
  }

  /// The format of attributes, whose values must show their type.
  static ValueFormat typed(NcType type, Precision precision) {
    return switch (type) {
      case FLOAT, DOUBLE -> new Real(type, precision.digits(type), true);
      case BYTE, CHAR -> new Whole(type, "b");
      case SHORT -> new Whole(type, "s");
      case INT -> new Whole(type, "");
      case INT64 -> new Whole(type, "LL");
      case UBYTE -> new Whole(type, "UB");
      case USHORT -> new Whole(type, "US");
      case UINT -> new Whole(type, "U");
      case UINT64 -> new Whole(type, "ULL");
    };
  }

  /// Writes NaN or an infinity, which no format changes.
  static void writeNonFinite(Text out, double value, NcType type) {
    out.add(Double.toString(value));
    if (type == NcType.FLOAT) {
      out.add('f');
    }
  }

  record Whole(NcType type, String suffix) implements ValueFormat {
    @Override
    public void write(Text out, long bits) {
      if (type.isUnsigned()) {
        Numerals.unsigned(out, type.toLong(bits));
      } else {
        Numerals.signed(out, type.toLong(bits));
      }
      if (!suffix.isEmpty()) {
        out.add(suffix);
      }
    }
  }

  record Real(NcType type, int digits, boolean showsType) implements ValueFormat {
    @Override
    public void write(Text out, long bits) {
      double real = type.toDouble(bits);
      if (!Double.isFinite(real)) {
        writeNonFinite(out, real, type);
        return;
      }
      Numerals.general(out, real, digits, showsType);
      if (showsType && type == NcType.FLOAT) {
        out.add('f');
      }
    }
  }
}
