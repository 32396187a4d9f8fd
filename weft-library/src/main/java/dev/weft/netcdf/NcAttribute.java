package dev.weft.netcdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;

/// A named text or list of numbers that describes a variable or a whole file.
///
/// Immutable. It keeps the bytes that the file holds, so text in any encoding survives a copy.
public final class NcAttribute {
  private static final int ELEMENTS_SHOWN = 16;
  private static final int CHARACTERS_SHOWN = 200;

  private final String name;
  private final NcType type;
  private final byte[] bytes;

  private NcAttribute(String name, NcType type, byte[] bytes) {
    this.name = Objects.requireNonNull(name, "name");
    this.type = type;
    this.bytes = bytes;
  }

  /// Returns a `CHAR` attribute that holds `text` in UTF-8.
  public static NcAttribute of(String name, String text) {
    return new NcAttribute(name, NcType.CHAR, text.getBytes(UTF_8));
  }

  /// Returns a `BYTE` attribute.
  public static NcAttribute of(String name, byte... values) {
    return new NcAttribute(name, NcType.BYTE, values.clone());
  }

  /// Returns a `SHORT` attribute.
  public static NcAttribute of(String name, short... values) {
    var attribute = zeros(name, NcType.SHORT, values.length);
    ByteBuffer.wrap(attribute.bytes).asShortBuffer().put(values);
    return attribute;
  }

  /// Returns an `INT` attribute.
  public static NcAttribute of(String name, int... values) {
    var attribute = zeros(name, NcType.INT, values.length);
    ByteBuffer.wrap(attribute.bytes).asIntBuffer().put(values);
    return attribute;
  }

  /// Returns an `INT64` attribute.
  public static NcAttribute of(String name, long... values) {
    var attribute = zeros(name, NcType.INT64, values.length);
    ByteBuffer.wrap(attribute.bytes).asLongBuffer().put(values);
    return attribute;
  }

  /// Returns a `FLOAT` attribute.
  public static NcAttribute of(String name, float... values) {
    var attribute = zeros(name, NcType.FLOAT, values.length);
    ByteBuffer.wrap(attribute.bytes).asFloatBuffer().put(values);
    return attribute;
  }

  /// Returns a `DOUBLE` attribute.
  public static NcAttribute of(String name, double... values) {
    var attribute = zeros(name, NcType.DOUBLE, values.length);
    ByteBuffer.wrap(attribute.bytes).asDoubleBuffer().put(values);
    return attribute;
  }

  /// Returns an attribute of any type from its elements as a file stores them.
  ///
  /// @throws IllegalArgumentException if the bytes are not a whole number of elements
  public static NcAttribute ofBytes(String name, NcType type, byte[] bigEndian) {
    if (bigEndian.length % type.size() != 0) {
      throw new IllegalArgumentException(
          "attribute '%s': %d bytes are not a whole number of %s elements"
              .formatted(name, bigEndian.length, type.cdlName()));
    }
    return new NcAttribute(name, type, bigEndian.clone());
  }

  private static NcAttribute zeros(String name, NcType type, int length) {
    return new NcAttribute(name, type, new byte[Math.multiplyExact(length, type.size())]);
  }

  /// Returns the attribute's name.
  public String name() {
    return name;
  }

  /// Returns the type of its elements.
  public NcType type() {
    return type;
  }

  /// Returns the number of elements; for text, of bytes.
  public long length() {
    return bytes.length / type.size();
  }

  /// Returns a copy of the elements exactly as a file stores them: big-endian, without padding.
  public byte[] bytes() {
    return bytes.clone();
  }

  /// Returns the text, read as UTF-8, without the NULs that C programs often leave at its end.
  ///
  /// @throws IllegalStateException if the attribute holds numbers
  public String text() {
    if (type != NcType.CHAR) {
      throw new IllegalStateException(
          "attribute '%s' holds %s numbers, not text".formatted(name, type.cdlName()));
    }
    int end = bytes.length;
    while (end > 0 && bytes[end - 1] == 0) {
      end--;
    }
    return new String(bytes, 0, end, UTF_8);
  }

  /// Returns the numbers as doubles.
  ///
  /// @throws IllegalStateException if the attribute holds text
  public double[] doubles() {
    var values = new double[numberCount()];
    Arrays.setAll(values, i -> type.toDouble(bits(i)));
    return values;
  }

