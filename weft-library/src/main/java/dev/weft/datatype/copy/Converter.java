package dev.weft.datatype.copy;

import dev.weft.datatype.type.BasicType;
import java.util.concurrent.atomic.AtomicReferenceArray;

/// Changes the type of numbers, from one array to another. [ConverterTemplate] has the loops.
///
/// Arrays, unlike segments, are quick before they are compiled, and get vector code for
/// floating-point casts.
abstract class Converter {
  /// What one copy of the template is for.
  record Variant(BasicType from, BasicType to) {}

  private static final int TYPES = BasicType.values().length;
  private static final AtomicReferenceArray<Converter> MADE =
      new AtomicReferenceArray<>(TYPES * TYPES);

  @SuppressWarnings("EnumOrdinal") // The numbers index a table.
  static Converter of(BasicType from, BasicType to) {
    int index = from.ordinal() * TYPES + to.ordinal();
    if (MADE.get(index) == null) {
      MADE.compareAndSet(
          index,
          null,
          Specializer.copyOf(ConverterTemplate.class, Converter.class, new Variant(from, to)));
    }
    return MADE.get(index);
  }

  /// Converts `rows` rows of `length` numbers, and returns how many were out of range and became
  /// `replacementBits`. Indices and strides count numbers. Unsigned ones lie in arrays of the
  /// signed type.
  abstract int convert(
      Object source,
      int from,
      int fromStride,
      Object target,
      int to,
      int toStride,
      int length,
      int rows,
      long replacementBits);
}
