package dev.weft.netcdf.log;

import dev.weft.comm.engine.Lane;
import dev.weft.io.transfer.Ballot;
import dev.weft.io.transfer.Extents;
import dev.weft.io.transfer.Meter;
import dev.weft.io.transfer.Piece;
import dev.weft.io.transfer.SharedFile;
import dev.weft.io.tuning.Hint;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One rank's worker, which moves logged writes into the file together with the other workers.
///
/// Calls that have piled up go in one collective write, as far as they do not overlap: within one
/// write the highest rank wins, but between calls the later one must.
final class Drain {
  private static final String OPERATION = "draining the burst buffer";
  private static final int MOST_MERGED = 1024;
  private static final long USUAL_MERGED_BYTES = 64 << 20;

  /// Their descriptions are on the heap, so a rank that is this far ahead waits.
  private static final int MOST_WAITING = 1 << 16;

  private final SharedFile file;
  private final BurstBuffer.Target target;
  private final LogWriter log;
  private final Lane lane;
  private final long mostBytes;
  private final Deque<LoggedWrite> waiting = new ArrayDeque<>();
  private long taken;
  private @Nullable Entry checkpoint;
  private volatile @Nullable Throwable failure;

  Drain(SharedFile file, BurstBuffer.Target target, LogWriter log) {
    this.file = file;
    this.target = target;
    this.log = log;
    lane = file.crew().lane("burst buffer");
    mostBytes =
        Hint.NC_BURST_BUF_FLUSH_BUFFER_SIZE.positive(file.tuning().hints(), USUAL_MERGED_BYTES);
  }

  void add(LoggedWrite write) {
    int count;
    synchronized (this) {
      waiting.add(write);
      count = waiting.size();
    }
    long call = write.entry().call();
    lane.submitUntracked(OPERATION, () -> drain(call));
    if (count >= MOST_WAITING) {
      lane.drain();
    }
  }

  /// Drops the pieces `[from, to)` of a call, unless it has begun to drain.
  synchronized boolean cancel(long call, int from, int to) throws IOException {
    for (LoggedWrite write : waiting.reversed()) {
      if (write.entry().call() == call) {
        log.append(Entry.Kind.CANCEL, call, Entry.describe(from, to));
        write.cancel(from, to);
        return true;
      }
    }
    return false;
  }

  /// Waits until all that was added is in the file, which needs only the other ranks' workers.
  void finish() throws IOException {
    lane.drain();
    requireWorking();
  }

  void requireWorking() throws IOException {
    Throwable cause = failure;
    if (cause != null) {
      throw new IOException(
          "%s: the burst buffer stopped draining; its logs are kept for 'weft recover': %s"
              .formatted(file.disk().path(), cause.getMessage()),
          cause);
    }
  }

  /// Collective among the workers or, while they are idle, the ranks. Records that the file holds
  /// all calls up to this one, and only then gives their space back.
  void checkpointAll(long call) throws IOException {
    try {
      file.agreement().together(OPERATION, () -> log.prepareToDrop(call), () -> checkpoint(call));
      file.agreement().together(OPERATION, () -> log.dropUpTo(call, checkpoint));
    } catch (IOException | RuntimeException e) {
      failure = e;
      throw e;
    }
  }

  /// On rank 0.
  void checkpoint(long call) throws IOException {
    checkpoint = log.append(Entry.Kind.CHECKPOINT, call, Entry.describe(target.state()));
  }

  void fail(Throwable cause) {
    failure = cause;
  }

  void close() {
    lane.close();
    failure = failure == null ? new IOException("its log is closed") : failure;
  }

  /// A failure is collective, so all workers stop at the same call.
  private boolean drain(long call) {
    if (call <= taken || failure != null) {
      return false;
    }
    long start = System.nanoTime();
    try {
      long[] fewest =
          file.agreement()
              .agree(OPERATION, () -> new long[] {-mergeable()}, Ballot.MAX, all -> all);
      write(take((int) -fewest[0]));
      checkpointAll(taken);
    } catch (Throwable e) {
      failure = e;
    }
    file.meter().lap(Meter.Count.DRAIN_TIME, start);
    return true;
  }

  private synchronized int mergeable() {
    Extents merged = Extents.NONE;
    long bytes = 0;
    int count = 0;
    for (LoggedWrite write : waiting) {
      bytes += write.entry().dataBytes();
      if (count > 0
          && (count == MOST_MERGED || bytes > mostBytes || merged.overlaps(write.extents()))) {
        break;
      }
      merged = merged.union(write.extents());
      count++;
    }
    return count;
  }

  private synchronized List<LoggedWrite> take(int count) {
    List<LoggedWrite> writes = new ArrayList<>(count);
    while (writes.size() < count) {
      writes.add(waiting.remove());
    }
    taken = writes.getLast().entry().call();
    return writes;
  }

  private void write(List<LoggedWrite> writes) throws IOException {
    Extents extents =
        writes.stream().map(LoggedWrite::extents).reduce(Extents.NONE, Extents::union);
    long bytes = writes.stream().mapToLong(write -> write.entry().dataBytes()).sum();
    file.meter().atLeast(Meter.Count.DRAIN_BYTES, bytes);
    writeAll(target, extents, writes);
  }

  /// Collective.
  static void writeAll(BurstBuffer.Target target, Extents extents, List<LoggedWrite> writes)
      throws IOException {
    try (var mappings = new Mappings()) {
      target.writeAll(
          OPERATION,
          extents,
          () -> {
            List<Piece> pieces = new ArrayList<>();
            for (LoggedWrite write : writes) {
              write.addPieces(pieces, mappings);
            }
            return pieces;
          });
    }
  }
}
