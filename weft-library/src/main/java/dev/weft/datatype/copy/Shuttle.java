package dev.weft.datatype.copy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.weft.datatype.layout.Cells;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.RunSink;
import java.lang.foreign.MemorySegment;

/// Moves the data of one region, with any layout, to or from one row of bytes: the *flat* side.
final class Shuttle implements RunSink {
  /// Many copies of an item this small are moved one run of the item at a time. So are those with
  /// more runs, where that halves the number of calls.
  private static final int SMALL_ITEM_RUNS = 32;

  private static final int SMALL_ITEM_BYTES = 512;

  /// The memory that such copies may span, so that it stays in the first-level cache.
  private static final int COLUMN_BYTES = 8 * 1024;

  private final Columns columns = new Columns();
  private final Prefetcher prefetcher;
  private Region region = Region.NOTHING;
  private Region flat = Region.NOTHING;
  private boolean gathering;
  private Copier copier = Copier.of(Region.NOTHING, Region.NOTHING, 1);

  /// The offset in the flat side's memory that the next run belongs to.
  private long cursor;

  Shuttle(Prefetcher prefetcher) {
    this.prefetcher = prefetcher;
  }

  /// Moves `bytes` from `position` in `region` to or from `flatOffset` in the memory of `flat`.
  /// Unless `swap` is 1, it must divide the position, the bytes and the layout's grain.
  void move(
      Region region,
      long position,
      long bytes,
      Region flat,
      long flatOffset,
      boolean gathering,
      int swap) {
    begin(region, flat, gathering, swap);
    cursor = flatOffset;
    try {
      region.layout().walk(region.base(), position, position + bytes, this);
    } finally {
      end();
    }
  }

  /// Sets the two sides for calls of [#rows].
  void begin(Region region, Region flat, boolean gathering, int swap) {
    this.region = region;
    this.flat = flat;
    this.gathering = gathering;
    copier = gathering ? Copier.of(region, flat, swap) : Copier.of(flat, region, swap);
  }

  /// Lets go of the caller's memory, which this thread would otherwise keep alive.
  void end() {
    region = Region.NOTHING;
    flat = Region.NOTHING;
  }

  @Override
  public void strided(long offset, long length, long count, long stride) {
    rows(offset, stride, cursor, length, length, count);
    cursor += length * count;
  }

  @Override
  public void table(long base, long[] offsets, long[] positions, int first, int end) {
    if (region.booleans != null) {
      RunSink.super.table(base, offsets, positions, first, end);
      return;
    }
    long flatBase = cursor - positions[first];
    int grain = region.layout().grain();
    if (gathering) {
      copier.table(
          region.memory, base, flat.memory, flatBase, offsets, positions, first, end, grain, true);
    } else {
      copier.table(
          flat.memory, flatBase, region.memory, base, offsets, positions, first, end, grain, false);
    }
    cursor = flatBase + positions[end];
  }

  @Override
  public void shortRuns(
      long base, long[] offsets, long[] positions, int first, int end, Cells cells) {
    Layout table = cells.table();
    if (gathering && first == 0 && !table.ascending()) {
      long start = base + table.low() - table.offsetAt(0);
      prefetcher.fetch(region, start, table.high() - table.low(), table.size());
    }
    if (region.booleans != null) {
      table(base, offsets, positions, first, end);
      return;
    }
    int[] list = cells.list();
    int width = table.grain();
    int cell = (int) positions[first] / width;
    int count = (int) positions[end] / width - cell;
    if (gathering) {
      copier.cells(region.memory, base, flat.memory, cursor, width, count, list, cell, true);
    } else {
      copier.cells(flat.memory, cursor, region.memory, base, width, count, list, cell, false);
    }
    cursor += positions[end] - positions[first];
  }

  @Override
  public void repeated(long base, Layout item, long count, long stride) {
    long perPass = Math.max(COLUMN_BYTES / Math.max(Math.abs(stride), item.size()), 16);
    long mostRuns = Math.min(Math.max(SMALL_ITEM_RUNS, perPass / 2), count);
    if (item.runCount() > mostRuns || item.size() > SMALL_ITEM_BYTES) {
      RunSink.super.repeated(base, item, count, stride);
      return;
    }
    for (long done = 0; done < count; done += perPass) {
      columns.move(base + done * stride, item, Math.min(perPass, count - done), stride);
    }
  }

  /// Moves `count` runs of `length` bytes, with a stride on each side.
  void rows(long offset, long stride, long flatOffset, long flatStride, long length, long count) {
    boolean[] booleans = region.booleans;
    if (booleans != null) {
      for (long i = 0; i < count; i++) {
        moveBooleans(
            booleans,
            Math.toIntExact(offset + i * stride),
            flatOffset + i * flatStride,
            (int) length);
      }
    } else if (gathering) {
      copier.rows(
          region.memory, offset, stride, flat.memory, flatOffset, flatStride, length, count);
    } else {
      copier.rows(
          flat.memory, flatOffset, flatStride, region.memory, offset, stride, length, count);
    }
  }

  private void moveBooleans(boolean[] booleans, int index, long flatOffset, int length) {
    MemorySegment memory = flat.memory;
    for (int i = 0; i < length; i++) {
      if (gathering) {
        memory.set(JAVA_BYTE, flatOffset + i, (byte) (booleans[index + i] ? 1 : 0));
      } else {
        booleans[index + i] = memory.get(JAVA_BYTE, flatOffset + i) != 0;
      }
    }
  }

  /// Moves copies of a small item, such as a struct, as one strided column for each of its runs.
  private final class Columns implements RunSink {
    private long items;
    private long itemStride;
    private long itemSize;

    void move(long base, Layout item, long count, long stride) {
      items = count;
      itemStride = stride;
      itemSize = item.size();
      item.walk(base, 0, itemSize, this);
      cursor += (count - 1) * itemSize;
    }

    @Override
    public void strided(long offset, long length, long count, long stride) {
      for (long i = 0; i < count; i++, cursor += length) {
        rows(offset + i * stride, itemStride, cursor, itemSize, length, items);
      }
    }
  }
}
