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

  /// Whether a region lies in the kind of array that a stage for the type has.
  static boolean holds(Region region, BasicType type) {
    return switch (region.memory.heapBase().orElse(null)) {
      case float[] _ -> type == BasicType.FLOAT;
      case double[] _ -> type == BasicType.DOUBLE;
      case long[] _ -> type == BasicType.LONG || type == BasicType.ULONG;
      case int[] _ -> type == BasicType.INT || type == BasicType.UINT;
      case short[] _ -> type == BasicType.SHORT || type == BasicType.USHORT;
      case byte[] _ -> type == BasicType.BYTE || type == BasicType.UBYTE;
      case null, default -> false;
    };
  }
}
