package dev.weft.datatype.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// Every pair of numeric types, checked against exact decimal arithmetic.
class ConversionTest {
  private static final long REPLACEMENT = 0x55;
  private static final List<Datatype> UNSIGNED =
      List.of(Datatype.UBYTE, Datatype.USHORT, Datatype.UINT, Datatype.ULONG);
  static final List<Datatype> NUMBERS =
      List.of(
          Datatype.BYTE,
          Datatype.UBYTE,
          Datatype.SHORT,
          Datatype.USHORT,
          Datatype.INT,
          Datatype.UINT,
          Datatype.LONG,
          Datatype.ULONG,
          Datatype.FLOAT,
          Datatype.DOUBLE);

  @Test
  void everyPairConvertsBothWaysAsTheModelDoes() {
    for (Datatype from : NUMBERS) {
      for (Datatype to : NUMBERS) {
        check(from, to, true);
        check(from, to, false);
      }
    }
  }

  @Test
  void oneDoubleTooLargeForAFloatIsFoundAmongManyThatFit() {
    Conversion conversion = Conversion.bigEndian(Datatype.DOUBLE, Datatype.FLOAT, REPLACEMENT);
    var values = new double[5000];
    var stored = ByteBuffer.allocate(Float.BYTES * values.length);
    for (int i = 0; i < values.length; i += 7) {
      Arrays.fill(values, i % 2 == 0 ? Double.NaN : 1e-40);
      values[i] = Math.nextUp((double) Float.MAX_VALUE) * (i % 3 == 0 ? -1 : 1);
      Region target = Region.of(Buf.of(stored));
      assertEquals(
          1,
          Mover.forThisThread()
              .encode(Region.of(Buf.of(values)), 0, target, 0, target.size(), conversion));
      assertEquals(REPLACEMENT, stored.getInt(Float.BYTES * i));
    }
  }

