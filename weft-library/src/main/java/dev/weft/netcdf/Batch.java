package dev.weft.netcdf;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.type.Types;
import dev.weft.netcdf.BatchRequest.State;
import dev.weft.netcdf.BatchRequest.Wish;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/// Reads and writes of any variables of one file, collected to move together in one pass.
///
/// A flush acts as if the requests were made in the order of posting: the later write wins, and a
/// read sees the writes before it. If a request is illegal, the flush moves nothing and throws.
/// Either way its requests then leave the batch, which can be used again.
///
/// Buffers must be left alone until the flush. A batch is for one thread at a time.
public final class Batch {
  private final NcFile file;
  private final List<BatchRequest> posted = new ArrayList<>();
  private int pending;

  Batch(NcFile file) {
    this.file = file;
  }

  /// Posts a write.
  public BatchRequest write(Variable variable, Selection selection, Buf from) {
    return post(new Wish(variable, true, selection, from));
  }

  /// Posts a write of a copy of `from`, which is free again at once: PnetCDF's `bput`.
  public BatchRequest writeCopy(Variable variable, Selection selection, Buf from) {
    Datatype basic = Types.basic(from.datatype());
    if (basic == null) {
      return write(variable, selection, from); // the flush refuses it
    }
    var memory = MemorySegment.ofArray(new long[Math.toIntExact(from.byteSize() / Long.BYTES + 1)]);
    Buf copy = Buf.of(memory, from.byteSize() / basic.size(), basic);
    Mover.forThisThread().copy(Region.of(from), 0, Region.of(copy), 0, from.byteSize());
    return write(variable, selection, copy);
  }

  /// Posts a read.
  public BatchRequest read(Variable variable, Selection selection, Buf into) {
    return post(new Wish(variable, false, selection, into));
  }

  /// Returns how many requests wait for a flush.
  public int pending() {
    return pending;
  }

  /// Carries out all pending requests. Collective; a rank may have none.
  public void flushAll() throws IOException {
    flush(true, this::allPending);
  }

  /// Carries out those of `requests` that are pending, and keeps the rest. Collective.
  public void flushAll(Collection<BatchRequest> requests) throws IOException {
    flush(true, () -> pendingAmong(requests));
  }

  /// Carries out all pending requests without the other ranks, as [Variable#write] and
  /// [Variable#read] do.
  public void flush() throws IOException {
    flush(false, this::allPending);
  }

  /// Carries out those of `requests` that are pending, without the other ranks.
  public void flush(Collection<BatchRequest> requests) throws IOException {
    flush(false, () -> pendingAmong(requests));
  }

  /// Cancels all pending requests.
  public void cancel() {
    allPending().forEach(BatchRequest::cancel);
  }

  void finished() {
    if (--pending == 0) {
      posted.clear();
      file.unflushed(-1);
    }
  }

  private BatchRequest post(Wish wish) {
    file.requireOpen();
    var request = new BatchRequest(this, wish);
    if (posted.size() > 2 * pending + 16) {
      posted.removeIf(old -> old.state() != State.PENDING);
    }
    posted.add(request);
    if (pending++ == 0) {
      file.unflushed(1);
    }
    return request;
  }

  private void flush(boolean collective, Supplier<List<BatchRequest>> chosen) throws IOException {
    new Flush(file, collective).run(chosen);
  }

  private List<BatchRequest> allPending() {
    List<BatchRequest> requests = new ArrayList<>(posted);
    if (requests.size() > pending) {
      requests.removeIf(request -> request.state() != State.PENDING);
    }
    return requests;
  }

  private List<BatchRequest> pendingAmong(Collection<BatchRequest> wanted) {
    if (wanted.stream().anyMatch(request -> request.batch != this)) {
      throw new IllegalArgumentException("cannot flush a request of another batch");
    }
    List<BatchRequest> requests = allPending();
    requests.retainAll(Set.copyOf(wanted));
    return requests;
  }
}
