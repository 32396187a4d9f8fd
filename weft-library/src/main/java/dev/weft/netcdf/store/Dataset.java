package dev.weft.netcdf.store;

import dev.weft.comm.Comm;
import dev.weft.io.transfer.Backdrop;
import dev.weft.io.transfer.Disk;
import dev.weft.io.transfer.Extents;
import dev.weft.io.transfer.Io;
import dev.weft.io.transfer.Opening;
import dev.weft.io.transfer.Piece;
import dev.weft.io.transfer.SharedFile;
import dev.weft.io.tuning.Tuning;
import dev.weft.netcdf.NcFormatException;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.format.Alignment;
import dev.weft.netcdf.format.Header;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One rank's share in an open netCDF file under one schema. It moves pieces whose origins have the
/// index of their variable as their key.
public final class Dataset {
  private final SharedFile file;
  private final Header header;
  private final List<Slot> slots;

  /// Null if the file is read-only.
  private final @Nullable FillLedger ledger;

  private volatile long recordsOnDisk;

  /// `length` is how much of the file is written: 0 for one that has only just got its header.
  Dataset(SharedFile file, Header header, long length) {
    this.file = file;
    this.header = header;
    int count = header.schema().variables().size();
    slots = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      slots.add(new Slot(header, i));
    }
    ledger = file.mode().writable() ? FillLedger.of(header, slots, file.disk(), length) : null;
    recordsOnDisk = header.recordCount();
  }

  /// Collective. `options` and `lay` may throw, and then no file is touched.
  public static Dataset create(
      Comm comm, Path path, Io.Source<List<OpenOption>> options, Function<Alignment, Header> lay)
      throws IOException {
    try (var opening = new Opening(comm, path)) {
      Tuning tuning = opening.settle(options);
      Header header =
          Headers.agreeOn(
              opening.agreement(), "create", () -> lay.apply(Headers.alignment(tuning.hints())));
      SharedFile file = opening.open(disk -> disk.write(0, ByteBuffer.wrap(header.encode(0))));
      return opening.handOver(new Dataset(file, header, 0));
    }
  }

  /// Collective.
  public static Dataset open(Comm comm, Path path, Io.Source<List<OpenOption>> options)
      throws IOException {
    try (var opening = new Opening(comm, path)) {
      opening.settle(options);
      SharedFile file = opening.open(_ -> {});
      Headers.Stored stored = Headers.readAll(file.agreement(), file.disk());
      Header header = Objects.requireNonNull(stored.header());
      return opening.handOver(new Dataset(file, header, stored.fileLength()));
    }
  }

  public SharedFile file() {
    return file;
  }

  public Header header() {
    return header;
  }

  public List<Slot> slots() {
    return slots;
  }

  public long records() {
    return ledger == null ? recordsOnDisk : ledger.records();
  }

  /// Collective. What `pieces` throws on one rank is thrown on all.
  public void transferAll(String operation, boolean writing, Io.Source<List<Piece>> pieces)
      throws IOException {
    Backdrop backdrop = ledger == null ? Backdrop.NONE : ledger;
    if (!writing && file.crew().size() == 1) {
      transfer(operation, false, pieces.get());
    } else if (writing) {
      // The threads of a lone rank may all write, and take turns with the ledger.
      synchronized (this) {
        file.transferAll(operation, true, pieces, backdrop);
      }
    } else {
      file.transferAll(operation, false, () -> requirePresent(pieces.get()), backdrop);
    }
  }

  /// Reads or writes with no other rank.
  public void transfer(String operation, boolean writing, List<Piece> pieces) throws IOException {
    if (!writing) {
      List<Piece> fills = ledger == null ? List.of() : ledger.behind(Extents.of(pieces), false);
      file.transfer(operation, false, requirePresent(pieces), fills);
    } else if (file.crew().size() == 1) {
      transferAll(operation, true, () -> pieces);
    } else if (ledger().settled(Extents.of(pieces))) {
      file.transfer(operation, true, pieces, List.of());
    } else {
      throw new IllegalStateException(
          ("%s: with %d ranks, an independent write needs beginIndependentAll first, and"
                  + " growRecordsAll if it adds records (rank %d)")
              .formatted(file.disk().path(), file.crew().size(), file.crew().rank()));
    }
  }

  /// Refuses to read a variable up to a byte that the file has lost, which must not pass for zeros.
  public void requirePresent(int variable, long end) throws IOException {
    if ((ledger == null || !ledger.active()) && file.disk().sizeUpTo(end) < end) {
      String name = slots.get(variable).variable().name();
      throw new NcFormatException(
              "the file ends before the data of variable '%s', which reaches to byte %d"
                  .formatted(name, end),
              file.disk().size())
          .in(file.disk().path());
    }
  }

  /// Collective. Fills all that was never written, in at least that many records.
  public synchronized void settleAll(String operation, long records) throws IOException {
    file.transferAll(operation, true, List::of, ledger().settling(records));
  }

  /// Collective. While it is on, nothing is left to fill, so that any rank may write anywhere.
  public void setIndependent(String operation, boolean on) throws IOException {
    if (on && ledger != null) {
      settleAll(operation, 0);
    } else {
      file.agreement().together(operation, () -> {});
    }
    if (ledger != null) {
      ledger.setEager(on);
    }
  }

  /// Collective.
  public void syncAll() throws IOException {
    if (ledger != null && ledger.active()) {
      settleAll("syncAll", 0);
    }
    file.syncAll();
  }

  /// Reads the record count again, unless this file is the one that writes it.
  public synchronized void refresh() throws IOException {
    Disk disk = file.disk();
    if (ledger != null) {
      return;
    }
    ByteBuffer start = ByteBuffer.allocate(Header.RECORD_COUNT_OFFSET + Long.BYTES);
    disk.read(0, start);
    boolean changed = header.decodeRecordCount(start, disk.size()) != recordsOnDisk;
    Header now = changed ? Objects.requireNonNull(Headers.read(disk).header()) : header;
    if (disk.replaced() || !sameLayout(now)) {
      throw new IOException(disk.path() + " was replaced or its data has moved; open it again");
    }
    recordsOnDisk = changed ? now.recordCount() : recordsOnDisk;
  }

  /// Collective. Returns the dataset that takes this one's place, unless it throws.
  public Dataset redefineAll(Schema schema) throws IOException {
    Header next =
        Headers.agreeOn(
            file.agreement(),
            "redefineAll",
            () -> {
              file.requireAccess(true);
              Alignment alignment = Headers.alignment(file.tuning().hints());
              return header.withRecordCount(records()).redefine(schema, alignment);
            });
    settleAll("redefineAll", 0);
    Dataset changed = new Redefinition(this, next).run();
    changed.ledger().setEager(ledger().eager());
    return changed;
  }

  /// Local. Rank 0 finishes the file, which needs nothing of the others.
  public void close() throws IOException {
    try (Closeable _ = file::close) {
      if (ledger != null && ledger.active() && file.crew().rank() == 0) {
        Backdrop rest = ledger.settling(0);
        file.transfer("close", true, List.of(), rest.behind(Extents.NONE, true));
        rest.written(Extents.NONE);
        rest.publish();
      }
    }
  }

  private FillLedger ledger() {
    file.requireAccess(true);
    return Objects.requireNonNull(ledger);
  }

  private List<Piece> requirePresent(List<Piece> pieces) throws IOException {
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      requirePresent(Objects.requireNonNull(piece.origin()).key(), piece.high());
    }
    return pieces;
  }

  private boolean sameLayout(Header now) {
    return now.recordSize() == header.recordSize()
        && now.schema().variables().size() >= slots.size()
        && slots.stream().allMatch(slot -> now.begin(slot.index()) == slot.begin());
  }
}
