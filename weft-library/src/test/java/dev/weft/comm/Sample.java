package dev.weft.comm;

import static dev.weft.datatype.Datatype.INT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/// Some ints in one of several kinds of memory and layout. The memory's other ints are [#GAP].
///
/// @param places where each value lies in `memory`, worked out without the datatype
@SuppressWarnings("ArrayRecordComponent")
record Sample(MemorySegment memory, int[] places, long count, Datatype type) {
  static final int GAP = -7;

  enum Shape {
    ROW,
    EVERY_OTHER,
    BACKWARDS,
    PAIRS_WITH_GAPS
  }

  /// Room for an even number of ints. `variant` chooses the layout and the kind of memory.
  static Sample room(int variant, int length, Arena confined) {
    Shape shape = Shape.values()[variant % 4];
    int span = 2 * length + 2;
    MemorySegment memory =
        switch (variant / 4 % 3) {
          case 0 -> MemorySegment.ofArray(new int[span]);
          case 1 -> Arena.ofAuto().allocate(JAVA_INT, span);
          default -> confined.allocate(JAVA_INT, span);
        };
    for (int i = 0; i < span; i++) {
      memory.setAtIndex(JAVA_INT, i, GAP);
    }
    return in(memory, shape, length);
  }

  static Sample in(MemorySegment memory, Shape shape, int length) {
    IntStream indices = IntStream.range(0, length);
    return switch (shape) {
      case ROW -> new Sample(memory, indices.toArray(), length, INT);
      case EVERY_OTHER ->
          new Sample(memory, indices.map(i -> 2 * i).toArray(), length, INT.resized(0, 8));
      case BACKWARDS -> {
        int[] places = indices.map(i -> length - i).toArray();
        long[] displacements = Arrays.stream(places).asLongStream().toArray();
        yield new Sample(memory, places, 1, Datatype.indexedBlock(1, displacements, INT));
      }
      case PAIRS_WITH_GAPS ->
          new Sample(
              memory,
              indices.map(i -> i / 2 * 3 + i % 2).toArray(),
              1,
              Datatype.vector(length / 2, 2, 3, INT));
    };
  }

  Buf buf() {
    return Buf.of(memory, count, type);
  }

  /// Sets the values to `first`, `first + 1` and so on.
  Sample fill(int first) {
    for (int i = 0; i < places.length; i++) {
      memory.setAtIndex(JAVA_INT, places[i], first + i);
    }
    return this;
  }

  /// Checks for what [#fill] stores, and that the gaps are untouched.
  void assertHolds(int first) {
    int[] expected = new int[(int) memory.byteSize() / Integer.BYTES];
    Arrays.fill(expected, GAP);
    for (int i = 0; i < places.length; i++) {
      expected[places[i]] = first + i;
    }
    assertThat(Arrays.mismatch(memory.toArray(JAVA_INT), expected))
        .as("first wrong int in %s", type)
        .isEqualTo(-1);
  }
}
