package dev.weft.netcdf;

import dev.weft.datatype.Datatype;
import dev.weft.netcdf.select.Box;
import dev.weft.netcdf.select.FlatRuns;
import dev.weft.netcdf.select.InRecord;
import dev.weft.netcdf.select.Selector;
import dev.weft.netcdf.select.Sequence;
import dev.weft.netcdf.select.Typed;
import dev.weft.netcdf.select.Whole;
import java.util.ArrayList;
import java.util.List;

/// Some elements of a variable, in the order in which a buffer holds them. Immutable.
///
/// A selection is checked when it is used, so that a bad one fails a collective call on all ranks.
/// It remembers its plan: reuse it for other variables and records, and only the first use pays.
/// Where it names an element twice, a write stores the later value.
public final class Selection {
  private static final Selection ALL = new Selection(new Whole());
  private static final Selection NONE = of(List.of());

  final Selector selector;

  private Selection(Selector selector) {
    this.selector = selector;
  }

  /// Selects the whole variable. A write also adds records, if its buffer holds more than there
  /// are.
  public static Selection all() {
    return ALL;
  }

  /// Selects nothing, for a rank that only takes part in a collective call.
  public static Selection none() {
    return NONE;
  }

  /// Selects one element, or with [#count], the box that starts there.
  public static Selection at(long... start) {
    return new Selection(new Box(start.clone(), null, null));
  }

  /// Selects the elements of each part in turn.
  public static Selection of(List<Selection> parts) {
    List<Selector> selectors = new ArrayList<>(parts.size());
    for (Selection part : parts) {
      selectors.add(part.selector);
    }
    return new Selection(new Sequence(selectors));
  }

  /// Selects the bytes of `layout`, laid over the file from [Variable#offset()] on: PnetCDF's
  /// `vard`. One record is [NcFile#recordSize()] bytes from the next.
  public static Selection of(Datatype layout) {
    return new Selection(new Typed(layout));
  }

  /// Selects `count` elements from the one whose row-major index is `first`.
  public static Selection run(long first, long count) {
    return new Selection(new FlatRuns(new long[] {first}, new long[] {count}));
  }

  /// Selects runs of elements by their row-major indices, in any order.
  public static Selection runs(long[] firsts, long[] counts) {
    return new Selection(new FlatRuns(firsts.clone(), counts.clone()));
  }

  /// Selects single elements by their row-major indices, in any order.
  public static Selection indices(long... indices) {
    return new Selection(new FlatRuns(indices.clone(), null));
  }

  /// Returns this box with so many indices along each dimension.
  ///
  /// @throws IllegalStateException unless this selection started with [#at]
  public Selection count(long... count) {
    return new Selection(box().withCount(count.clone()));
  }

  /// Returns this box with its indices so far apart along each dimension.
  ///
  /// @throws IllegalStateException unless this selection started with [#at]
  public Selection stride(long... stride) {
    return new Selection(box().withStride(stride.clone()));
  }

  /// Applies this selection to one record of a record variable, as if that were a variable without
  /// the first dimension.
  public Selection inRecord(long record) {
    return new Selection(new InRecord(selector, record));
  }

  @Override
  public String toString() {
    return "Selection[" + selector + "]";
  }

  private Box box() {
    if (selector instanceof Box box) {
      return box;
    }
    throw new IllegalStateException("count and stride follow Selection.at, not " + this);
  }
}