  /// Returns the numbers as longs. Fractions are cut off, and a `UINT64` keeps its bits.
  ///
  /// @throws IllegalStateException if the attribute holds text
  public long[] longs() {
    var values = new long[numberCount()];
    Arrays.setAll(values, i -> type.toLong(bits(i)));
    return values;
  }

  /// Returns an attribute with the same value under another name.
  public NcAttribute withName(String newName) {
    return newName.equals(name) ? this : new NcAttribute(newName, type, bytes);
  }

  /// Returns the same numbers in another type, as in `of("valid_max", 250).as(NcType.UBYTE)`. A
  /// floating type takes the nearest value.
  ///
  /// @throws IllegalArgumentException if a number does not fit, or if only one type is text
  public NcAttribute as(NcType target) {
    if (target == type) {
      return this;
    }
    if (target == NcType.CHAR || type == NcType.CHAR) {
      throw doesNotFit(target);
    }
    var result = zeros(name, target, numberCount());
    for (int i = 0; i < length(); i++) {
      long converted = convert(bits(i), target);
      for (int at = (i + 1) * target.size() - 1; at >= i * target.size(); at--) {
        result.bytes[at] = (byte) converted;
        converted >>>= Byte.SIZE;
      }
    }
    return result;
  }

  private long convert(long bits, NcType target) {
    double value = type.toDouble(bits);
    if (target == NcType.DOUBLE) {
      return Double.doubleToRawLongBits(value);
    }
    if (target == NcType.FLOAT) {
      if (Double.isFinite(value) == Float.isFinite((float) value)) {
        return Float.floatToRawIntBits((float) value);
      }
    } else if (Double.isFinite(value)) {
      BigDecimal exact = exact(type, bits);
      if (exact.compareTo(exact(target, exact.longValue())) == 0) {
        return exact.longValue();
      }
    }
    throw doesNotFit(target);
  }

  private static BigDecimal exact(NcType type, long bits) {
    return type.isFloating()
        ? new BigDecimal(type.toDouble(bits))
        : new BigDecimal(numberText(type, bits));
  }

  private IllegalArgumentException doesNotFit(NcType target) {
    return new IllegalArgumentException(
        "attribute %s does not fit the type %s".formatted(this, target.cdlName()));
  }

  private int numberCount() {
    if (type == NcType.CHAR) {
      throw new IllegalStateException("attribute '" + name + "' holds text, not numbers");
    }
    return bytes.length / type.size();
  }

  /// Returns the bits of one element, in the low bytes.
  long bits(int index) {
    long bits = 0;
    for (int at = index * type.size(); at < (index + 1) * type.size(); at++) {
      bits = bits << Byte.SIZE | (bytes[at] & 0xFF);
    }
    return bits;
  }

  private static String numberText(NcType type, long bits) {
    return switch (type) {
      case FLOAT -> Float.toString(Float.intBitsToFloat((int) bits));
      case DOUBLE -> Double.toString(Double.longBitsToDouble(bits));
      case UINT64 -> Long.toUnsignedString(bits);
      default -> Long.toString(type.toLong(bits));
    };
  }

  /// Attributes are equal if their names, types and bytes are.
  @Override
  public boolean equals(Object other) {
    return other instanceof NcAttribute that
        && type == that.type
        && name.equals(that.name)
        && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + Arrays.hashCode(bytes);
  }

  /// Returns the attribute for people to read, such as `float range = 0.0, 1.5`. Long values are
  /// cut short.
  @Override
  public String toString() {
    if (type == NcType.CHAR) {
      String start = new String(bytes, 0, Math.min(bytes.length, CHARACTERS_SHOWN), UTF_8);
      String shown = start.replace("\n", "\\n").replace("\0", "\\0");
      return name + " = \"" + shown + (bytes.length > CHARACTERS_SHOWN ? "...\"" : "\"");
    }
    var values = new StringJoiner(", ", "", length() > ELEMENTS_SHOWN ? ", ..." : "");
    for (int i = 0; i < Math.min(length(), ELEMENTS_SHOWN); i++) {
      values.add(numberText(type, bits(i)));
    }
    return type.cdlName() + " " + name + " = " + values;
  }
}
