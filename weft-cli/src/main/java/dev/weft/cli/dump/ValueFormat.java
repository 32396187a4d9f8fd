package dev.weft.cli.dump;

import dev.weft.netcdf.NcType;

/// Writes single values of one type, given in their wide form (see [Values]). Safe for use by many
/// threads.
interface ValueFormat {
  /// More bytes than any format touches for one value.
  int ROOM = 1024;

  /// Writes at `at`, which has [#ROOM] bytes after it, and returns where the text ends.
  int write(byte[] out, int at, long wide);

  /// The format of data that has no `C_format`.
  static ValueFormat plain(NcType type, Precision precision) {
    if (type.isFloating()) {
      return new Real(type, precision.digits(type), false);
    }
    return type == NcType.UINT64 ? Numerals::unsigned : Numerals::signed;
  }

  /// The format of attributes, whose values must show their type.
  static ValueFormat typed(NcType type, Precision precision) {
    if (type.isFloating()) {
      return new Real(type, precision.digits(type), true);
    }
    String suffix =
        switch (type) {
          case BYTE -> "b";
          case SHORT -> "s";
          case INT64 -> "LL";
          case UBYTE -> "UB";
          case USHORT -> "US";
          case UINT -> "U";
          case UINT64 -> "ULL";
          default -> "";
        };
    ValueFormat digits = plain(type, precision);
    return (out, at, wide) -> Text.put(out, digits.write(out, at, wide), suffix);
  }

  /// Writes NaN or an infinity, which no format changes.
  static int writeNonFinite(byte[] out, int at, double value, NcType type) {
    int end = Text.put(out, at, Double.toString(value));
    out[end] = 'f';
    return type == NcType.FLOAT ? end + 1 : end;
  }

  record Real(NcType type, int digits, boolean showsType) implements ValueFormat {
    @Override
    public int write(byte[] out, int at, long wide) {
      double real = Double.longBitsToDouble(wide);
      if (!Double.isFinite(real)) {
        return writeNonFinite(out, at, real, type);
      }
      int end = Numerals.general(out, at, real, digits, showsType);
      return showsType && type == NcType.FLOAT ? Text.put(out, end, "f") : end;
    }
  }
}
