package dev.weft.comm.collective;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import dev.weft.comm.Op.Combiner;
import dev.weft.datatype.type.BasicType;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/// The built-in operators, and the kernel that each has for each basic type.
@SuppressWarnings("ImmutableEnumChecker") // The map is only a cache.
public enum Builtin {
  SUM,
  PROD,
  MIN,
  MAX,
  LAND,
  LOR,
  LXOR,
  BAND,
  BOR,
  BXOR,
  MINLOC,
  MAXLOC,
  REPLACE,
  NO_OP;

  private final Map<BasicType, Reducer> reducers = new ConcurrentHashMap<>();

  /// This operator for one basic type.
  ///
  /// @param basic null for a datatype that mixes basic types
  /// @param named what to call the datatype in an error
  public Reducer reducer(@Nullable BasicType basic, Object named) {
    Reducer known = basic == null ? null : reducers.get(basic);
    if (known != null) {
      return known;
    }
    Combiner kernel = basic == null ? null : kernel(basic);
    if (basic == null || kernel == null) {
      throw new CommException(ErrorClass.OP, this + " is not defined for " + named);
    }
    Reducer made = new Reducer(basic.size(), kernel);
    reducers.put(basic, made);
    return made;
  }

  private @Nullable Combiner kernel(BasicType type) {
    int size = type.size();
    if (this == REPLACE) {
      return (in, inOut, count) -> MemorySegment.copy(in, 0, inOut, 0, count * size);
    }
    if (this == NO_OP) {
      return (_, _, _) -> {};
    }
    Combiner fast = this == SUM ? Kernels.sum(type) : null;
    if (fast != null) {
      return fast;
    }
    return switch (type) {
      case BYTE, SHORT, INT, LONG -> integers(size, onIntegers(false));
      // Widening with the sign keeps the order of unsigned numbers.
      case UBYTE, USHORT, UINT, ULONG -> integers(size, onIntegers(true));
      case BOOLEAN -> integers(size, onTruths());
      case FLOAT, DOUBLE -> reals(size, onReals());
      case FLOAT_COMPLEX, DOUBLE_COMPLEX -> this == PROD ? Kernels.complexProduct(size / 2) : null;
      case SHORT_INT, INT_INT, LONG_INT ->
          locate(size - Integer.BYTES, false, Integer.BYTES, false);
      case FLOAT_INT, DOUBLE_INT -> locate(size - Integer.BYTES, true, Integer.BYTES, false);
      case LONG_LONG -> locate(Long.BYTES, false, Long.BYTES, false);
      case FLOAT_FLOAT, DOUBLE_DOUBLE -> locate(size / 2, true, size / 2, true);
      case CHAR -> null;
    };
  }

  private @Nullable LongBinaryOperator onIntegers(boolean unsigned) {
    return switch (this) {
      case SUM -> Long::sum;
      case PROD -> (a, b) -> a * b;
      case MIN -> unsigned ? (a, b) -> Long.compareUnsigned(a, b) < 0 ? a : b : Math::min;
      case MAX -> unsigned ? (a, b) -> Long.compareUnsigned(a, b) > 0 ? a : b : Math::max;
      case BAND -> (a, b) -> a & b;
      case BOR -> (a, b) -> a | b;
      case BXOR -> (a, b) -> a ^ b;
      default -> onTruths();
    };
  }

  private @Nullable LongBinaryOperator onTruths() {
    return switch (this) {
      case LAND -> (a, b) -> a != 0 && b != 0 ? 1 : 0;
      case LOR -> (a, b) -> a != 0 || b != 0 ? 1 : 0;
      case LXOR -> (a, b) -> (a != 0) != (b != 0) ? 1 : 0;
      default -> null;
    };
  }

  private @Nullable DoubleBinaryOperator onReals() {
    return switch (this) {
      case PROD -> (a, b) -> a * b;
      case MIN -> Math::min;
      case MAX -> Math::max;
      default -> null;
    };
  }

  private @Nullable Combiner locate(
      int valueBytes, boolean realValue, int indexBytes, boolean realIndex) {
    if (this != MINLOC && this != MAXLOC) {
      return null;
    }
    return Kernels.locate(
        new Kernels.Field(0, valueBytes, realValue),
        new Kernels.Field(valueBytes, indexBytes, realIndex),
        this == MAXLOC);
  }

  private static @Nullable Combiner integers(int size, @Nullable LongBinaryOperator operator) {
    return operator == null ? null : Kernels.integers(size, operator);
  }

  private static @Nullable Combiner reals(int size, @Nullable DoubleBinaryOperator operator) {
    return operator == null ? null : Kernels.reals(size, operator);
  }
}
