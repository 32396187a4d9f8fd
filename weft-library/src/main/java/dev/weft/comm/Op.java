package dev.weft.comm;

import dev.weft.comm.collective.Builtin;
import dev.weft.comm.collective.Kernels;
import dev.weft.comm.collective.Reducer;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.type.BasicType;
import dev.weft.datatype.type.Types;
import java.lang.foreign.MemorySegment;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/// An operator for reductions. It must be associative, and need not commute: lower ranks always
/// stay on the left. The grouping depends only on the call and the number of ranks, so a
/// floating-point reduction gives the same bits on every run and every engine.
///
/// The built-in operators work on any datatype that is made of one basic type.
public final class Op {
  /// The sum of integers, which wraps around, or of floating-point or complex numbers.
  public static final Op SUM = new Op(Builtin.SUM);

  /// The product of integers, or of floating-point or complex numbers.
  public static final Op PROD = new Op(Builtin.PROD);

  /// The smaller number. As with [Math#min(double, double)], NaN wins.
  public static final Op MIN = new Op(Builtin.MIN);

  /// The larger number. As with [Math#max(double, double)], NaN wins.
  public static final Op MAX = new Op(Builtin.MAX);

  /// Logical and of booleans or integers.
  public static final Op LAND = new Op(Builtin.LAND);

  /// Logical or of booleans or integers.
  public static final Op LOR = new Op(Builtin.LOR);

  /// Logical exclusive or of booleans or integers.
  public static final Op LXOR = new Op(Builtin.LXOR);

  /// Bitwise and of integers.
  public static final Op BAND = new Op(Builtin.BAND);

  /// Bitwise or of integers.
  public static final Op BOR = new Op(Builtin.BOR);

  /// Bitwise exclusive or of integers.
  public static final Op BXOR = new Op(Builtin.BXOR);

  /// Of pairs such as [Datatype#DOUBLE_INT]: the least value, with the least index that has it.
  public static final Op MINLOC = new Op(Builtin.MINLOC);

  /// Of pairs: the greatest value, with the least index that has it.
  public static final Op MAXLOC = new Op(Builtin.MAXLOC);

  /// In a [Window]: the origin's value.
  public static final Op REPLACE = new Op(Builtin.REPLACE);

  /// In a [Window]: the target's value, unchanged.
  public static final Op NO_OP = new Op(Builtin.NO_OP);

  /// Combines two rows of items.
  @FunctionalInterface
  public interface Combiner {
    /// Sets each of the `count` items of `inOut` to `in ∘ inOut`. Both hold the items packed: in
    /// native byte order, with no gaps, so a struct's fields may be unaligned. A long buffer comes
    /// in several calls. The segments are valid for this call only.
    void combine(MemorySegment in, MemorySegment inOut, long count);
  }

  final @Nullable Builtin builtin;
  private final Function<Datatype, Reducer> reducers;

  private Op(Builtin builtin) {
    this.builtin = builtin;
    this.reducers = type -> builtin.reducer(Types.basicType(type), type);
  }

  private Op(Function<Datatype, Reducer> reducers) {
    this.builtin = null;
    this.reducers = reducers;
  }

  /// An operator on whole items of any datatype.
  public static Op of(Combiner combiner) {
    return new Op(type -> new Reducer(Math.max(1, type.size()), combiner));
  }

  /// An operator on [Datatype#INT] elements.
  public static Op ofInts(IntBinaryOperator operator) {
    return on(BasicType.INT, Kernels.integers(4, (a, b) -> operator.applyAsInt((int) a, (int) b)));
  }

  /// An operator on [Datatype#LONG] elements.
  public static Op ofLongs(LongBinaryOperator operator) {
    return on(BasicType.LONG, Kernels.integers(8, operator));
  }

  /// An operator on [Datatype#DOUBLE] elements.
  public static Op ofDoubles(DoubleBinaryOperator operator) {
    return on(BasicType.DOUBLE, Kernels.reals(8, operator));
  }

  private static Op on(BasicType basic, Combiner combiner) {
    Reducer reducer = new Reducer(basic.size(), combiner);
    return new Op(type -> {
      if (Types.basicType(type) != basic && type.size() > 0) {
        throw new CommException(
            ErrorClass.OP, "an operator on %s is not defined for %s".formatted(basic, type));
      }
      return reducer;
    });
  }

  Reducer reducer(Datatype type) {
    return reducers.apply(type);
  }

  @Override
  public String toString() {
    return builtin == null ? "a user operator" : builtin.name();
  }
}
