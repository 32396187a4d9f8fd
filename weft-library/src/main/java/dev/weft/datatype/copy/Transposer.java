package dev.weft.datatype.copy;

import dev.weft.datatype.layout.Lanes;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.RunSink;

/// Moves memory whose layout transposes, one tile at a time, so that each cache line is met once.
///
/// A tile is the same cells of several neighbouring [Lanes]. It travels between the memory and a
/// scratch copy in rows across the lanes, and between that copy and the other side lane by lane.
final class Transposer implements RunSink {
  private static final int ROW_BYTES = 128;
  private static final int ROWS = 256;

  /// An odd number of cache lines, so that the rows spread over all the sets of the cache.
  private static final int PITCH = ROW_BYTES | 64;

  private static final long LARGEST_CHUNK = 8 << 20;

  private final Transfer transfer;
  private final Scratch scratch = new Scratch(ROWS * PITCH);

  // The tile whose rows are on their way.
  private long tileLanes;
  private long laneStride;
  private long cursor;

  Transposer(Transfer transfer) {
    this.transfer = transfer;
  }

  /// The bytes that fill the rows of the tiles, within a limit.
  static long bestChunk(Lanes lanes) {
    long laneBytes = lanes.lane().size();
    long wanted =
        Math.min(Math.min(lanes.count(), ROW_BYTES / lanes.cell()), LARGEST_CHUNK / laneBytes);
    return wanted < 2 ? 0 : wanted * laneBytes;
  }

  /// As [Transfer#move], for a conversion whose elements divide the lanes' cells.
  long move(
      Region memory,
      Lanes lanes,
      long position,
      Region stored,
      long storedPosition,
      long bytes,
      Conversion conversion,
      boolean encoding) {
    return new Job(memory, lanes, position, stored, storedPosition, conversion, encoding)
        .move(position + bytes);
  }

  @Override
  public void strided(long offset, long cell, long count, long stride) {
    if (laneStride == cell) {
      transfer.shuttle.rows(offset, stride, cursor, PITCH, cell * tileLanes, count);
    } else {
      for (long i = 0; i < count; i++) {
        transfer.shuttle.rows(
            offset + i * stride, laneStride, cursor + i * PITCH, cell, cell, tileLanes);
      }
    }
    cursor += count * PITCH;
  }

  /// One call's arguments. Lanes are numbered through the whole layout.
  private final class Job {
    private final Region memory;
    private final Lanes lanes;
    private final long start;
    private final Region stored;
    private final long storedStart;
    private final Conversion conversion;
    private final boolean encoding;
    private final long laneBytes;
    private final int widestTile;
    private final Region tile;
    private long outOfRange;

    Job(
        Region memory,
        Lanes lanes,
        long start,
        Region stored,
        long storedStart,
        Conversion conversion,
        boolean encoding) {
      this.memory = memory;
      this.lanes = lanes;
      this.start = start;
      this.stored = stored;
      this.storedStart = storedStart;
      this.conversion = conversion;
      this.encoding = encoding;
      laneBytes = lanes.lane().size();
      widestTile = ROW_BYTES / lanes.cell();
      tile =
          scratch
              .region()
              .withLayout(
                  Layout.run(0, lanes.cell()).repeat(ROWS, PITCH).repeat(widestTile, lanes.cell()));
    }

    long move(long end) {
      long from = Math.ceilDiv(start, lanes.cell()) * lanes.cell();
      long to = end - end % lanes.cell();
      moveInOrder(memory, start, start, from - start);
      // The first and last lanes may be partial, which cuts each lane into up to three spans.
      long lower = Math.min(from % laneBytes, to % laneBytes);
      long upper = Math.max(from % laneBytes, to % laneBytes);
      moveSpan(0, lower, from, to);
      moveSpan(lower, upper, from, to);
      moveSpan(upper, laneBytes, from, to);
      moveInOrder(memory, to, to, end - to);
      return outOfRange;
    }

    /// Moves bytes `first` up to `last` of each lane in which they lie between `from` and `to`.
    private void moveSpan(long first, long last, long from, long to) {
      long endLane = Math.ceilDiv(to - first, laneBytes);
      long tileBytes = (long) ROWS * lanes.cell();
      for (long lane = Math.ceilDiv(from - first, laneBytes), width;
          lane < endLane;
          lane += width) {
        width =
            Math.min(Math.min(widestTile, endLane - lane), lanes.count() - lane % lanes.count());
        long offset = memory.base() + memory.layout().offsetAt(lane * laneBytes);
        for (long at = first; at < last; at += tileBytes) {
          moveTile(offset, lane, width, at, Math.min(tileBytes, last - at));
        }
      }
    }

    private void moveTile(long offset, long firstLane, long width, long at, long bytes) {
      if (encoding) {
        moveRows(offset, width, at, bytes);
      }
      for (long i = 0; i < width; i++) {
        moveInOrder(tile, i * ROWS * lanes.cell(), (firstLane + i) * laneBytes + at, bytes);
      }
      if (!encoding) {
        moveRows(offset, width, at, bytes);
      }
    }

    private void moveRows(long offset, long width, long at, long bytes) {
      tileLanes = width;
      laneStride = lanes.stride();
      cursor = 0;
      transfer.shuttle.begin(memory, tile, encoding, 1);
      try {
        lanes.lane().walk(offset, at, at + bytes, Transposer.this);
      } finally {
        transfer.shuttle.end();
      }
    }

    /// Moves bytes of `region` that stand for those at `position` in the memory.
    private void moveInOrder(Region region, long at, long position, long bytes) {
      if (bytes > 0) {
        long storedAt = storedStart + conversion.storedBytes(position - start);
        outOfRange += transfer.move(region, at, stored, storedAt, bytes, conversion, encoding);
      }
    }
  }
}