  @Test
  void textMovesBitForBitAndNeverBecomesNumbers() {
    assertThat(Conversion.bigEndian(Datatype.BYTE, Datatype.CHAR, 0)).isSameAs(Conversion.NONE);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Conversion.bigEndian(Datatype.INT, Datatype.CHAR, 0))
        .withMessage("INT in memory cannot be stored as CHAR");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Conversion.bigEndian(Datatype.BOOLEAN, Datatype.BYTE, 0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Conversion.bigEndian(Datatype.FLOAT_COMPLEX, Datatype.DOUBLE, 0));
  }

  private static void check(Datatype from, Datatype to, boolean encoding) {
    List<Long> samples = samples(from);
    var in =
        ByteBuffer.allocate(samples.size() * (int) from.size())
            .order(encoding ? ByteOrder.nativeOrder() : ByteOrder.BIG_ENDIAN);
    var out =
        ByteBuffer.allocate(samples.size() * (int) to.size())
            .order(encoding ? ByteOrder.BIG_ENDIAN : ByteOrder.nativeOrder());
    samples.forEach(bits -> put(in, from, bits));
    Region source = Region.of(Buf.of(in.array()));
    Region target = Region.of(Buf.of(out.array()));
    Mover mover = Mover.forThisThread();
    long outOfRange =
        encoding
            ? mover.encode(
                source, 0, target, 0, target.size(), Conversion.bigEndian(from, to, REPLACEMENT))
            : mover.decode(
                source, 0, target, 0, source.size(), Conversion.bigEndian(to, from, REPLACEMENT));
    for (long bits : samples) {
      long actual = get(out, to);
      long expected = truncated(model(from, bits, to).orElse(REPLACEMENT), to);
      boolean bothNan =
          Double.isNaN(approximate(to, actual)) && Double.isNaN(approximate(to, expected));
      assertEquals(
          expected, bothNan ? expected : actual, () -> "%s %x to %s".formatted(from, bits, to));
    }
    assertEquals(
        samples.stream().filter(bits -> model(from, bits, to).isEmpty()).count(), outOfRange);
  }

  /// The bits of the converted value, or nothing if it is out of range.
  private static OptionalLong model(Datatype from, long bits, Datatype to) {
    if (from.equals(to)) {
      return OptionalLong.of(bits);
    }
    double approximate = approximate(from, bits);
    if (isFloating(from)
        && (!Double.isFinite(approximate) || (approximate == 0 && isFloating(to)))) {
      boolean fits =
          to.equals(Datatype.DOUBLE)
              || (to.equals(Datatype.FLOAT) && !Double.isInfinite(approximate));
      return fits ? OptionalLong.of(floatingBits(to, approximate)) : OptionalLong.empty();
    }
    BigDecimal value =
        isFloating(from) ? new BigDecimal(approximate) : new BigDecimal(integer(from, bits));
    if (to.equals(Datatype.DOUBLE)) {
      return OptionalLong.of(Double.doubleToRawLongBits(value.doubleValue()));
    }
    if (to.equals(Datatype.FLOAT)) {
      boolean fits = value.abs().compareTo(new BigDecimal(Float.MAX_VALUE)) <= 0;
      return fits
          ? OptionalLong.of(Float.floatToRawIntBits(value.floatValue()))
          : OptionalLong.empty();
    }
    long least = UNSIGNED.contains(to) ? 0 : 1L << (8 * to.size() - 1);
    boolean fits =
        value.compareTo(new BigDecimal(integer(to, least))) >= 0
            && value.compareTo(new BigDecimal(integer(to, least - 1))) <= 0;
    return fits ? OptionalLong.of(value.toBigInteger().longValue()) : OptionalLong.empty();
  }

  /// The values at and around each type's limits, those that round badly, and random ones.
  private static List<Long> samples(Datatype type) {
    var samples = new ArrayList<Long>();
    for (int power : new int[] {0, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64}) {
      for (int sign : new int[] {1, -1}) {
        double edge = sign * Math.scalb(1.0, power);
        if (isFloating(type)) {
          for (double value :
              new double[] {
                edge,
                edge - 1.5,
                edge - 1,
                edge - 0.5,
                edge + 0.5,
                Math.nextDown(edge),
                Math.nextUp(edge),
                Math.nextDown((float) edge)
              }) {
            samples.add(floatingBits(type, value));
          }
        } else {
          for (long step : new long[] {-1, 0, 1, (1L << 10) + 1, (1L << 39) + 1}) {
            samples.add(new BigDecimal(edge).longValue() + step);
          }
        }
      }
    }
    double largest = Float.MAX_VALUE;
    for (double value :
        new double[] {
          0,
          Double.NaN,
          Double.POSITIVE_INFINITY,
          largest,
          Math.nextUp(largest),
          Double.MAX_VALUE,
          Double.MIN_VALUE,
          Float.MIN_VALUE
        }) {
      samples.add(floatingBits(type, value));
      samples.add(floatingBits(type, -value));
    }
    new Random(3).longs(50).forEach(samples::add);
    return samples;
  }

  private static boolean isFloating(Datatype type) {
    return type.equals(Datatype.FLOAT) || type.equals(Datatype.DOUBLE);
  }

  private static long floatingBits(Datatype type, double value) {
    return type.equals(Datatype.FLOAT)
        ? Float.floatToRawIntBits((float) value)
        : Double.doubleToRawLongBits(value);
  }

  private static double approximate(Datatype type, long bits) {
    if (!isFloating(type)) {
      return integer(type, bits).doubleValue();
    }
    return type.equals(Datatype.FLOAT)
        ? Float.intBitsToFloat((int) bits)
        : Double.longBitsToDouble(bits);
  }

  private static BigInteger integer(Datatype type, long bits) {
    var value = BigInteger.valueOf(truncated(bits, type));
    return UNSIGNED.contains(type) ? value.mod(BigInteger.TWO.pow(8 * (int) type.size())) : value;
  }

  private static long truncated(long bits, Datatype type) {
    long unused = 64 - 8 * type.size();
    return bits << unused >> unused;
  }

  private static void put(ByteBuffer buffer, Datatype type, long bits) {
    switch ((int) type.size()) {
      case 1 -> buffer.put((byte) bits);
      case 2 -> buffer.putShort((short) bits);
      case 4 -> buffer.putInt((int) bits);
      default -> buffer.putLong(bits);
    }
  }

  private static long get(ByteBuffer buffer, Datatype type) {
    return switch ((int) type.size()) {
      case 1 -> buffer.get();
      case 2 -> buffer.getShort();
      case 4 -> buffer.getInt();
      default -> buffer.getLong();
    };
  }
}
