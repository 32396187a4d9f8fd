package dev.weft.netcdf;

import dev.weft.datatype.Buf;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One read or write in a [Batch], and what became of it.
public final class BatchRequest {
  /// What became of a request.
  public enum State {
    /// It waits for a flush.
    PENDING,
    /// All its values moved.
    DONE,
    /// It moved, but some values were out of range.
    OUT_OF_RANGE,
    /// Its flush failed, for a fault of its own or of another request.
    FAILED,
    /// It was cancelled, and moved nothing.
    CANCELLED
  }

  /// What a pending request holds. It is dropped afterwards, so that the buffer can be collected.
  record Wish(Variable variable, boolean writing, Selection selection, Buf buffer) {}

  final Batch batch;
  private @Nullable Wish wish;
  private State state = State.PENDING;
  private @Nullable Exception problem;

  BatchRequest(Batch batch, Wish wish) {
    this.batch = batch;
    this.wish = wish;
  }

  /// Returns what became of it.
  public State state() {
    return state;
  }

  /// Returns why it is `OUT_OF_RANGE` or `FAILED`.
  public Optional<Exception> problem() {
    return Optional.ofNullable(problem);
  }

  /// Takes it out of its batch. Returns false if it is no longer pending.
  public boolean cancel() {
    boolean pending = wish != null;
    finish(State.CANCELLED, null);
    return pending;
  }

  @Override
  public String toString() {
    return "BatchRequest[" + state + "]";
  }

  Wish wish() {
    return Objects.requireNonNull(wish);
  }

  /// Only the first outcome counts.
  void finish(State outcome, @Nullable Exception why) {
    if (wish != null) {
      wish = null;
      state = outcome;
      problem = why;
      batch.finished();
    }
  }
}
