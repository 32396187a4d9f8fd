package dev.weft.datatype.copy;

import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.type.BasicType;
import java.lang.foreign.MemorySegment;

/// An array that holds numbers on their way to or from a [Converter], and the same as a region.
record Stage(Object array, Region region) {
  static Stage of(BasicType type, int count) {
    MemorySegment memory =
        switch (type) {
          case FLOAT -> MemorySegment.ofArray(new float[count]);
          case DOUBLE -> MemorySegment.ofArray(new double[count]);
          case LONG, ULONG -> MemorySegment.ofArray(new long[count]);
          case INT, UINT -> MemorySegment.ofArray(new int[count]);
          case SHORT, USHORT -> MemorySegment.ofArray(new short[count]);
          default -> MemorySegment.ofArray(new byte[count]);
        };
    return new Stage(
        memory.heapBase().orElseThrow(), Region.of(memory, 0, Layout.run(0, memory.byteSize())));
  }
}
