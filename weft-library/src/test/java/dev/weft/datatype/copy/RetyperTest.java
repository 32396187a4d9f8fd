package dev.weft.datatype.copy;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.datatype.Datatype;
import dev.weft.datatype.layout.Layout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// Numbers convert in the caller's own array as they do in native memory, which is staged.
class RetyperTest {
  private static final int BYTES = 128 << 10;

  private final Random random = new Random(2);

  @Test
  void arraysOfEveryTypeMatchNativeMemoryInAnyRegularLayout() {
    for (Datatype memory : ConversionTest.NUMBERS) {
      for (Datatype stored : ConversionTest.NUMBERS) {
        for (int round = 0; round < 4; round++) {
          compare(memory, stored, round % 2 == 0);
        }
      }
    }
  }

  private void compare(Datatype memory, Datatype stored, boolean encoding) {
    long width = memory.size();
    long skew = random.nextInt(6) == 0 ? 1 : 0;
    long run = width * (1 + random.nextInt(random.nextBoolean() ? 5 : 700));
    long stride = (run + width * random.nextInt(3) + skew) * (random.nextBoolean() ? 1 : -1);
    Layout layout = Layout.run(0, run).repeat(3, stride).repeat(2, 4 * Math.abs(stride));
    long base = width * random.nextInt(9) - layout.low();
    Conversion conversion = Conversion.bigEndian(memory, stored, 0x55);
    long elements = layout.size() / width;
    long first = random.nextLong(elements) * stored.size();
    long bytes = elements * stored.size() - first;

    MemorySegment array = filled(arrayOf(memory)).asSlice(width * random.nextInt(3));
    MemorySegment offHeap = Arena.ofAuto().allocate(array.byteSize()).copyFrom(array);
    MemorySegment[] sides = {array, offHeap};
    MemorySegment file = filled(MemorySegment.ofArray(new byte[(int) bytes]));
    MemorySegment[] files = {file, Arena.ofAuto().allocate(bytes).copyFrom(file)};
    long[] outOfRange = new long[2];
    for (int side = 0; side < 2; side++) {
      Region near = Region.of(sides[side], base, layout);
      Region far = Region.of(files[side], 0, Layout.run(0, bytes));
      outOfRange[side] =
          encoding
              ? Mover.forThisThread().encode(near, first, far, 0, bytes, conversion)
              : Mover.forThisThread().decode(far, 0, near, first, bytes, conversion);
    }
    String what = "%s as %s in %s".formatted(memory, stored, layout);
    assertEquals(outOfRange[1], outOfRange[0], what);
    assertArrayEquals(bytesOf(offHeap), bytesOf(array), what);
    assertArrayEquals(bytesOf(files[1]), bytesOf(file), what);
  }

  /// Mostly zero bytes, so that many numbers are in range.
  private MemorySegment filled(MemorySegment memory) {
    for (long at = 0; at < memory.byteSize(); at += 1 + random.nextInt(5)) {
      memory.set(ValueLayout.JAVA_BYTE, at, (byte) random.nextInt());
    }
    return memory;
  }

  private static MemorySegment arrayOf(Datatype type) {
    int length = BYTES / (int) type.size();
    if (type.equals(Datatype.FLOAT)) {
      return MemorySegment.ofArray(new float[length]);
    }
    if (type.equals(Datatype.DOUBLE)) {
      return MemorySegment.ofArray(new double[length]);
    }
    return switch ((int) type.size()) {
      case 1 -> MemorySegment.ofArray(new byte[length]);
      case 2 -> MemorySegment.ofArray(new short[length]);
      case 4 -> MemorySegment.ofArray(new int[length]);
      default -> MemorySegment.ofArray(new long[length]);
    };
  }

  private static byte[] bytesOf(MemorySegment memory) {
    return memory.toArray(ValueLayout.JAVA_BYTE);
  }
}
