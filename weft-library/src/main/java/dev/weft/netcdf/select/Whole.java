package dev.weft.netcdf.select;

import dev.weft.datatype.layout.Layout;

/// Every element.
public final class Whole extends Selector {
  @Override
  Layout layout(Shape shape, long records) {
    Layout one = Layout.run(0, shape.elements * shape.width);
    return shape.record ? one.repeat(records, shape.recordSize()) : one;
  }

  @Override
  boolean dependsOnRecords() {
    return true;
  }

  @Override
  public String toString() {
    return "all";
  }
}
