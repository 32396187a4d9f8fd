package dev.weft.datatype;

import dev.weft.datatype.layout.Checked;
import java.util.Locale;

/// How [Datatype#darray] shares one dimension of an array between ranks.
///
/// @param kind the way of sharing
/// @param blockLength the elements in a block, or 0 for the dimension's length divided by its
///   ranks, rounded up
public record Distribution(Kind kind, long blockLength) {
  /// The ways of sharing a dimension.
  public enum Kind {
    /// Each rank gets at most one block.
    BLOCK,
    /// Blocks are dealt out in turn.
    CYCLIC,
    /// The dimension is not divided.
    NONE
  }

  /// Checks that the block length is not negative.
  public Distribution {
    Checked.notNegative("block length", blockLength);
  }

  /// One block for each rank, as short as will cover the dimension.
  public static Distribution block() {
    return new Distribution(Kind.BLOCK, 0);
  }

  /// One block of `length` elements for each rank, until the dimension runs out.
  public static Distribution block(long length) {
    return new Distribution(Kind.BLOCK, positive(length));
  }

  /// Single elements, dealt out in turn.
  public static Distribution cyclic() {
    return cyclic(1);
  }

  /// Blocks of `length` elements, dealt out in turn.
  public static Distribution cyclic(long length) {
    return new Distribution(Kind.CYCLIC, positive(length));
  }

  /// The whole dimension. The grid must have size 1 along it.
  public static Distribution none() {
    return new Distribution(Kind.NONE, 0);
  }

  private static long positive(long length) {
    if (length < 1) {
      throw new IllegalArgumentException(
          "block length is %d, but must be 1 or more".formatted(length));
    }
    return length;
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + (blockLength == 0 ? "" : "(" + blockLength + ")");
  }
}
