package dev.weft.netcdf;

import dev.weft.datatype.Buf;
import dev.weft.netcdf.store.Dataset.Withdrawal;
import java.io.IOException;
import java.util.List;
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
  private List<Withdrawal> withdrawals = List.of();
  private int stage;
  private int firstPiece;
  private int endPiece;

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

  /// Takes it out of its batch or, if it is a write that has not begun to drain, out of a burst
  /// buffer's log. Records that it added stay. Returns false if it is too late.
  public boolean cancel() {
    if (wish != null) {
      finish(State.CANCELLED, null);
      return true;
    }
    boolean moved = state == State.DONE || state == State.OUT_OF_RANGE;
    try {
      if (!moved
          || stage >= withdrawals.size()
          || !withdrawals.get(stage).withdraw(firstPiece, endPiece)) {
        return false;
      }
    } catch (IOException _) {
      return false; // the log has no room to say so
    }
    state = State.CANCELLED;
    return true;
  }

  @Override
  public String toString() {
    return "BatchRequest[" + state + "]";
  }

  Wish wish() {
    return Objects.requireNonNull(wish);
  }

  /// Notes which pieces of which of its flush's writes it became.
  void placeIn(List<Withdrawal> withdrawals, int stage, int firstPiece, int endPiece) {
    this.withdrawals = withdrawals;
    this.stage = stage;
    this.firstPiece = firstPiece;
    this.endPiece = endPiece;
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
