package dev.weft.netcdf;

import dev.weft.datatype.Datatype;
import java.util.Locale;

/// The type of a variable's or an attribute's elements. The last five need [NcFormat#CDF5].
public enum NcType {
  /// A signed 8-bit integer.
  BYTE(1, 0x81L),
  /// One byte of text.
  CHAR(1, 0),
  /// A signed 16-bit integer.
  SHORT(2, 0x8001L),
  /// A signed 32-bit integer.
  INT(4, 0x8000_0001L),
  /// A 32-bit IEEE number.
  FLOAT(4, 0x7CF0_0000L),
  /// A 64-bit IEEE number.
  DOUBLE(8, 0x479E_0000_0000_0000L),
  /// An unsigned 8-bit integer.
  UBYTE(1, 0xFFL),
  /// An unsigned 16-bit integer.
  USHORT(2, 0xFFFFL),
  /// An unsigned 32-bit integer.
  UINT(4, 0xFFFF_FFFFL),
  /// A signed 64-bit integer.
  INT64(8, Long.MIN_VALUE + 2),
  /// An unsigned 64-bit integer.
  UINT64(8, -2L);

  private final int size;
  private final long defaultFillBits;

  NcType(int size, long defaultFillBits) {
    this.size = size;
    this.defaultFillBits = defaultFillBits;
  }

  /// Returns the bytes in one element.
  public int size() {
    return size;
  }

  /// Returns the type that holds such an element in memory, so that transfers need no conversion.
  public Datatype datatype() {
    return switch (this) {
      case BYTE -> Datatype.BYTE;
      case CHAR -> Datatype.CHAR;
      case SHORT -> Datatype.SHORT;
      case INT -> Datatype.INT;
      case FLOAT -> Datatype.FLOAT;
      case DOUBLE -> Datatype.DOUBLE;
      case UBYTE -> Datatype.UBYTE;
      case USHORT -> Datatype.USHORT;
      case UINT -> Datatype.UINT;
      case INT64 -> Datatype.LONG;
      case UINT64 -> Datatype.ULONG;
    };
  }

  /// Returns netCDF's default fill value, as its bits in the low [#size()] bytes.
  public long defaultFillBits() {
    return defaultFillBits;
  }

  /// Returns whether this is `FLOAT` or `DOUBLE`.
  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  /// Returns whether this is one of the four unsigned integer types.
  public boolean isUnsigned() {
    return this == UBYTE || this == USHORT || this == UINT || this == UINT64;
  }

  /// Returns the name that CDL and `ncdump` use, such as `float` or `uint64`.
  public String cdlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /// Returns the value of the element whose bits are the low [#size()] bytes of `bits`.
  public double toDouble(long bits) {
    return switch (this) {
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
      // Halving keeps the lowest bit, so that the value is rounded only once.
      case UINT64 -> bits >= 0 ? (double) bits : 2.0 * ((bits >>> 1) | (bits & 1));
      default -> (double) toLong(bits);
    };
  }

  /// As [#toDouble], as a `long`. Fractions are cut off, and a `UINT64` keeps its bits.
  public long toLong(long bits) {
    if (isFloating()) {
      return (long) toDouble(bits);
    }
    int unused = Long.SIZE - size * Byte.SIZE;
    return isUnsigned() || this == CHAR ? bits << unused >>> unused : bits << unused >> unused;
  }
}
