package dev.weft.netcdf.select;

import dev.weft.datatype.layout.Layout;
import dev.weft.io.transfer.Arrangement;

/// A selection applied to a shape.
///
/// @param base the offset of the arrangement from the start of the variable
/// @param low the arrangement's first byte, counted from `base`
/// @param high one past the arrangement's last byte, counted from `base`
/// @param endRecord one past the last record that it touches, or 0 in a fixed variable
public record Plan(
    Arrangement arrangement, long base, long low, long high, long elements, long endRecord) {
  static Plan of(Layout layout, Shape shape) {
    return of(Arrangement.of(layout), layout.size(), layout.low(), layout.high(), shape);
  }

  static Plan of(Arrangement arrangement, long bytes, long low, long high, Shape shape) {
    long endRecord = shape.record ? Math.ceilDiv(high, shape.recordSize()) : 0;
    return new Plan(arrangement, 0, low, high, bytes / shape.width, endRecord);
  }
}
