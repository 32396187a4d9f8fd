package dev.weft.netcdf.store;

import dev.weft.io.transfer.Backdrop;
import dev.weft.io.transfer.Disk;
import dev.weft.io.transfer.Extents;
import dev.weft.io.transfer.Piece;
import dev.weft.netcdf.format.Header;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;

/// Which parts of each variable hold data or fill values, and so which are still to be filled.
///
/// All ranks keep the same ledger, from the extents that collective writes agree on anyway. A write
/// fills the gaps within its own extents while it is in the window, so most bytes are written once.
/// The record count on disk covers only records with no gap left.
final class FillLedger implements Backdrop {
  /// Each byte of the record count, in a file whose length gives the count.
  private static final byte STREAMING = -1;

  private final Header header;
  private final Disk disk;
  private final List<Slot> slots;
  private final List<Slot> recordSlots;
  private final Ranges[] touched;
  private final BitSet unfilled = new BitSet();
  private long records;

  /// The leading records that have no gaps, and the record slots known to have more than that.
  private long complete;

  private int slotsAhead;
  private long published;
  private boolean fixedSettled;

  /// False until the first write to a file that existed: if it was cut short, it stays so.
  private boolean active;

  /// Whether every write leaves no gap anywhere, as independent writers need.
  private boolean eager;

  private FillLedger(Header header, List<Slot> slots, Disk disk) {
    this.header = header;
    this.slots = slots;
    this.disk = disk;
    recordSlots = slots.stream().filter(Slot::isRecord).toList();
    slots.forEach(slot -> unfilled.set(slot.index(), !slot.variable().filled()));
    touched = new Ranges[slots.size()];
    records = header.recordCount();
    published = records;
  }

  /// For a file whose first `length` bytes are written; 0 for one that was just created.
  static FillLedger of(Header header, List<Slot> slots, Disk disk, long length) {
    var ledger = new FillLedger(header, slots, disk);
    for (Slot slot : slots) {
      ledger.touched[slot.index()] = new Ranges();
      ledger.touched[slot.index()].add(0, ledger.present(slot, length));
    }
    ledger.active = length == 0;
    return ledger;
  }

  synchronized long records() {
    return records;
  }

  synchronized boolean active() {
    return active;
  }

  synchronized void setEager(boolean eager) {
    this.eager = eager;
  }

  synchronized boolean eager() {
    return eager;
  }

  @Override
  public synchronized List<Piece> behind(Extents extents, boolean writing) {
    List<Piece> fills = new ArrayList<>(1);
    if (writing) {
      visit(extents, (slot, from, to) -> addFills(slot, from, to, fills));
    } else if (active) {
      visitAsIs(extents, (slot, from, to) -> addGaps(slot, from, to, fills));
    }
    return fills;
  }

  @Override
  public void admit(Extents extents) throws IOException {
    admitRecords(endRecord(extents));
  }

  private synchronized void admitRecords(long total) throws IOException {
    if (total > records) {
      requireOwnCount();
    }
  }

  /// New records are filled and counted from this ledger, which knows nothing of another writer's.
  synchronized void requireOwnCount() throws IOException {
    byte[] known = header.encodeRecordCount(published);
    byte[] found = new byte[known.length];
    disk.read(Header.RECORD_COUNT_OFFSET, ByteBuffer.wrap(found));
    if (Arrays.compareUnsigned(found, known) > 0 && found[0] != STREAMING) {
      throw secondWriter(disk);
    }
  }

  static IOException secondWriter(Disk disk) {
    return new FileSystemException(
        disk.path().toString(),
        null,
        "another writer has added records or redefined it since it was opened; open it again");
  }

  @Override
  public synchronized void written(Extents extents) {
    long reached = Math.max(records, endRecord(extents));
    visit(extents, this::touch);
    fixedSettled |= reached > records;
    active |= extents.count() > 0;
    records = reached;
  }

  @Override
  public synchronized void publish() throws IOException {
    long count = completeRecords();
    if (count > published && !unfilled.isEmpty()) {
      disk.extend(header.fileLength(count));
    }
    if (count > published) {
      disk.write(Header.RECORD_COUNT_OFFSET, ByteBuffer.wrap(header.encodeRecordCount(count)));
      published = count;
    }
  }

  /// The backdrop of a write with no data, which leaves no gap in a file of `wanted` records.
  synchronized Backdrop settling(long wanted) {
    return new Settling(Math.max(Math.max(records, published), wanted));
  }

  /// The backdrop of a write that stands for a call with these extents, whatever its own are.
  Backdrop spanning(Extents extents) {
    return new Backdrop() {
      @Override
      public List<Piece> behind(Extents own, boolean writing) {
        return FillLedger.this.behind(extents, writing);
      }

      @Override
      public void admit(Extents own) throws IOException {
        FillLedger.this.admit(extents);
      }

      @Override
      public void written(Extents own) {
        FillLedger.this.written(extents);
      }

      @Override
      public void publish() throws IOException {
        FillLedger.this.publish();
      }
    };
  }

  /// The record count and whether it is active; then for each variable whether it is filled, how
  /// many ranges it has without gaps, and where each starts and ends.
  synchronized long[] snapshot() throws IOException {
    // Without fill values a range can reach past the end, and would then pass for lost data.
    long length = disk.size();
    LongStream.Builder numbers = LongStream.builder().add(records).add(active ? 1 : 0);
    for (Slot slot : slots) {
      long[] bounds = touched[slot.index()].bounds();
      numbers.add(unfilled.get(slot.index()) ? 0 : 1).add(bounds.length / 2);
      long end = unfilled.get(slot.index()) ? present(slot, length) : Long.MAX_VALUE;
      Arrays.stream(bounds).forEach(bound -> numbers.add(Math.min(bound, end)));
    }
    return numbers.build().toArray();
  }

