package dev.weft.datatype.layout;

import org.jspecify.annotations.Nullable;

/// A table of short runs, seen as one list of equal cells.
///
/// A loop over cells has no branch to mispredict, and is three times as fast as one over runs of
/// varying length. The list is made when data first moves.
public final class Cells {
  private static final int FEWEST_RUNS = 16;
  private static final int MOST_PER_RUN = 16;
  private static final int MOST = 4 << 20;

  private final Table table;

  private volatile int @Nullable [] list;

  private Cells(Table table) {
    this.table = table;
  }

  /// Null unless the table's runs are short, and its list would be of moderate size.
  static @Nullable Cells of(Table table) {
    long runs = table.runCount();
    boolean pays =
        runs >= FEWEST_RUNS && table.size() / table.grain() <= Math.min(runs * MOST_PER_RUN, MOST);
    return pays && table.high() - table.low() <= Integer.MAX_VALUE ? new Cells(table) : null;
  }

  /// The table, at any origin. Its grain is the width of a cell.
  public Layout table() {
    return table;
  }

  /// The offset of each cell, which must not be changed.
  public int[] list() {
    int[] known = list;
    return known != null ? known : make();
  }

  private synchronized int[] make() {
    int[] cells = list;
    if (cells == null) {
      int width = table.grain();
      cells = new int[(int) table.size() / width];
      for (int run = 0, cell = 0; run < table.offsets.length; run++) {
        for (long at = 0; at < table.length(run); at += width) {
          cells[cell++] = (int) (table.offsets[run] + at);
        }
      }
      list = cells;
    }
    return cells;
  }
}
