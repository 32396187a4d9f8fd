package dev.weft.cli.support;

/// Evenly spaced indices along one dimension.
///
/// @param first the lowest index
/// @param count how many there are
/// @param stride the distance between neighbours
public record Span(long first, long count, long stride) {
  /// Every index of a dimension.
  public static Span all(long length) {
    return new Span(0, length, 1);
  }

  /// The `n`th index, counting from 0.
  public long index(long n) {
    return first + n * stride;
  }
}
