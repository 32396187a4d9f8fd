package dev.weft.netcdf.select;

import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.LayoutBuilder;
import dev.weft.io.transfer.Arrangement;
import java.util.ArrayList;
import java.util.List;

/// Several selections, one after another.
public final class Sequence extends Selector {
  /// Parts with more runs than this on average are not worth taking apart to sort.
  private static final int FEW_RUNS = 16;

  private final List<Selector> parts;
  private final boolean dependsOnRecords;

  /// Keeps the list.
  public Sequence(List<Selector> parts) {
    this.parts = parts;
    dependsOnRecords = parts.stream().anyMatch(Selector::dependsOnRecords);
  }

  @Override
  Layout layout(Shape shape, long records) {
    return joined(layouts(shape, records));
  }

  @Override
  Plan makePlan(Shape shape, long records) {
    List<Layout> layouts = layouts(shape, records);
    long runs = 0;
    long bytes = 0;
    long low = Long.MAX_VALUE;
    long high = 0;
    boolean eachAscends = true;
    for (Layout layout : layouts) {
      runs += layout.runCount();
      bytes = Math.addExact(bytes, layout.size());
      low = Math.min(low, layout.low());
      high = Math.max(high, layout.high());
      eachAscends &= layout.ascending();
    }
    return eachAscends && runs > (long) FEW_RUNS * layouts.size()
        ? Plan.of(Arrangement.of(layouts), bytes, low, high, shape)
        : Plan.of(joined(layouts), shape);
  }

  @Override
  boolean dependsOnRecords() {
    return dependsOnRecords;
  }

  private List<Layout> layouts(Shape shape, long records) {
    List<Layout> layouts = new ArrayList<>(parts.size());
    for (Selector part : parts) {
      Layout layout = part.layout(shape, records);
      if (layout.size() > 0) {
        layouts.add(layout);
      }
    }
    return layouts;
  }

  private static Layout joined(List<Layout> layouts) {
    var builder = new LayoutBuilder(layouts.size());
    layouts.forEach(builder::add);
    return builder.build();
  }

  @Override
  public String toString() {
    return parts.size() <= 4 ? parts.toString() : "a list of " + parts.size();
  }
}
