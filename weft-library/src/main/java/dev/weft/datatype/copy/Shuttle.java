package dev.weft.datatype.copy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.RunSink;
import java.lang.foreign.MemorySegment;

/// Moves the data of one region, with any layout, to or from one row of bytes: the *flat* side.
///
/// It turns what the layout's walk reports into calls of a [Copier], each of a bounded size, so
/// that the kernels are compiled whole and early.
final class Shuttle implements RunSink {
  private static final int RUNS_PER_CALL = 1024;

  /// Many copies of an item this small are moved one run of the item at a time.
  private static final int SMALL_ITEM_RUNS = 32;

  private static final int SMALL_ITEM_BYTES = 512;

  /// The memory that such copies may span, so that it stays in the first-level cache.
  private static final int COLUMN_BYTES = 8 * 1024;

  /// A value is repeated by doubling it up to this size.
  private static final int FILL_BYTES = 8 * 1024;

  private final Columns columns = new Columns();
  private Region region = Region.NOTHING;
  private Region flat = Region.NOTHING;
  private boolean gathering;
  private int swap;

  /// The offset in the flat side's memory that the next run belongs to.
  private long cursor;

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
    this.swap = swap;
  }

  /// Lets go of the caller's memory, which this thread would otherwise keep alive.
  void end() {
    region = Region.NOTHING;
    flat = Region.NOTHING;
  }

  @Override
  public void strided(long offset, long length, long count, long stride) {
    if (stride == 0 && gathering && count > RUNS_PER_CALL / 8) {
      rows(offset, 0, cursor, length, length, 1);
      replicate(length, length * count);
    } else {
      rows(offset, stride, cursor, length, length, count);
    }
    cursor += length * count;
  }

  @Override
  public void table(long base, long[] offsets, long[] positions, int first, int end) {
    if (region.booleans != null) {
      RunSink.super.table(base, offsets, positions, first, end);
      return;
    }
    long flatBase = cursor - positions[first];
    Copier copier = copier(region.layout().grain());
    for (int i = first, next; i < end; i = next) {
      next = i + Math.min(end - i, RUNS_PER_CALL);
      if (gathering) {
        copier.table(
            region.memory, base, offsets, flat.memory, flatBase, positions, positions, i, next);
      } else {
        copier.table(
            flat.memory, flatBase, positions, region.memory, base, offsets, positions, i, next);
      }
    }
    cursor = flatBase + positions[end];
  }

  @Override
  public void repeated(long base, Layout item, long count, long stride) {
    if (item.runCount() > Math.min(SMALL_ITEM_RUNS, count) || item.size() > SMALL_ITEM_BYTES) {
      RunSink.super.repeated(base, item, count, stride);
      return;
    }
    long perPass = Math.max(COLUMN_BYTES / Math.max(Math.abs(stride), item.size()), 16);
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
      rows(region.memory, offset, stride, flat.memory, flatOffset, flatStride, length, count);
    } else {
      rows(flat.memory, flatOffset, flatStride, region.memory, offset, stride, length, count);
    }
  }

  private void rows(
      MemorySegment source,
      long from,
      long fromStride,
      MemorySegment target,
      long to,
      long toStride,
      long length,
      long count) {
    Copier copier = copier(length);
    if (length >= Copier.longRun(swap)) {
      for (long i = 0; i < count; i++) {
        copier.run(source, from + i * fromStride, target, to + i * toStride, length);
      }
      return;
    }
    for (long i = 0; i < count; i += RUNS_PER_CALL) {
      int runs = (int) Math.min(count - i, RUNS_PER_CALL);
      copier.rows(
          source,
          from + i * fromStride,
          fromStride,
          target,
          to + i * toStride,
          toStride,
          length,
          runs);
    }
  }

  private Copier copier(long length) {
    return gathering
        ? Copier.of(region.kind, flat.kind, swap, length)
        : Copier.of(flat.kind, region.kind, swap, length);
  }

  /// Repeats the `length` bytes at the cursor until there are `total`.
  private void replicate(long length, long total) {
    Copier copier = Copier.of(flat.kind, flat.kind, 1, length);
    long step = length;
    for (long done = length; done < total; ) {
      long bytes = Math.min(step, total - done);
      copier.run(flat.memory, cursor, flat.memory, cursor + done, bytes);
      done += bytes;
      step = step < FILL_BYTES ? done : step;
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
