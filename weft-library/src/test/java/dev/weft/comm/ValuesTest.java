package dev.weft.comm;

import static dev.weft.comm.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Weft;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// What is the same on every engine because no engine has a part in it: operators, groups and
/// grids.
class ValuesTest {
  private static final Map<Op, BinaryOperator<BigInteger>> ON_INTEGERS =
      Map.of(
          Op.SUM, BigInteger::add,
          Op.PROD, BigInteger::multiply,
          Op.MIN, BigInteger::min,
          Op.MAX, BigInteger::max,
          Op.BAND, BigInteger::and,
          Op.BOR, BigInteger::or,
          Op.BXOR, BigInteger::xor,
          Op.LAND, (a, b) -> truth(a.signum() != 0 && b.signum() != 0),
          Op.LOR, (a, b) -> truth(a.signum() != 0 || b.signum() != 0),
          Op.LXOR, (a, b) -> truth((a.signum() != 0) != (b.signum() != 0)));

  private static final Map<Op, DoubleBinaryOperator> ON_REALS =
      Map.of(Op.SUM, Double::sum, Op.PROD, (a, b) -> a * b, Op.MIN, Math::min, Op.MAX, Math::max);

  @Test
  void integerOperatorsAgreeWithBigIntegers() {
    Random random = new Random(3);
    List<Datatype> signed = List.of(Datatype.BYTE, Datatype.SHORT, Datatype.INT, Datatype.LONG);
    List<Datatype> unsigned =
        List.of(Datatype.UBYTE, Datatype.USHORT, Datatype.UINT, Datatype.ULONG);
    for (int i = 0; i < 8; i++) {
      Datatype type = i < 4 ? signed.get(i) : unsigned.get(i - 4);
      boolean hasSign = i < 4;
      int width = (int) type.size();
      byte[][] inputs = new byte[2][40 * width];
      random.nextBytes(inputs[0]);
      random.nextBytes(inputs[1]);
      MemorySegment.ofArray(inputs[0]).asSlice(0, 2L * width).fill((byte) 0);
      MemorySegment.ofArray(inputs[1]).asSlice(width, 2L * width).fill((byte) 0);
      ON_INTEGERS.forEach((op, model) -> {
        byte[] result = reduce(inputs, type, op);
        for (int at = 0; at < result.length; at += width) {
          BigInteger expected =
              model.apply(
                  number(inputs[0], at, width, hasSign), number(inputs[1], at, width, hasSign));
          assertThat(number(result, at, width, false))
              .as("%s of %s", op, type)
              .isEqualTo(expected.mod(BigInteger.TWO.pow(8 * width)));
        }
      });
    }
  }

  @Test
  void realOperatorsAgreeWithJava() {
    double[][] inputs = {
      {1.5, -0.0, Double.NaN, 3, -2}, {-2.25, 0.0, 1, Double.NEGATIVE_INFINITY, 8}
    };
    ON_REALS.forEach((op, model) ->
        Weft.run(
            2,
            comm -> {
              double[] doubles = inputs[comm.rank()].clone();
              float[] floats = new float[doubles.length];
              IntStream.range(0, floats.length).forEach(i -> floats[i] = (float) doubles[i]);
              comm.allreduce(Buf.of(doubles), op);
              comm.allreduce(Buf.of(floats), op);
              for (int i = 0; i < doubles.length; i++) {
                Double expected = model.applyAsDouble(inputs[0][i], inputs[1][i]);
                assertThat(List.of(doubles[i], (double) floats[i])).containsOnly(expected);
              }
            }));
  }

  @Test
  void complexNumbersMultiply() {
    Weft.run(
        2,
        comm -> {
          float[] z = comm.rank() == 0 ? new float[] {1, 2} : new float[] {3, 4};
          comm.allreduce(Buf.of(z, 0, 1, Datatype.FLOAT_COMPLEX), Op.PROD);
          assertThat(z).containsExactly(-5, 10);
        });
  }

  @Test
  void aPaddedPairKeepsItsIndex() {
    byte[][] inputs = {pair(2.5, 7), pair(2.5, 3)};
    assertThat(reduce(inputs, Datatype.DOUBLE_INT, Op.MAXLOC)).isEqualTo(pair(2.5, 3));
    inputs[0] = pair(-1, 7);
    assertThat(reduce(inputs, Datatype.DOUBLE_INT, Op.MINLOC)).isEqualTo(pair(-1, 7));
  }

  @Test
  void groupsAreOrderedSets() {
    Group all = new Group(new int[] {0, 1, 2, 3, 4, 5}, 4);
    Group some = all.include(4, 1, 3);
    Group even = all.includeRange(0, 5, 2);
    assertThat(some.rank()).hasValue(0);
    assertThat(some.union(even).members).containsExactly(4, 1, 3, 0, 2);
    assertThat(even.intersection(some).members).containsExactly(4);
    assertThat(some.difference(even).members).containsExactly(1, 3);
    assertThat(all.excludeRange(5, 0, -2)).isEqualTo(even);
    assertThat(all.exclude(4).rank()).isEmpty();
    assertThat(some.translate(new int[] {0, 1}, even)).containsExactly(2, Comm.PROC_NULL);
    assertThat(some.compare(all.include(1, 3, 4))).isEqualTo(Similarity.SIMILAR);
    assertFails(ErrorClass.RANK, () -> all.include(1, 1));
    assertFails(ErrorClass.RANK, () -> all.includeRange(0, Integer.MAX_VALUE, 1));
    assertFails(ErrorClass.ARG, () -> all.includeRange(0, 3, -1));
  }

  /// The examples of `MPI_Dims_create` in the standard, and harder ones.
  @Test
  void gridsAreAsSquareAsTheyCanBe() {
    assertThat(Grid.balance(6, 0, 0)).containsExactly(3, 2);
    assertThat(Grid.balance(7, 0, 0)).containsExactly(7, 1);
    assertThat(Grid.balance(6, 0, 3, 0)).containsExactly(2, 3, 1);
    assertThat(Grid.balance(72, 0, 0)).containsExactly(9, 8);
    assertThat(Grid.balance(640, 0, 0, 0)).containsExactly(10, 8, 8);
    assertFails(ErrorClass.DIMS, () -> Grid.balance(7, 0, 3, 0));
  }

  @Test
  void sharesTileTheirRange() {
    assertThat(IntStream.range(0, 4).mapToObj(part -> Share.of(6, 4, part)))
        .containsExactly(new Share(0, 2), new Share(2, 2), new Share(4, 1), new Share(5, 1));
  }

  private static byte[] reduce(byte[][] inputs, Datatype type, Op op) {
    byte[] result = new byte[inputs[0].length];
    long count = result.length / type.extent();
    Weft.run(
        2,
        comm ->
            comm.reduce(
                Buf.of(inputs[comm.rank()], 0, count, type),
                Buf.of(result, 0, count, type),
                op,
                0));
    return result;
  }

  private static byte[] pair(double value, int index) {
    return ByteBuffer.allocate(16)
        .order(ByteOrder.nativeOrder())
        .putDouble(value)
        .putInt(index)
        .array();
  }

  private static BigInteger number(byte[] bytes, int at, int width, boolean signed) {
    byte[] bigEndian = new byte[width];
    boolean reversed = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
    IntStream.range(0, width)
        .forEach(i -> bigEndian[i] = bytes[at + (reversed ? width - 1 - i : i)]);
    return signed ? new BigInteger(bigEndian) : new BigInteger(1, bigEndian);
  }

  private static BigInteger truth(boolean value) {
    return value ? BigInteger.ONE : BigInteger.ZERO;
  }
}
