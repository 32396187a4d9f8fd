package dev.weft.cli.gen;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weft.netcdf.NcType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A number or quoted character as it was written. It is mutable, so that one serves a whole text.
final class Constant {
  /// With fewer digits, a number above a type's largest is not taken for that one rounded up.
  private static final int LEAST_DIGITS_OF_LARGEST = 4;

  private enum Kind {
    DECIMAL,
    /// Octal or hexadecimal, which may spell out the bits of a negative number.
    BITS,
    CHARACTER,
    REAL,
    /// NaN or an infinity.
    NAMED
  }

  private Kind kind = Kind.DECIMAL;
  private boolean negative;

  /// Unsigned for integers, and the bits of a double for the rest.
  private long magnitude;

  private @Nullable NcType suffix;
  private byte[] text = {};
  private int textStart;
  private int textEnd;

  void setInteger(long magnitude, boolean negative, boolean asBits) {
    set(asBits ? Kind.BITS : Kind.DECIMAL, magnitude, negative);
  }

  void setReal(double magnitude, boolean negative) {
    set(Kind.REAL, Double.doubleToRawLongBits(magnitude), negative);
  }

  void setCharacter(int value) {
    set(Kind.CHARACTER, value, false);
    suffix = NcType.BYTE;
    textEnd = textStart;
  }

  /// Becomes the NaN or infinity that `word` names, or returns false.
  boolean setNamed(String word, boolean negative) {
    String name = word.toLowerCase(Locale.ROOT);
    boolean nan = name.equals("nan") || name.equals("nanf");
    double value = nan ? Double.NaN : Double.POSITIVE_INFINITY;
    set(Kind.NAMED, Double.doubleToRawLongBits(value), negative && !nan);
    textEnd = textStart;
    suffix =
        switch (name) {
          case "nan", "inf", "infinity", "doubleinf" -> NcType.DOUBLE;
          case "nanf", "inff", "infinityf", "floatinf" -> NcType.FLOAT;
          default -> null;
        };
    return suffix != null;
  }

  private void set(Kind kind, long magnitude, boolean negative) {
    this.kind = kind;
    this.magnitude = magnitude;
    this.negative = negative;
    suffix = null;
  }

  void setSuffix(NcType type) {
    suffix = type;
  }

  /// Notes where the number is spelled, without its suffix. The bytes are not copied.
  void setSpelling(byte[] text, int start, int end) {
    this.text = text;
    textStart = start;
    textEnd = end;
  }

  /// A constant that stays as this one is now.
  Constant copy() {
    Constant copy = new Constant();
    copy.set(kind, magnitude, negative);
    copy.suffix = suffix;
    copy.setSpelling(Arrays.copyOfRange(text, textStart, textEnd), 0, textEnd - textStart);
    return copy;
  }

  boolean isReal() {
    return kind == Kind.REAL || kind == Kind.NAMED;
  }

  boolean isBelowZero() {
    return negative && magnitude != 0;
  }

  /// Whether this can stand for a character: one in quotes, or a number with the suffix of a byte.
  boolean isByte() {
    return suffix == NcType.BYTE || suffix == NcType.UBYTE;
  }

  /// The type that this gives an attribute: its suffix's, or a wider one if an int is too small.
  NcType type() {
    if (suffix != null && suffix != NcType.INT && suffix != NcType.UINT) {
      return suffix;
    }
    if (isReal()) {
      return NcType.DOUBLE;
    }
    if (suffix != NcType.UINT && fits(NcType.INT)) {
      return NcType.INT;
    }
    if (negative) {
      return NcType.INT64;
    }
    return fits(NcType.UINT) ? NcType.UINT : NcType.UINT64;
  }

  /// Whether `type` can hold this value, once any fraction is cut off.
  ///
  /// CDL has always let bytes go up to 255, and let negative numbers stand for the bits of an
  /// unsigned one.
  boolean fits(NcType type) {
    if (type.isFloating()) {
      return kind == Kind.NAMED || Double.isFinite(toReal(type));
    }
    if (isReal() && !(Double.longBitsToDouble(magnitude) < 0x1p64)) {
      return false;
    }
    long signBit = 1L << (type.size() * Byte.SIZE - 1);
    boolean allBits = type.isUnsigned() || type.size() == 1 || kind == Kind.BITS;
    long most = negative ? signBit : allBits ? 2 * signBit - 1 : signBit - 1;
    return Long.compareUnsigned(wholeMagnitude(), most) <= 0;
  }

  /// The bits of this value as a `type` that it [#fits].
  long bits(NcType type) {
    return switch (type) {
      case FLOAT -> Float.floatToIntBits((float) toReal(type));
      case DOUBLE -> Double.doubleToLongBits(toReal(type));
      default -> negative ? -wholeMagnitude() : wholeMagnitude();
    };
  }

  private long wholeMagnitude() {
    if (!isReal()) {
      return magnitude;
    }
    double real = Double.longBitsToDouble(magnitude);
    return real < 0x1p63 ? (long) real : (long) (real / 2) << 1;
  }

  private double toReal(NcType type) {
    boolean single = type == NcType.FLOAT || suffix == NcType.FLOAT;
    double size = isReal() ? Double.longBitsToDouble(magnitude) : NcType.UINT64.toDouble(magnitude);
    if (single) {
      boolean decimal = kind == Kind.REAL || kind == Kind.DECIMAL;
      size = decimal && mayRoundTwice(size) ? Math.abs(Float.parseFloat(toString())) : (float) size;
    }
    if (size == Double.POSITIVE_INFINITY && kind == Kind.REAL) {
      size = largestIfRoundedUp(single ? Float.MAX_VALUE : Double.MAX_VALUE);
    }
    return negative ? -size : size;
  }

  /// A double midway between two floats has lost the digits that say which of them is nearer.
  private static boolean mayRoundTwice(double size) {
    long belowFloat = Double.doubleToRawLongBits(size) & 0x1FFF_FFFF;
    return belowFloat == 0x1000_0000 || (size < Float.MIN_NORMAL && size != 0);
  }

  /// To 15 digits the largest double prints as a number beyond it, which must read back.
  private double largestIfRoundedUp(double largest) {
    try {
      BigDecimal written = new BigDecimal(toString()).abs();
      MathContext digits = new MathContext(Math.max(written.precision(), LEAST_DIGITS_OF_LARGEST));
      boolean same = new BigDecimal(largest).round(digits).compareTo(written) == 0;
      return same ? largest : Double.POSITIVE_INFINITY;
    } catch (NumberFormatException _) {
      return Double.POSITIVE_INFINITY; // even the exponent is out of range
    }
  }

  @Override
  public String toString() {
    return switch (kind) {
      case CHARACTER -> Long.toString(magnitude);
      case NAMED -> (negative ? "-" : "") + Double.longBitsToDouble(magnitude);
      default -> new String(text, textStart, textEnd - textStart, ISO_8859_1);
    };
  }
}