  /// Takes over a snapshot as far as the file's `length` bears it out. Returns whether that is all.
  synchronized boolean restore(long[] snapshot, long length) {
    boolean whole = true;
    LongBuffer numbers = LongBuffer.wrap(snapshot);
    records = header.withRecordCount(numbers.get()).recordCount();
    active = numbers.get() != 0;
    for (Slot slot : slots) {
      unfilled.set(slot.index(), numbers.get() == 0);
      touched[slot.index()] = new Ranges();
      for (long left = numbers.get(); left > 0; left--) {
        long from = numbers.get();
        long to = numbers.get();
        Objects.checkFromToIndex(from, to, slot.size(records));
        long kept = Math.min(to, present(slot, length));
        whole &= kept == to || from == to;
        if (from < kept) {
          touch(slot, from, kept);
        }
      }
    }
    if (published > records) {
      // Whoever counted more records since had finished them.
      records = published;
      slots.forEach(slot -> touch(slot, 0, present(slot, length)));
    }
    return whole;
  }

  /// The bytes of a variable's whole values that a file of that length holds.
  private long present(Slot slot, long length) {
    long bytes = Math.min(slot.positionAt(length), slot.size(records));
    return bytes - bytes % slot.variable().type().size();
  }

  /// Whether these extents have no gaps, so that a rank may write there without telling the others.
  synchronized boolean settled(Extents extents) {
    List<Piece> gaps = new ArrayList<>(0);
    visitAsIs(extents, (slot, from, to) -> addGaps(slot, from, to, gaps));
    return gaps.isEmpty();
  }

  /// Visits what a write with these extents leaves without gaps.
  private void visit(Extents extents, Visitor visitor) {
    long end = endRecord(extents);
    if (eager && end > records) {
      visitAll(slots, end, visitor);
      return;
    }
    long firstRecord = end;
    for (int i = 0; i < extents.count(); i++) {
      Slot slot = slots.get(extents.key(i));
      long from = slot.positionAt(extents.low(i));
      if (slot.isRecord()) {
        firstRecord = Math.min(firstRecord, from / slot.bytes());
      } else if (end > records && !fixedSettled) {
        continue; // it is about to be visited as a whole
      }
      long to = slot.padded(slot.positionAt(extents.high(i)));
      visitor.visit(slot, touched[slot.index()].startFor(from), to);
    }
    if (end > records && (!fixedSettled || completeRecords() < firstRecord)) {
      visitAll(fixedSettled ? recordSlots : slots, firstRecord, visitor);
    }
  }

  private void visitAsIs(Extents extents, Visitor visitor) {
    for (int i = 0; i < extents.count(); i++) {
      Slot slot = slots.get(extents.key(i));
      visitor.visit(slot, slot.positionAt(extents.low(i)), slot.positionAt(extents.high(i)));
    }
  }

  private static void visitAll(List<Slot> slots, long records, Visitor visitor) {
    for (Slot slot : slots) {
      visitor.visit(slot, 0, slot.size(records));
    }
  }

  /// One past the last record that these extents touch.
  long endRecord(Extents extents) {
    long high = 0;
    for (int i = 0; i < extents.count(); i++) {
      if (slots.get(extents.key(i)).isRecord()) {
        high = Math.max(high, extents.high(i));
      }
    }
    return high == 0 ? 0 : Math.ceilDiv(high - header.recordStart(), header.recordSize());
  }

  /// Looks at each slot once for each time that the answer grows.
  private long completeRecords() {
    while (slotsAhead < recordSlots.size()
        && wholeRecords(recordSlots.get(slotsAhead)) > complete) {
      slotsAhead++;
    }
    if (slotsAhead == recordSlots.size()) {
      complete = records;
      for (Slot slot : recordSlots) {
        complete = Math.min(complete, wholeRecords(slot));
      }
      slotsAhead = 0;
    }
    return complete;
  }

  private long wholeRecords(Slot slot) {
    return touched[slot.index()].prefix() / slot.bytes();
  }

  private void touch(Slot slot, long from, long to) {
    touched[slot.index()].add(from, to);
  }

  private void addFills(Slot slot, long from, long to, List<Piece> fills) {
    if (!unfilled.get(slot.index())) {
      addGaps(slot, from, to, fills);
    }
  }

  private void addGaps(Slot slot, long from, long to, List<Piece> fills) {
    touched[slot.index()].gaps(from, to, (start, end) -> fills.add(slot.fill(start, end)));
  }

  private interface Visitor {
    void visit(Slot slot, long from, long to);
  }

  private final class Settling implements Backdrop {
    private final long total;

    Settling(long total) {
      this.total = total;
    }

    @Override
    public List<Piece> behind(Extents none, boolean writing) {
      List<Piece> fills = new ArrayList<>();
      synchronized (FillLedger.this) {
        visitAll(slots, total, (slot, from, to) -> addFills(slot, from, to, fills));
      }
      return fills;
    }

    @Override
    public void admit(Extents none) throws IOException {
      admitRecords(total);
    }

    @Override
    public void written(Extents none) {
      synchronized (FillLedger.this) {
        visitAll(slots, total, FillLedger.this::touch);
        records = total;
        fixedSettled = true;
        active = true;
      }
    }

    @Override
    public void publish() throws IOException {
      disk.extend(header.fileLength(total));
      FillLedger.this.publish();
    }
  }
}
