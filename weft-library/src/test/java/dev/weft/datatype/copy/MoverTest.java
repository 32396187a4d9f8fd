package dev.weft.datatype.copy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.Packing;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.RandomLayout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/// Random layouts on both sides, checked against a model that moves one byte at a time.
@ParameterizedClass(name = "kernels always ready: {0}")
@ValueSource(booleans = {false, true})
class MoverTest {
  private final Random random = new Random(2);
  private final Mover mover = Mover.forThisThread();

  @Parameter boolean alwaysReady;

  @BeforeEach
  void chooseKernels() {
    Kernel.alwaysReady = alwaysReady;
  }

  @AfterAll
  static void letKernelsWarmUp() {
    Kernel.alwaysReady = false;
  }

  /// A conversion, and what it does to the bytes of one element each way.
  private record Rule(
      Conversion conversion,
      int memoryWidth,
      int storedWidth,
      UnaryOperator<byte[]> encode,
      UnaryOperator<byte[]> decode) {}

  private static final List<Rule> RULES =
      List.of(
          new Rule(Conversion.NONE, 1, 1, bytes -> bytes, bytes -> bytes),
          swap(Datatype.SHORT),
          swap(Datatype.INT),
          swap(Datatype.DOUBLE),
          new Rule(
              Conversion.bigEndian(Datatype.INT, Datatype.SHORT, 77),
              4,
              2,
              bytes -> {
                int value = inMemory(bytes).getInt();
                return ByteBuffer.allocate(2)
                    .putShort((short) (value == (short) value ? value : 77))
                    .array();
              },
              bytes -> inMemory(new byte[4]).putInt(ByteBuffer.wrap(bytes).getShort()).array()),
          new Rule(
              Conversion.bigEndian(Datatype.SHORT, Datatype.LONG, 77),
              2,
              8,
              bytes -> ByteBuffer.allocate(8).putLong(inMemory(bytes).getShort()).array(),
              bytes -> {
                long value = ByteBuffer.wrap(bytes).getLong();
                return inMemory(new byte[2])
                    .putShort((short) (value == (short) value ? value : 77))
                    .array();
              }));

