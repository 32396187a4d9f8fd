package dev.weft.netcdf.store;

import dev.weft.io.transfer.Agreement;
import dev.weft.io.transfer.Backdrop;
import dev.weft.io.transfer.Ballot;
import dev.weft.io.transfer.Disk;
import dev.weft.io.transfer.Extents;
import dev.weft.io.transfer.Io;
import dev.weft.io.transfer.Piece;
import dev.weft.io.transfer.SharedFile;
import dev.weft.netcdf.NcFormatException;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.format.Alignment;
import dev.weft.netcdf.format.Header;
import dev.weft.netcdf.log.Backlog;
import dev.weft.netcdf.log.BurstBuffer;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// A dataset under one schema whose writes go straight to the file.
public final class DirectDataset implements Dataset, BurstBuffer.Target {
  private final SharedFile file;
  private final Header header;
  private final List<Slot> slots;

  /// Null if the file is read-only.
  private final @Nullable FillLedger ledger;

  private volatile long recordsOnDisk;
  private long headerChecksum = -1;

  /// `length` is how much of the file is written: 0 for one that has only just got its header.
  DirectDataset(SharedFile file, Header header, long length) {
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

  @Override
  public DirectDataset direct() {
    return this;
  }

  @Override
  public Agreement agreement() {
    return file.agreement();
  }

  @Override
  public Withdrawal lastWrite() {
    return Withdrawal.TOO_LATE;
  }

  @Override
  public SharedFile file() {
    return file;
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public List<Slot> slots() {
    return slots;
  }

  @Override
  public long records() {
    return ledger == null ? recordsOnDisk : ledger.records();
  }

  @Override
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

  @Override
  public void transfer(String operation, boolean writing, List<Piece> pieces) throws IOException {
    if (!writing) {
      List<Piece> fills = ledger == null ? List.of() : ledger.behind(Extents.of(pieces), false);
      file.transfer(operation, false, requirePresent(pieces), fills);
    } else if (file.crew().size() == 1) {
      transferAll(operation, true, () -> pieces);
    } else {
      requireSettled(pieces);
      file.transfer(operation, true, pieces, List.of());
    }
  }

  @Override
  public void requireSettled(List<Piece> pieces) {
    if (!ledger().settled(Extents.of(pieces))) {
      throw new IllegalStateException(
          ("%s: with %d ranks, an independent write needs beginIndependentAll first, and"
                  + " growRecordsAll if it adds records (rank %d)")
              .formatted(file.disk().path(), file.crew().size(), file.crew().rank()));
    }
  }

  @Override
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

  @Override
  public synchronized void settleAll(String operation, long records) throws IOException {
    file.transferAll(operation, true, List::of, ledger().settling(records));
  }

  @Override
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

  @Override
  public void syncAll() throws IOException {
    if (ledger != null && ledger.active()) {
      settleAll("syncAll", 0);
    }
    file.syncAll();
  }

  /// Reads the header again for its record count, unless this file is the one that writes it.
  public synchronized void refresh() throws IOException {
    Disk disk = file.disk();
    if (ledger != null) {
      return;
    }
    Backlog.requireNone(disk.path(), false);
    Header now = Objects.requireNonNull(Headers.read(disk).header());
    if (disk.replaced() || !sameLayout(now)) {
      throw new IOException(disk.path() + " was replaced or redefined; open it again");
    }
    recordsOnDisk = now.recordCount();
  }

  @Override
  public DirectDataset redefineAll(Schema schema) throws IOException {
    Header next =
        Headers.agreeOn(
            file.agreement(),
            "redefineAll",
            () -> {
              file.requireAccess(true);
              if (file.crew().rank() == 0) {
                requireUndisturbed();
              }
              Alignment alignment = Headers.alignment(file.tuning().hints());
              return header.withRecordCount(records()).redefine(schema, alignment);
            });
    requireSameOrigins(schema);
    settleAll("redefineAll", 0);
    DirectDataset changed = new Redefinition(this, next).run();
    changed.ledger().setEager(ledger().eager());
    return changed;
  }

  @Override
  public void close() throws IOException {
    try (Closeable _ = file::close) {
      finish();
    }
  }

  @Override
  public void writeAll(String operation, Extents extents, Io.Source<List<Piece>> pieces)
      throws IOException {
    file.transferAll(operation, true, pieces, ledger().spanning(extents));
  }

  /// A checksum of the header, then the ledger.
  @Override
  public long[] state() throws IOException {
    return LongStream.concat(LongStream.of(headerChecksum()), Arrays.stream(ledger().snapshot()))
        .toArray();
  }

  /// On rank 0. A redefinition starts from this header, and would undo what others have done since.
  void requireUndisturbed() throws IOException {
    Disk disk = file.disk();
    disk.requireAtItsPath();
    Header now = Objects.requireNonNull(Headers.read(disk).header());
    ledger().requireOwnCount();
    if (!Arrays.equals(now.encode(0), header.encode(0))) {
      throw FillLedger.secondWriter(disk);
    }
  }

  boolean describedBy(long[] state) {
    return state.length > 0 && state[0] == headerChecksum();
  }

  /// Collective. Goes back to what a dead job knew of the file; false if some of that is cut off.
  boolean restore(long[] state) throws IOException {
    long length =
        agreement()
            .agree("recover", () -> new long[] {file.disk().size()}, Ballot.MAX, all -> all)[0];
    try {
      return ledger().restore(Arrays.copyOfRange(state, 1, state.length), length);
    } catch (RuntimeException e) {
      throw new IOException(
          file.disk().path() + ": the checkpoint in its log makes no sense: " + e, e);
    }
  }

  long endRecord(Extents extents) {
    return ledger().endRecord(extents);
  }

  /// On rank 0, fills what was never written.
  void finish() throws IOException {
    if (ledger != null && ledger.active() && file.crew().rank() == 0) {
      Backdrop rest = ledger.settling(0);
      file.transfer("close", true, List.of(), rest.behind(Extents.NONE, true));
      rest.written(Extents.NONE);
      rest.publish();
    }
  }

  /// Equal schemas may still differ in which variables are new. Collective.
  private void requireSameOrigins(Schema schema) throws IOException {
    int[] origins = schema.originsIn(header.schema());
    long[] mine =
        Arrays.stream(origins)
            .asLongStream()
            .flatMap(origin -> LongStream.of(origin, ~origin))
            .toArray();
    file.agreement()
        .agree(
            "redefineAll",
            () -> mine,
            Ballot.MAX,
            most -> {
              for (int i = 0; i < origins.length; i++) {
                if (most[2 * i] != ~most[2 * i + 1]) {
                  throw new IllegalArgumentException(
                      ("all ranks must make the schema alike, but they differ in whether"
                              + " variable '%s' keeps its data")
                          .formatted(schema.variables().get(i).name()));
                }
              }
              return new long[0];
            });
  }

  private long headerChecksum() {
    if (headerChecksum < 0) {
      var checksum = new CRC32C();
      checksum.update(header.encode(0));
      headerChecksum = checksum.getValue();
    }
    return headerChecksum;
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
        && slots.stream()
            .allMatch(slot ->
                now.begin(slot.index()) == slot.begin()
                    && sameData(slot.variable(), now.schema().variables().get(slot.index())));
  }

  private static boolean sameData(NcVariable one, NcVariable other) {
    return one.name().equals(other.name())
        && one.type() == other.type()
        && one.dimensions().equals(other.dimensions());
  }
}
