package dev.weft.datatype;

import static dev.weft.datatype.Datatype.BYTE;
import static dev.weft.datatype.Datatype.CHAR;
import static dev.weft.datatype.Datatype.DOUBLE;
import static dev.weft.datatype.Datatype.FLOAT;
import static dev.weft.datatype.Datatype.INT;
import static dev.weft.datatype.Datatype.contiguous;
import static dev.weft.datatype.Datatype.hindexed;
import static dev.weft.datatype.Datatype.indexed;
import static dev.weft.datatype.Datatype.struct;
import static dev.weft.datatype.Datatype.vector;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weft.datatype.type.Types;
import java.lang.foreign.MemoryLayout;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DatatypeTest {
  private static long[] of(long... values) {
    return values;
  }

  private static Datatype[] types(Datatype... types) {
    return types;
  }

  private static void assertBounds(Datatype type, long size, long lowerBound, long extent) {
    assertThat(of(type.size(), type.lowerBound(), type.extent()))
        .containsExactly(size, lowerBound, extent);
  }

  /// Which of the ints 0, 1, 2 ... the items pick.
  private static int[] picked(long count, Datatype type) {
    Buf source = Buf.of(IntStream.range(0, 64).toArray(), 0, count, type);
    var values = new int[(int) source.byteSize() / Integer.BYTES];
    Packing.NATIVE.unpack(Packing.NATIVE.pack(source), Buf.of(values));
    return values;
  }

  @Test
  void boundsAreThoseOfMpi() {
    assertBounds(hindexed(of(1), of(1), hindexed(of(1), of(3), BYTE)), 1, 4, 1);
    Datatype four = struct(of(3, 1), of(0, 24), types(DOUBLE, DOUBLE));
    assertBounds(four, 32, 0, 32);
    assertBounds(contiguous(3, four), 96, 0, 96);
    assertBounds(struct(of(1, 1), of(0, 8), types(DOUBLE, CHAR)), 9, 0, 16);
    assertBounds(contiguous(2, INT.resized(-3, 9)), 8, -3, 18);
    assertThat(contiguous(2, INT.resized(-3, 9)).trueExtent()).isEqualTo(13);
  }

  @Test
  void pairsAreLaidOutAsInC() {
    assertBounds(Datatype.SHORT_INT, 6, 0, 8);
    assertBounds(Datatype.FLOAT_INT, 8, 0, 8);
    assertBounds(Datatype.LONG_INT, 12, 0, 16);
    assertBounds(Datatype.DOUBLE_DOUBLE, 16, 0, 16);
  }

  @Test
  void overlappingElementsAreNotPackedAsIfContiguous() {
    assertThat(picked(3, contiguous(4, INT).resized(0, 4)))
        .containsExactly(0, 1, 2, 3, 1, 2, 3, 4, 2, 3, 4, 5);
    assertThat(picked(1, vector(4, 1, 0, INT))).containsExactly(0, 0, 0, 0);
  }

  @Test
  void emptyBlocksDoNotAffectBounds() {
    assertBounds(indexed(of(0, 2, 0), of(0, 3, 9), INT), 8, 12, 8);
    assertBounds(indexed(of(0, 0), of(3, 9), INT), 0, 0, 0);
    Datatype oneInt = struct(of(1, 1), of(0, 40), types(INT, vector(0, 1, 2, DOUBLE)));
    assertBounds(oneInt, 4, 0, 4);
    assertThat(picked(2, oneInt)).containsExactly(0, 1);
    assertThat(Types.basic(oneInt)).isSameAs(INT);
  }

  @Test
  void aDistributedArrayCanMixBlockAndCyclic() {
    Distribution[] distributions = {Distribution.cyclic(), Distribution.block()};
    for (int rank = 0; rank < 4; rank++) {
      Datatype part = Datatype.darray(4, rank, of(5, 6), distributions, new int[] {2, 2}, INT);
      assertBounds(part, rank < 2 ? 36 : 24, 0, 120);
      if (rank == 1) {
        assertThat(picked(1, part)).containsExactly(3, 4, 5, 15, 16, 17, 27, 28, 29);
      }
    }
  }

  @Test
  void aMemoryLayoutKeepsItsValuesAndItsSize() {
    var particle =
        MemoryLayout.structLayout(
            JAVA_BYTE,
            MemoryLayout.paddingLayout(7),
            MemoryLayout.sequenceLayout(3, JAVA_DOUBLE),
            JAVA_INT,
            MemoryLayout.paddingLayout(12));
    assertThat(Datatype.of(particle))
        .isEqualTo(struct(of(1, 3, 1), of(0, 8, 32), types(BYTE, DOUBLE, INT)).resized(0, 48));
    assertThat(Datatype.of(JAVA_INT)).isSameAs(INT);
    assertBounds(Datatype.of(MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_INT)), 12, 0, 12);
  }

  @Test
  void aMemoryLayoutWithoutAMeaningElsewhereIsRefused() {
    var foreign =
        ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
            ? ByteOrder.LITTLE_ENDIAN
            : ByteOrder.BIG_ENDIAN;
    assertRefused(() -> Datatype.of(JAVA_INT.withOrder(foreign)), "byte order");
    assertRefused(() -> Datatype.of(MemoryLayout.unionLayout(JAVA_INT, JAVA_BYTE)), "union");
    assertRefused(() -> Datatype.of(ADDRESS), "address");
  }

  @Test
  void typesAreEqualByWhatTheyDescribe() {
    assertThat(contiguous(4, INT))
        .isEqualTo(vector(2, 2, 2, INT))
        .hasSameHashCodeAs(vector(2, 2, 2, INT))
        .isNotEqualTo(contiguous(4, FLOAT))
        .isNotEqualTo(contiguous(4, INT).resized(0, 20))
        .isNotEqualTo(vector(4, 1, 2, INT));
    assertThat(indexed(of(1, 1, 1), of(0, 2, 4), INT)).isEqualTo(vector(3, 1, 2, INT));
    assertThat(contiguous(1, INT)).isNotEqualTo(INT);
  }

  @Test
  void changingAnArgumentLaterChangesNothing() {
    long[] displacements = {5, 1, 2};
    Datatype type = Datatype.indexedBlock(1, displacements, INT);
    displacements[0] = 9;
    assertThat(picked(1, type)).containsExactly(5, 1, 2);
    assertThat(type).hasToString("indexedBlock(1, [5, 1, 2], INT)");
  }

  @Test
  void toStringShowsTheCallsAndStaysShort() {
    assertThat(vector(3, 2, 5, DOUBLE).resized(0, 8))
        .hasToString("resized(0, 8, vector(3, 2, 5, DOUBLE))");
    assertThat(Datatype.indexedBlock(1, LongStream.range(0, 1000).toArray(), INT))
        .hasToString("indexedBlock(1, [0, 1, 2, 3, 4, 5, 6, 7, ... 1000 in all], INT)");
    Datatype doubled = BYTE;
    for (int i = 0; i < 50; i++) {
      doubled = struct(of(1, 1), of(0, doubled.extent()), types(doubled, doubled));
    }
    assertThat(doubled.toString()).hasSizeLessThan(1000);
  }

  @Test
  void badArgumentsAreNamed() {
    assertRefused(() -> contiguous(-1, INT), "count is -1");
    assertRefused(() -> vector(1, -2, 1, INT), "block length is -2");
    assertRefused(
        () -> indexed(of(1), of(1, 2), INT), "lengths has 1 entries, but displacements has 2");
    assertRefused(
        () -> Datatype.subarray(of(4, 4), of(2, 3), of(0, 2), INT),
        "dimension 1: start 2 and subsize 3");
    Distribution[] block = {Distribution.block(2)};
    assertRefused(
        () -> Datatype.darray(2, 0, of(5), block, new int[] {2}, INT),
        "2 blocks of 2 do not cover size 5");
    assertRefused(
        () -> Datatype.darray(4, 0, of(5), block, new int[] {3}, INT),
        "[3] does not hold exactly 4 ranks");
    assertRefused(() -> Datatype.darray(3, 3, of(5), block, new int[] {3}, INT), "rank 3");
    assertRefused(
        () ->
            Datatype.darray(
                2, 0, of(5), new Distribution[] {Distribution.none()}, new int[] {2}, INT),
        "not distributed");
  }

  @Test
  void sizesBeyond64BitsAreRefused() {
    assertRefused(() -> contiguous(1L << 61, DOUBLE), "64 bits");
    assertRefused(() -> vector(1L << 61, 1, 0, DOUBLE), "64 bits");
    assertRefused(() -> Datatype.hvector(3, 1, 1L << 62, BYTE), "64 bits");
    assertRefused(
        () -> hindexed(of(1, 1), of(Long.MIN_VALUE / 2, Long.MAX_VALUE / 2 + 9), BYTE), "64 bits");
    assertRefused(() -> INT.resized(Long.MAX_VALUE, 4), "64 bits");
  }

  private static void assertRefused(Runnable call, String reason) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(reason);
  }
}
