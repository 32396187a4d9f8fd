package dev.weft.io.transfer;

import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.io.plan.Coverage;
import dev.weft.io.plan.Footprint;
import dev.weft.io.plan.Order;
import dev.weft.io.plan.Runs;
import dev.weft.io.plan.Solidity;
import dev.weft.io.plan.Span;
import dev.weft.io.storage.FileSystemKind;
import dev.weft.io.storage.Locks;
import dev.weft.io.tuning.Tuning;
import dev.weft.io.tuning.Tuning.Choice;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// A range of the file in memory, and the way that it gets from and to the disk around its holes.
///
/// `parts` are the bytes of a window that a call addresses, and `backdrop` its fill values.
final class Window {
  /// A system call takes as long as copying this many bytes.
  private static final int CALL_COST = 8 << 10;

  /// Half as many, where they come from pages that are not in the processor's cache.
  private static final int READ_COST = CALL_COST / 2;

  /// Mapping or locking a range takes as long as this many calls.
  private static final int SIEVE_COST = 8;

  private final Disk disk;
  private final Tuning tuning;
  private final Locks locks;
  private final boolean mayRewriteHoles;
  private final Scratch scratch;
  private final Mover mover;
  private final Coverage coverage;
  private long origin;
  private long low;
  private long high;

  /// Whether the window that is being written is known to have no holes.
  private boolean solid;

  /// `locks` is what each window must take; the caller may hold wider ones already.
  Window(SharedFile file, Locks locks, Scratch scratch) {
    disk = file.disk();
    tuning = file.tuning();
    this.locks = locks;
    this.scratch = scratch;
    mayRewriteHoles = file.mayRewriteHoles();
    mover = scratch.mover;
    coverage = scratch.coverage;
  }

  /// The window's memory, laid out as a part of the file is.
  Region region(Footprint part) {
    return Region.of(scratch.window.segment(), part.base() - origin, part.layout());
  }

  /// Starts a window that is to be written.
  void begin(List<Piece> backdrop, List<? extends Footprint> parts) {
    Span data = Span.of(parts);
    Span fills = Span.of(backdrop);
    cover(data.over(fills));
    solid = Solidity.proven(parts, data.bytes(), low, high);
    if (!solid && fills.bytes() > 0) {
      paint(backdrop);
      solid = Solidity.proven(backdrop, fills.bytes(), low, high);
    }
  }

  /// Writes what was put into the window, and leaves every other byte of the file as it is.
  void store(List<Piece> backdrop, List<? extends Footprint> parts) throws IOException {
    try (var _ = locks.hold(low, high, true)) {
      if (solid) {
        write(low, high);
      } else {
        List<Footprint> all = new ArrayList<>(backdrop);
        all.addAll(parts);
        storeAroundHoles(all);
      }
    }
  }

  /// Writes memory that needs no window.
  void store(long offset, MemorySegment bytes) throws IOException {
    try (var _ = locks.hold(offset, offset + bytes.byteSize(), true)) {
      disk.write(offset, bytes.asByteBuffer());
    }
  }

  /// Reads at least the bytes of `parts`.
  void load(List<Piece> backdrop, List<? extends Footprint> parts) throws IOException {
    Span wanted = Span.of(parts);
    cover(wanted);
    long bytes = wanted.bytes();
    long gap =
        switch (tuning.sieving(false, 100 * bytes / (high - low))) {
          case ENABLE -> high - low;
          case DISABLE -> 0;
          case AUTOMATIC -> tuning.fileSystem().local() ? READ_COST : high - low;
        };
    // Past the end of a file that is still being filled in, there is nothing but backdrop.
    boolean mayEnd = !backdrop.isEmpty();
    try (var _ = readLocks().hold(low, high, false)) {
      if (gap > 0 && wanted.length() - bytes <= gap * Footprint.runs(parts) / 2) {
        read(low, scratch.window.range(low - origin, high - origin), mayEnd);
      } else {
        loadRuns(parts, gap, mayEnd);
      }
    }
    paintOver(backdrop);
  }

  /// Reads into memory that needs no window.
  void load(long offset, MemorySegment bytes) throws IOException {
    try (var _ = readLocks().hold(offset, offset + bytes.byteSize(), false)) {
      read(offset, bytes.asByteBuffer(), false);
    }
  }

