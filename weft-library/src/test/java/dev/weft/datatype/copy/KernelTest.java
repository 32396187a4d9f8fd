package dev.weft.datatype.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.Packing;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.AccessFlag;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelTest {
  /// The default of the JVM's `FreqInlineSize`.
  private static final int LARGEST_INLINED = 325;

  /// No other test moves much of a `long[]`, so these kernels pass through every stage.
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 1 << 19})
  void dataIsRightAtEveryStageOfWarmingUp(int blockLength) {
    int count = (1 << 19) / blockLength;
    Datatype type = Datatype.vector(count, blockLength, blockLength + 1L, Datatype.LONG);
    var values = new long[count * (blockLength + 1)];
    var back = new long[values.length];
    MemorySegment packed = Arena.ofAuto().allocate(type.size(), Long.BYTES);
    for (int pass = 1; pass <= 20; pass++) {
      long factor = pass * 0x0102030405L;
      Arrays.setAll(values, i -> i % (blockLength + 1) == blockLength ? 0 : i * factor + 1);
      Packing.EXTERNAL32.pack(Buf.of(values, 0, 1, type), packed, 0);
      assertArrayEquals(
          LongStream.of(values).filter(value -> value != 0).toArray(),
          packed.toArray(ValueLayout.JAVA_LONG.withOrder(ByteOrder.BIG_ENDIAN)));
      Packing.EXTERNAL32.unpack(packed, 0, Buf.of(back, 0, 1, type));
      assertArrayEquals(values, back);
    }
  }

  @Test
  void theLoopsAreTooLargeToBeInlined() throws IOException {
    try (InputStream code = CopyLoops.class.getResourceAsStream("CopyTemplate.class")) {
      assertThat(ClassFile.of().parse(code.readAllBytes()).methods())
          .filteredOn(method -> method.flags().has(AccessFlag.PUBLIC))
          .extracting(method -> method.findAttribute(Attributes.code()).orElseThrow().codeLength())
          .hasSize(CopyLoops.class.getMethods().length)
          .allMatch(length -> length > LARGEST_INLINED);
    }
  }
}
