package dev.weft.datatype.copy;

import dev.weft.datatype.type.BasicType;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReferenceArray;

/// Converts a row of numbers from one type to another. [ConverterTemplate] has the code.
@SuppressWarnings("EnumOrdinal") // The numeric types come first, and index the table.
abstract class Converter {
  /// What one copy of the template is for. The target is big-endian if `encoding`, else the source.
  record Variant(int sourceKind, int targetKind, BasicType from, BasicType to, boolean encoding) {}

  private static final int TYPES = BasicType.DOUBLE.ordinal() + 1;

  private static final AtomicReferenceArray<Converter> MADE =
      new AtomicReferenceArray<>(Specializer.KINDS * Specializer.KINDS * TYPES * TYPES * 2);

  static Converter of(
      int sourceKind, int targetKind, BasicType memory, BasicType stored, boolean encoding) {
    BasicType from = encoding ? memory : stored;
    BasicType to = encoding ? stored : memory;
    int kinds = sourceKind * Specializer.KINDS + targetKind;
    int index = ((kinds * TYPES + from.ordinal()) * TYPES + to.ordinal()) * 2 + (encoding ? 1 : 0);
    Converter known = MADE.get(index);
    return known != null
        ? known
        : Specializer.once(
            MADE,
            index,
            ConverterTemplate.class,
            new Variant(sourceKind, targetKind, from, to, encoding));
  }

  /// Converts `count` numbers, and returns how many were out of range and became `replacement`.
  abstract int convert(
      MemorySegment source, long from, MemorySegment target, long to, int count, long replacement);
}
