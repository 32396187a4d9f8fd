package dev.weft.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.datatype.TypeModel.Entry;
import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.type.Types;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Random nested types, checked against their type maps.
class RandomTypesTest {
  private static void forRandomTypes(BiConsumer<TypeModel, Random> check) {
    for (int seed = 0; seed < 1500; seed++) {
      var random = new Random(seed * 7919L);
      TypeModel model = TypeModel.random(random, seed % 5);
      try {
        check.accept(model, random);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed %d: %s".formatted(seed, model.type()), e);
      }
    }
  }

  @Test
  void sizeAndBoundsMatchTheTypeMap() {
    forRandomTypes((model, _) -> {
      Datatype type = model.type();
      assertEquals(model.entries().stream().mapToLong(Entry::width).sum(), type.size());
      assertEquals(model.lowerBound(), type.lowerBound());
      assertEquals(model.extent(), type.extent());
      assertEquals(model.lowerBound() + model.extent(), type.upperBound());
      assertEquals(model.trueLowerBound(), type.trueLowerBound());
      assertEquals(model.trueUpperBound(), type.trueUpperBound());
      assertEquals(model.trueUpperBound() - model.trueLowerBound(), type.trueExtent());
    });
  }

  @Test
  void theSameCallsMakeEqualTypes() {
    for (int seed = 0; seed < 300; seed++) {
      Datatype twin = TypeModel.random(new Random(seed), 3).type();
      assertThat(TypeModel.random(new Random(seed), 3).type())
          .isEqualTo(twin)
          .hasSameHashCodeAs(twin);
    }
  }

  @Test
  void packingAndUnpackingFollowTheTypeMap() {
    forRandomTypes((model, random) -> {
      for (Packing packing : Packing.values()) {
        var sample = Sample.of(model, packing, random);
        byte[] packed = packing.pack(sample.over(sample.memory));
        assertArrayEquals(sample.packed(0, sample.sources.length), packed);
        var unpacked = new byte[sample.memory.length];
        packing.unpack(packed, sample.over(unpacked));
        assertArrayEquals(sample.unpacked(0, packed.length), unpacked);
      }
    });
  }

  /// The swap goes by columns along the outer or the inner array, whichever is longer.
  @ParameterizedTest
  @CsvSource({"2, 1", "2, 9", "9, 2", "3, 3", "700, 5", "3, 4000"})
  void arraysOfStructsInArraysOfStructsAreSwapped(int outer, int inner) {
    Datatype item =
        Datatype.struct(
            new long[] {1, inner, 2},
            new long[] {0, 8, 8 + 8L * inner},
            new Datatype[] {Datatype.LONG, Datatype.SHORT_INT, Datatype.INT});
    var bytes = new byte[outer * (int) item.extent()];
    new Random(1).nextBytes(bytes);
    var memory = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    var packed = ByteBuffer.wrap(Packing.EXTERNAL32.pack(Buf.of(bytes, 0, outer, item)));
    for (int i = 0; i < outer; i++) {
      assertEquals(memory.getLong(), packed.getLong());
      for (int j = 0; j < inner; j++) {
        assertEquals(memory.getShort(), packed.getShort());
        assertEquals(memory.position(memory.position() + 2).getInt(), packed.getInt());
      }
      assertEquals(memory.getInt(), packed.getInt());
      assertEquals(memory.getInt(), packed.getInt());
    }
  }

  @Test
  void anyRangeOfBytesCanBeMovedAlone() {
    forRandomTypes((model, random) -> {
      var sample = Sample.of(model, Packing.EXTERNAL32, random);
      Conversion conversion = Conversion.external32(model.type());
      for (int i = 0; i < 4; i++) {
        int from = random.nextInt(sample.sources.length + 1);
        int to =
            from
                + random.nextInt(
                    Math.min(i < 2 ? 12 : Integer.MAX_VALUE, sample.sources.length - from) + 1);
        var part = new byte[to - from];
        Region stored = Region.of(Buf.of(part));
        Mover.forThisThread()
            .encode(
                Region.of(sample.over(sample.memory)), from, stored, 0, part.length, conversion);
        assertArrayEquals(sample.packed(from, to), part);
        var unpacked = new byte[sample.memory.length];
        Mover.forThisThread()
            .decode(stored, 0, Region.of(sample.over(unpacked)), from, part.length, conversion);
        assertArrayEquals(sample.unpacked(from, to), unpacked);
      }
    });
  }

  @Test
  void elementsAreCountedAtAnyLength() {
    forRandomTypes((model, random) -> {
      List<Entry> entries = model.entries(3);
      int count = random.nextInt(entries.size() + 1);
      long bytes = entries.stream().limit(count).mapToLong(Entry::width).sum();
      assertEquals(count, Types.elements(model.type(), bytes));
      if (count > 0 && entries.get(count - 1).width() > 1) {
        assertEquals(-1, Types.elements(model.type(), bytes - 1));
      }
    });
  }

  @Test
  void fingerprintsAreEqualExactlyWhenTheBasicTypesAre() {
    var bySequence = new HashMap<List<Datatype>, Long>();
    var byFingerprint = new HashMap<Long, List<Datatype>>();
    forRandomTypes((model, random) -> {
      List<Entry> entries =
          model.entries(3).stream().limit(random.nextInt(random.nextBoolean() ? 8 : 500)).toList();
      List<Datatype> sequence = entries.stream().map(Entry::basic).toList();
      long fingerprint =
          Types.fingerprint(model.type(), entries.stream().mapToLong(Entry::width).sum());
      assertEquals(bySequence.computeIfAbsent(sequence, _ -> fingerprint), fingerprint);
      assertEquals(byFingerprint.computeIfAbsent(fingerprint, _ -> sequence), sequence);
    });
  }

  /// Random memory that holds some items, and the index in it of each packed byte.
  private static final class Sample {
    Datatype type;
    int count;
    int base;
    int[] sources;
    byte[] memory;

    static Sample of(TypeModel model, Packing packing, Random random) {
      var sample = new Sample();
      sample.type = model.type();
      sample.count =
          random.nextInt(
              model.entries().size() < 20
                      && Math.abs(model.extent()) < 500
                      && random.nextInt(4) == 0
                  ? 1500
                  : 4);
      boolean swap =
          packing == Packing.EXTERNAL32 && ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
      int[] offsets =
          model.entries(sample.count).stream()
              .flatMapToInt(e ->
                  IntStream.range(0, e.width())
                      .map(i -> (int) e.displacement() + (swap ? i ^ (e.word() - 1) : i)))
              .toArray();
      sample.base = Math.max(0, -Arrays.stream(offsets).min().orElse(0)) + 16;
      sample.sources = Arrays.stream(offsets).map(offset -> offset + sample.base).toArray();
      sample.memory =
          new byte[Math.max(sample.base, Arrays.stream(sample.sources).max().orElse(0)) + 16];
      random.nextBytes(sample.memory);
      return sample;
    }

    Buf over(byte[] array) {
      return Buf.of(array, base, count, type);
    }

    byte[] packed(int from, int to) {
      var packed = new byte[to - from];
      for (int i = from; i < to; i++) {
        packed[i - from] = memory[sources[i]];
      }
      return packed;
    }

    byte[] unpacked(int from, int to) {
      var unpacked = new byte[memory.length];
      for (int i = from; i < to; i++) {
        unpacked[sources[i]] = memory[sources[i]];
      }
      return unpacked;
    }
  }
}
