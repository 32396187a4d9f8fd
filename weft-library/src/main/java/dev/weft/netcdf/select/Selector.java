package dev.weft.netcdf.select;

import dev.weft.datatype.layout.Layout;
import org.jspecify.annotations.Nullable;

/// What a `Selection` holds: some elements of any variable that they fit, in an order.
public abstract sealed class Selector permits Box, Whole, FlatRuns, Sequence, InRecord, Typed {
  private static final int MOST_PLANS = 8;

  private record Known(Shape shape, Plan plan, int count, @Nullable Known older) {}

  /// A race may lose a plan, which is then made again.
  private volatile @Nullable Known newest;

  private boolean used;

  /// `records` is the number of records that "all" stands for.
  ///
  /// @throws IndexOutOfBoundsException or IllegalArgumentException if it does not fit the shape
  public Plan plan(Shape shape, long records) {
    if (dependsOnRecords()) {
      return makePlan(shape, records);
    }
    Known first = newest;
    for (Known known = first; known != null; known = known.older) {
      if (known.shape.equals(shape)) {
        return known.plan;
      }
    }
    Plan plan = makePlan(shape, records);
    if (!used && quickToPlan()) {
      used = true;
      return plan;
    }
    newest =
        first == null || first.count == MOST_PLANS
            ? new Known(shape, plan, 1, null)
            : new Known(shape, plan, first.count + 1, first);
    return plan;
  }

  /// The elements' bytes in the caller's order, counted from the start of the variable.
  abstract Layout layout(Shape shape, long records);

  Plan makePlan(Shape shape, long records) {
    return Plan.of(layout(shape, records), shape);
  }

  /// Such a plan is kept only from its second use, so that a batch of many selections that are each
  /// used once does not hold them all.
  boolean quickToPlan() {
    return false;
  }

  boolean dependsOnRecords() {
    return false;
  }
}
