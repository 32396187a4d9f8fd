package dev.weft.datatype.type;

import dev.weft.datatype.layout.Checked;
import dev.weft.datatype.layout.Layout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// All that a datatype means: where its bytes lie, what they are, and its bounds (MPI-5 §5.1).
///
/// @param basic the one basic type that it is made of, if there is one
/// @param alignment the strictest alignment of its elements
/// @param marked whether the bounds were set by `resized`, here or in a member
record TypeMap(
    Layout layout,
    Signature signature,
    @Nullable BasicType basic,
    int alignment,
    boolean marked,
    long lowerBound,
    long upperBound) {

  static final TypeMap EMPTY = unmarked(Layout.EMPTY, Signature.EMPTY, null, 1);

  TypeMap {
    Checked.subtract(upperBound, lowerBound);
  }

  /// With the default bounds: the true ones, padded to a multiple of the alignment.
  static TypeMap unmarked(
      Layout layout, Signature signature, @Nullable BasicType basic, int alignment) {
    long padding = (layout.low() - layout.high()) & (alignment - 1);
    return new TypeMap(
        layout,
        signature,
        basic,
        alignment,
        false,
        layout.low(),
        Checked.add(layout.high(), padding));
  }

  long extent() {
    return upperBound - lowerBound;
  }

  TypeMap resized(long newLowerBound, long extent) {
    return new TypeMap(
        layout,
        signature,
        basic,
        alignment,
        true,
        newLowerBound,
        Checked.add(newLowerBound, extent));
  }

  /// `count` items, one extent apart.
  TypeMap repeat(long count) {
    return repeat(count, extent());
  }

  TypeMap repeat(long count, long stride) {
    Layout repeated = layout.repeat(count, stride);
    if (count == 0) {
      return unmarked(repeated, Signature.EMPTY, basic, 1);
    }
    long reach = Checked.multiply(count - 1, stride);
    return moved(repeated, signature.repeat(count), Math.min(reach, 0), Math.max(reach, 0));
  }

  TypeMap shift(long bytes) {
    return moved(layout.shift(bytes), signature, bytes, bytes);
  }

  /// Copies of this that lie in `newLayout`, the lowest moved by `least` and the highest by `most`.
  TypeMap moved(Layout newLayout, Signature newSignature, long least, long most) {
    if (!marked) {
      return unmarked(newLayout, newSignature, basic, alignment);
    }
    return new TypeMap(
        newLayout,
        newSignature,
        basic,
        alignment,
        true,
        Checked.add(lowerBound, least),
        Checked.add(upperBound, most));
  }

  // Written out because a record's own methods take milliseconds to link on first use.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TypeMap that
        && lowerBound == that.lowerBound
        && upperBound == that.upperBound
        && marked == that.marked
        && basic == that.basic
        && layout.equals(that.layout)
        && signature.equals(that.signature);
  }

  @Override
  public int hashCode() {
    return Objects.hash(layout, signature, lowerBound, upperBound);
  }
}
