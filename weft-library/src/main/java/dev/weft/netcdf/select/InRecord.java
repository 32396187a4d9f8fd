package dev.weft.netcdf.select;

import dev.weft.datatype.layout.Layout;

/// A selection within one record, whose plan serves all records.
public final class InRecord extends Selector {
  private final Selector inner;
  private final long record;

  public InRecord(Selector inner, long record) {
    this.inner = inner;
    this.record = record;
  }

  @Override
  Layout layout(Shape shape, long records) {
    long base = base(shape);
    return inner.layout(shape.withoutRecords(), 0).shift(base);
  }

  @Override
  Plan makePlan(Shape shape, long records) {
    long base = base(shape);
    Plan plan = inner.plan(shape.withoutRecords(), 0);
    return new Plan(
        plan.arrangement(),
        base,
        plan.low(),
        plan.high(),
        plan.elements(),
        plan.elements() == 0 ? 0 : record + 1);
  }

  private long base(Shape shape) {
    if (!shape.record) {
      throw new IllegalArgumentException("it has no records, but the selection is " + this);
    }
    if (record < 0 || record >= shape.length(0)) {
      throw new IndexOutOfBoundsException("it cannot have a record " + record);
    }
    return record * shape.recordSize();
  }

  @Override
  public String toString() {
    return inner + " in record " + record;
  }
}