  private static ByteBuffer inMemory(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  private static Rule swap(Datatype type) {
    UnaryOperator<byte[]> reverse =
        bytes -> {
          var reversed = new byte[bytes.length];
          for (int i = 0; i < bytes.length; i++) {
            reversed[i] = bytes[Conversion.LITTLE_ENDIAN ? bytes.length - 1 - i : i];
          }
          return reversed;
        };
    return new Rule(
        Conversion.bigEndian(type, type, 0),
        (int) type.size(),
        (int) type.size(),
        reverse,
        reverse);
  }

  /// Random bytes under a layout, and a copy of them that the model changes.
  private final class Side {
    final Region region;
    final int[] indices;
    final byte[] expected;

    Side(RandomLayout model) {
      int base = 8 - model.low();
      indices = model.shift(base).offsets;
      int words = (base + model.high()) / 8 + 2;
      expected = new byte[8 * words];
      for (int index : indices) {
        expected[index] = (byte) (random.nextInt(3) == 0 ? 0 : random.nextInt());
      }
      MemorySegment memory =
          switch (random.nextInt(12)) {
            case 0 -> MemorySegment.ofArray(new byte[8 * words]);
            case 1 -> MemorySegment.ofArray(new double[words + 1]).asSlice(8);
            case 2, 3, 4, 5 -> MemorySegment.ofArray(new float[2 * words]);
            default -> Arena.ofAuto().allocate(8L * words);
          };
      region = Region.of(memory.copyFrom(MemorySegment.ofArray(expected)), base, model.layout);
    }

    byte[] get(int position, int length) {
      var bytes = new byte[length];
      for (int i = 0; i < length; i++) {
        bytes[i] = expected[indices[position + i]];
      }
      return bytes;
    }

    void verify() {
      assertArrayEquals(expected, region.memory.toArray(JAVA_BYTE), region.layout().toString());
    }
  }

  /// A random layout with at least `bytes` of data.
  private RandomLayout layoutOf(int bytes) {
    int longest = List.of(1, 3, 8, 40, 600).get(random.nextInt(5));
    RandomLayout item =
        RandomLayout.of(random, random.nextInt(3), 1 << random.nextInt(4), longest, false);
    if (item.offsets.length == 0 || random.nextInt(4) == 0) {
      return RandomLayout.run(3, bytes);
    }
    return item.repeat(
        Math.ceilDiv(bytes, item.offsets.length), item.high() - item.low() + random.nextInt(9));
  }

  private void checkBothWays(RandomLayout memoryLayout, Rule rule, boolean wholly) {
    int size = memoryLayout.offsets.length / rule.memoryWidth * rule.storedWidth;
    int from = wholly ? 0 : random.nextInt(size / 2 + 1);
    int to = wholly ? size : random.nextInt(from, size + 1);
    int at = random.nextBoolean() ? from : random.nextInt(20);
    RandomLayout storedLayout = layoutOf(at + to - from + 8);

    var memory = new Side(memoryLayout);
    var stored = new Side(storedLayout);
    mover.encode(memory.region, from, stored.region, at, to - from, rule.conversion);
    for (int i = from; i < to; i++) {
      byte[] element =
          rule.encode.apply(memory.get(i / rule.storedWidth * rule.memoryWidth, rule.memoryWidth));
      stored.expected[stored.indices[at + i - from]] = element[i % rule.storedWidth];
    }
    stored.verify();
    memory.verify();

    stored = new Side(storedLayout);
    int first = from / rule.storedWidth;
    int count = (to - from) / rule.storedWidth;
    mover.decode(
        stored.region,
        at,
        memory.region,
        (long) first * rule.storedWidth,
        (long) count * rule.storedWidth,
        rule.conversion);
    for (int i = 0; i < count; i++) {
      byte[] element = rule.decode.apply(stored.get(at + i * rule.storedWidth, rule.storedWidth));
      for (int k = 0; k < element.length; k++) {
        memory.expected[memory.indices[(first + i) * rule.memoryWidth + k]] = element[k];
      }
    }
    memory.verify();
    stored.verify();
  }

  @Test
  void anyRangeMovesBetweenAnyTwoLayoutsAndNothingElseChanges() {
    for (int i = 0; i < 450; i++) {
      checkBothWays(
          layoutOf(random.nextInt(1, i % 7 == 0 ? 80_000 : 3000)),
          RULES.get(i % RULES.size()),
          i % 5 == 0);
    }
  }

  @Test
  void cellsOfAnySizeMoveAtSmallStrides() {
    for (int cell : new int[] {1, 2, 4, 6, 8, 9, 12, 16, 25, 32, 46, 48, 63, 64, 72}) {
      for (int step : new int[] {-2, 2, 4, 5}) {
        for (Rule rule : RULES.subList(0, 4)) {
          checkBothWays(
              RandomLayout.run(0, cell).repeat(random.nextInt(64, 300), step * cell), rule, true);
        }
      }
    }
  }

  @Test
  void aTableOfShortRunsMovesTheSameWhenItIsReused() {
    for (int i = 0; i < 60; i++) {
      int longest = List.of(1, 2, 8).get(random.nextInt(3));
      RandomLayout table =
          RandomLayout.table(
              random, random.nextInt(20, 1500), 1 << random.nextInt(4), longest, i % 4 == 0);
      checkBothWays(
          table.repeat(3, table.high() - table.low()), RULES.get(i % RULES.size()), i % 5 == 0);
    }
  }

  @Test
  void aLargeSourceIsFetchedInChunksWithTheSameResult() {
    for (Rule rule : RULES) {
      checkBothWays(RandomLayout.run(0, 24).repeat(4000, 40).repeat(2, 2 << 20), rule, false);
    }
  }

  @Test
  void aShuffledTableMayReachOutsideItsMemory() {
    RandomLayout table = RandomLayout.table(random, 3000, 4, 2, false);
    int last = IntStream.range(0, 40).map(i -> table.offsets[i] - table.low()).max().orElseThrow();
    var memory = new byte[last + 1];
    random.nextBytes(memory);
    var packed = new byte[40];
    Region source = Region.of(MemorySegment.ofArray(memory), -table.low(), table.layout);
    mover.copy(source, 0, Region.of(Buf.of(packed)), 0, packed.length);
    for (int i = 0; i < packed.length; i++) {
      assertThat(packed[i]).isEqualTo(memory[table.offsets[i] - table.low()]);
    }
  }

  private RandomLayout transposing(int cell) {
    int lanes = random.nextInt(2, 70);
    int laneStride = cell * List.of(1, 1, -1, 2).get(random.nextInt(4));
    int cells = random.nextInt(66, random.nextInt(4) == 0 ? 400 : 90);
    int cellStride = 4096;
    RandomLayout lane = RandomLayout.run(0, cell).repeat(cells, cellStride);
    if (random.nextBoolean()) {
      lane = lane.repeat(2, -cells * cellStride);
    }
    RandomLayout group = lane.repeat(lanes, laneStride);
    RandomLayout layout = group.repeat(random.nextInt(1, 3), group.high() - group.low());
    assertThat(Mover.bestChunk(layout.layout)).isPositive();
    return layout;
  }

  @Test
  void transposingLayoutsMoveInTilesWithTheSameResult() {
    for (int i = 0; i < 42; i++) {
      Rule rule = RULES.get(i % RULES.size());
      int cell = List.of(rule.memoryWidth, rule.memoryWidth, 8, 12).get(random.nextInt(4));
      checkBothWays(transposing(cell), rule, i % 5 == 0);
    }
  }

  @Test
  void aCopyMayTransposeOnEitherSideOrBoth() {
    for (int i = 0; i < 12; i++) {
      var source = new Side(i % 3 == 0 ? layoutOf(50_000) : transposing(4));
      var target = new Side(i % 3 == 1 ? layoutOf(50_000) : transposing(8));
      int bytes = Math.min(source.indices.length, target.indices.length) - 5;
      mover.copy(source.region, 5, target.region, 3, bytes);
      for (int k = 0; k < bytes; k++) {
        target.expected[target.indices[3 + k]] = source.expected[source.indices[5 + k]];
      }
      target.verify();
    }
  }

  @Test
  void aRepeatedValueFillsAnyLayout() {
    for (int i = 0; i < 50; i++) {
      var target = new Side(layoutOf(random.nextInt(1, 40_000)));
      var value = new Side(RandomLayout.run(0, random.nextInt(1, 13)));
      int start = random.nextInt(9);
      mover.copy(
          value.region.withLayout(value.region.layout().repeat(1L << 40, 0)),
          start,
          target.region,
          0,
          target.indices.length);
      for (int k = 0; k < target.indices.length; k++) {
        target.expected[target.indices[k]] = value.get((start + k) % value.indices.length, 1)[0];
      }
      target.verify();
    }
  }

  @Test
  void swappingInPlaceLeavesACutElementAndTheRestAlone() {
    Datatype mixed = Datatype.SHORT_INT;
    for (int i = 0; i < 30; i++) {
      Datatype type = List.of(Datatype.SHORT, Datatype.DOUBLE, mixed).get(i % 3);
      int items = random.nextInt(1, 6000);
      int whole = items * (int) type.size();
      var memory = new Side(layoutOf(whole + 8));
      mover.swapInPlace(memory.region, whole + 1, Conversion.external32(type));
      var typed = new byte[items * (int) type.extent()];
      Packing.NATIVE.unpack(memory.get(0, whole), Buf.of(typed, 0, items, type));
      byte[] swapped = Packing.EXTERNAL32.pack(Buf.of(typed, 0, items, type));
      for (int k = 0; k < whole; k++) {
        memory.expected[memory.indices[k]] = swapped[k];
      }
      memory.verify();
    }
  }

  @Test
  void aRangeBeyondEitherSideIsRefusedBeforeAnythingMoves() {
    var target = new byte[16];
    Region to = Region.of(Buf.of(target, 0, 8));
    Region from = Region.of(Buf.of(new int[] {-1, -1, -1}));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> mover.copy(from, 0, to, 0, 12));
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> mover.encode(from, 8, to, 0, 8, Conversion.NONE));
    assertThatIllegalArgumentException()
        .isThrownBy(() ->
            mover.decode(from, 0, to, 0, 3, Conversion.bigEndian(Datatype.INT, Datatype.SHORT, 0)));
    assertThat(target).containsOnly(0);
  }

  @Test
  void theMoverDoesNotKeepMemoryAlive() {
    var data = new WeakReference<>(packedOnce());
    System.gc();
    assertThat(data.get()).isNull();
  }

  private static int[] packedOnce() {
    var data = new int[100];
    Packing.NATIVE.pack(Buf.of(data, 0, 1, Datatype.vector(50, 1, 2, Datatype.INT)));
    return data;
  }

  @Test
  void onlyTransposingLayoutsAskForLargeChunks() {
    Layout columnMajor =
        Layout.run(0, 4).repeat(256, 4 * 65536).repeat(512, 4 * 128).repeat(128, 4);
    assertThat(Mover.bestChunk(columnMajor)).isEqualTo(8 << 20);
    assertThat(Mover.bestChunk(Layout.run(0, 4).repeat(1 << 20, 8))).isZero();
    Layout threeInterleaved = Layout.run(0, 4).repeat(1 << 20, 12).repeat(3, 4);
    assertThat(Mover.bestChunk(threeInterleaved)).isZero();
  }
}
