package dev.weft.netcdf.store;

import dev.weft.io.transfer.Agreement;
import dev.weft.io.transfer.Io;
import dev.weft.io.transfer.Piece;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.log.BurstBuffer;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/// A dataset whose collective writes go through a burst buffer. Every other call first waits for
/// the logs to drain, which is why the program means the same.
///
/// That includes the independent writes of several ranks: only the program knows their order.
final class LoggedDataset implements Dataset {
  private final Agreement ranks;
  private DirectDataset direct;
  private BurstBuffer buffer;
  private volatile long loggedRecords;

  /// Collective. `ranks` is on a crew of its own, which this closes.
  LoggedDataset(DirectDataset direct, Agreement ranks) throws IOException {
    this.direct = direct;
    this.ranks = ranks;
    buffer = BurstBuffer.start(direct.file(), ranks, direct);
  }

  @Override
  public DirectDataset direct() {
    return direct;
  }

  @Override
  public Agreement agreement() {
    return ranks;
  }

  @Override
  public long records() {
    return Math.max(loggedRecords, direct.records());
  }

  @Override
  public void transferAll(String operation, boolean writing, Io.Source<List<Piece>> pieces)
      throws IOException {
    if (!writing) {
      buffer.finishDraining();
      direct.transferAll(operation, false, pieces);
      return;
    }
    synchronized (this) {
      buffer.writeAll(
          operation,
          pieces,
          extents -> loggedRecords = Math.max(loggedRecords, direct.endRecord(extents)));
    }
  }

  @Override
  public void transfer(String operation, boolean writing, List<Piece> pieces) throws IOException {
    if (writing && ranks.crew().size() == 1) {
      transferAll(operation, true, () -> pieces);
    } else {
      buffer.finishDraining();
      direct.transfer(operation, writing, pieces);
    }
  }

  @Override
  public void requireSettled(List<Piece> pieces) throws IOException {
    buffer.finishDraining();
    direct.requireSettled(pieces);
  }

  @Override
  public void requirePresent(int variable, long end) throws IOException {
    buffer.finishDraining();
    direct.requirePresent(variable, end);
  }

  @Override
  public Withdrawal lastWrite() {
    BurstBuffer current = buffer;
    long call = current.lastCall();
    return (from, to) -> current.cancel(call, from, to);
  }

  @Override
  public void settleAll(String operation, long records) throws IOException {
    drained(() -> direct.settleAll(operation, records));
  }

  @Override
  public void setIndependent(String operation, boolean on) throws IOException {
    drained(() -> direct.setIndependent(operation, on));
  }

  @Override
  public void syncAll() throws IOException {
    drained(direct::syncAll);
  }

  /// Logs describe one layout, so these end with the old file whole and new ones start afterwards.
  @Override
  public Dataset redefineAll(Schema schema) throws IOException {
    settleAll("redefineAll", 0);
    // The new logs' manifest goes by the path, whether or not the change succeeds.
    ranks.together("redefineAll", () -> {}, direct::requireUndisturbed);
    ranks.together("redefineAll", () -> buffer.close(true));
    try {
      direct = direct.redefineAll(schema);
    } finally {
      loggedRecords = 0;
      buffer = buffer.successor(direct.file(), direct);
    }
    return this;
  }

  @Override
  public void close() throws IOException {
    boolean[] finished = {false};
    try (Closeable _ = ranks.crew()::close;
        Closeable _ = direct.file()::close;
        Closeable _ = () -> buffer.close(finished[0])) {
      buffer.finishDraining();
      direct.finish();
      finished[0] = true;
    }
  }

  private void drained(Io.Action change) throws IOException {
    buffer.finishDraining();
    change.run();
    buffer.checkpointAll();
  }
}
