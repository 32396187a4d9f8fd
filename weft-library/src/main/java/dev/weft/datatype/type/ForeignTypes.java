package dev.weft.datatype.type;

import dev.weft.datatype.Datatype;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.PaddingLayout;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.StructLayout;
import java.lang.foreign.UnionLayout;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/// Makes datatypes from the layouts of `java.lang.foreign`.
public final class ForeignTypes {
  private ForeignTypes() {}

  public static Datatype of(MemoryLayout layout) {
    return of(layout, 0);
  }

  private static Datatype of(MemoryLayout layout, int depth) {
    if (depth > Datatype.MAX_NESTING) {
      throw new IllegalArgumentException(
          "the memory layout is nested deeper than the limit of " + Datatype.MAX_NESTING);
    }
    Datatype type =
        switch (layout) {
          case ValueLayout value -> basic(value);
          case SequenceLayout sequence ->
              Datatype.contiguous(sequence.elementCount(), of(sequence.elementLayout(), depth + 1));
          case StructLayout struct -> struct(struct.memberLayouts(), depth);
          case PaddingLayout _ -> new MappedType(TypeMap.EMPTY, "padding", layout.byteSize());
          case UnionLayout _ -> throw refusal(layout, "a union does not say which member it holds");
        };
    boolean fits = type.lowerBound() == 0 && type.extent() == layout.byteSize();
    return fits ? type : type.resized(0, layout.byteSize());
  }

  private static Datatype struct(List<MemoryLayout> members, int depth) {
    var lengths = new long[members.size()];
    var displacements = new long[members.size()];
    var types = new Datatype[members.size()];
    Arrays.fill(lengths, 1);
    long offset = 0;
    for (int i = 0; i < types.length; i++) {
      types[i] = of(members.get(i), depth + 1);
      displacements[i] = offset;
      offset += members.get(i).byteSize();
    }
    return Datatype.struct(lengths, displacements, types);
  }

  private static Datatype basic(ValueLayout value) {
    if (value.byteSize() > 1 && !value.order().equals(ByteOrder.nativeOrder())) {
      throw refusal(value, "datatypes describe memory in the machine's own byte order");
    }
    return switch (value) {
      case ValueLayout.OfBoolean _ -> Datatype.BOOLEAN;
      case ValueLayout.OfByte _ -> Datatype.BYTE;
      case ValueLayout.OfChar _ -> Datatype.USHORT;
      case ValueLayout.OfShort _ -> Datatype.SHORT;
      case ValueLayout.OfInt _ -> Datatype.INT;
      case ValueLayout.OfLong _ -> Datatype.LONG;
      case ValueLayout.OfFloat _ -> Datatype.FLOAT;
      case ValueLayout.OfDouble _ -> Datatype.DOUBLE;
      default -> throw refusal(value, "an address means nothing to another process or in a file");
    };
  }

  private static IllegalArgumentException refusal(MemoryLayout layout, String reason) {
    return new IllegalArgumentException(
        "the memory layout %s has no datatype: %s".formatted(layout, reason));
  }
}