  /// An NFS client checks its cache against the server when it takes a lock.
  private Locks readLocks() {
    return tuning.fileSystem() == FileSystemKind.NFS ? locks : Locks.NONE;
  }

  private void cover(Span span) {
    low = span.low();
    high = span.high();
    origin = low & -Scratch.Buffer.LINE;
    scratch.window.ensure(high - origin);
  }

  private void paint(List<Piece> backdrop) {
    for (int i = 0; i < backdrop.size(); i++) {
      Piece fill = backdrop.get(i);
      fill.encode(mover, region(fill), fill.from());
    }
  }

  private void paintOver(List<Piece> backdrop) {
    for (Piece fill : backdrop) {
      Piece inside = fill.within(low, high);
      if (inside != null) {
        paint(List.of(inside));
      }
    }
  }

  private void storeAroundHoles(List<Footprint> parts) throws IOException {
    coverage.reset(low, high);
    coverage.mark(parts);
    int runs = coverage.runs();
    long bytes = Math.min(Footprint.bytes(parts), high - low);
    if (sieves(tuning, runs, bytes, high - low)) {
      if (mayRewriteHoles) {
        rewrite(parts);
        return;
      }
      if (tuning.fileSystem().local() && editInPlace(parts, bytes)) {
        return;
      }
    }
    for (long start = low; start < high; ) {
      long end = coverage.nextHole(start);
      write(start, end);
      start = coverage.nextCovered(end);
    }
  }

  /// Whether a window of that length, with `bytes` to write in `runs`, is written as a whole.
  static boolean sieves(Tuning tuning, long runs, long bytes, long length) {
    Choice sieving = tuning.sieving(true, 100 * bytes / length);
    return runs > 1
        && (tuning.rewritesHoles() || tuning.fileSystem().local())
        && (sieving == Choice.ENABLE
            || (sieving == Choice.AUTOMATIC && runs > SIEVE_COST + length / CALL_COST));
  }

  /// Classic data sieving, under the lock that every write to this file takes.
  private void rewrite(List<Footprint> parts) throws IOException {
    Scratch.Buffer old = scratch.oldContent;
    old.ensure(high - low);
    int found = disk.read(low, old.range(0, high - low));
    old.segment().asSlice(found, high - low - found).fill((byte) 0);
    copyTo(old.segment(), parts);
    disk.write(low, old.range(0, high - low));
  }

  /// Sieving with no reading and no lock: only the addressed bytes of the file's pages are stored.
  private boolean editInPlace(List<Footprint> parts, long bytes) throws IOException {
    write(high - 1, high); // the one way to lengthen a file that cannot cut off another's write
    return disk.edit(low, high, bytes, pages -> copyTo(pages, parts));
  }

  /// `target` starts at the window's lowest byte.
  private void copyTo(MemorySegment target, List<Footprint> parts) {
    for (Footprint part : parts) {
      Region there = Region.of(target, part.base() - low, part.layout());
      mover.copy(region(part), part.from(), there, part.from(), part.bytes());
    }
  }

  /// Reads through holes of at most `gap` bytes, and skips the longer ones.
  private void loadRuns(List<? extends Footprint> parts, long gap, boolean mayEnd)
      throws IOException {
    var runs = new Runs(0);
    parts.forEach(part -> part.walk(0, runs));
    Order order = runs.sorted();
    for (int place = 0; place < order.count(); ) {
      long start = order.offset(place);
      long end = start;
      for (; place < order.count() && order.offset(place) - end <= gap; place++) {
        end = Math.max(end, order.offset(place) + runs.length(order.index(place)));
      }
      read(start, scratch.window.range(start - origin, end - origin), mayEnd);
    }
  }

  private void read(long offset, ByteBuffer into, boolean mayEnd) throws IOException {
    long end = offset + into.remaining();
    if (offset + disk.read(offset, into) < end && !mayEnd) {
      throw new EOFException(
          "%s: the file ends at byte %d, before the data that reaches to byte %d"
              .formatted(disk.path(), disk.size(), end));
    }
  }

  private void write(long from, long to) throws IOException {
    disk.write(from, scratch.window.range(from - origin, to - origin));
  }
}
