package dev.weft.cli.diff;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.weft.netcdf.NcType;
import java.lang.foreign.MemorySegment;
import java.util.Locale;

/// Single elements of any type, each held as its bits in a `long`.
final class Elements {
  private Elements() {}

  static long at(MemorySegment elements, NcType type, long index) {
    return switch (type.size()) {
      case 1 -> elements.getAtIndex(JAVA_BYTE, index);
      case 2 -> elements.getAtIndex(JAVA_SHORT, index);
      case 4 -> elements.getAtIndex(JAVA_INT, index);
      default -> elements.getAtIndex(JAVA_LONG, index);
    };
  }

  /// Returns |a - b|, which is 0 only for equal values. All NaNs are equal, as are 0 and -0, and a
  /// NaN is infinitely far from a number.
  static double distance(NcType type, long a, long b) {
    if (type.isFloating()) {
      double x = type.toDouble(a);
      double y = type.toDouble(b);
      if (Double.isNaN(x) || Double.isNaN(y)) {
        return Double.isNaN(x) && Double.isNaN(y) ? 0 : Double.POSITIVE_INFINITY;
      }
      return x == y ? 0 : Math.abs(x - y);
    }
    // Subtracted as integers, because neighbouring 64-bit values can be the same double.
    long x = type.toLong(a);
    long y = type.toLong(b);
    boolean ascending = type.isUnsigned() ? Long.compareUnsigned(x, y) < 0 : x < y;
    return NcType.UINT64.toDouble(ascending ? y - x : x - y);
  }

  static String distanceText(NcType type, double distance) {
    return String.format(Locale.ROOT, type.isFloating() ? "%.4g" : "%.0f", distance);
  }

  /// Writes a value with enough digits to tell it from any other.
  static String text(NcType type, long bits) {
    long whole = type.toLong(bits);
    return switch (type) {
      case FLOAT -> Float.toString((float) type.toDouble(bits));
      case DOUBLE -> Double.toString(type.toDouble(bits));
      case UINT64 -> Long.toUnsignedString(whole);
      case CHAR -> (whole >= ' ' && whole <= '~' ? "'%c'" : "'\\%03o'").formatted((int) whole);
      default -> Long.toString(whole);
    };
  }
}
