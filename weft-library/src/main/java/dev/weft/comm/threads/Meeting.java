package dev.weft.comm.threads;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import dev.weft.comm.engine.Condition;
import dev.weft.comm.engine.Waiter;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Where the ranks of a channel meet: each leaves a value in its seat, and rank 0 answers in the
/// same seat. That is one cache line there and back, and no allocation.
final class Meeting implements Condition {
  private final Waiter[] waiters;
  private final Seat[] seats;
  private final @Nullable Object[] values;
  private final List<@Nullable Object> valueList;

  /// The seat that rank 0 waits for.
  private int awaited;

  Meeting(Waiter[] waiters) {
    this.waiters = waiters;
    seats = new Seat[waiters.length];
    for (int rank = 0; rank < seats.length; rank++) {
      seats[rank] = new PaddedSeat();
    }
    values = new Object[waiters.length];
    valueList = Arrays.asList(values);
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // Ranks in the same operation use the same types.
  <T extends @Nullable Object, R extends @Nullable Object> R convene(
      int rank, String operation, T mine, Function<List<T>, R> leader) {
    if (rank != 0) {
      return (R) follow(seats[rank], waiters[rank], operation, mine);
    }
    Throwable failure = gather(operation);
    R result = null;
    if (failure == null) {
      values[0] = mine;
      try {
        result = leader.apply((List<T>) valueList);
      } catch (RuntimeException | Error e) {
        failure = e;
      }
    }
    values[0] = null;
    for (int other = 1; other < seats.length; other++) {
      Seat seat = seats[other];
      seat.value = result;
      seat.failure = failure;
      seat.taken = false;
      waiters[other].wake();
      values[other] = null;
    }
    rethrow(failure);
    return result;
  }

  private @Nullable Object follow(
      Seat seat, Waiter waiter, String operation, @Nullable Object mine) {
    seat.operation = operation;
    seat.value = mine;
    seat.taken = true;
    waiters[0].wake();
    waiter.await(seat);
    rethrow(seat.failure);
    return seat.value;
  }

  /// Waits for every seat, and returns the error to throw if the operations differ.
  private @Nullable Throwable gather(String operation) {
    Throwable mismatch = null;
    seats[0].operation = operation;
    for (int other = 1; other < seats.length; other++) {
      Seat seat = seats[other];
      if (!seat.taken) {
        awaited = other;
        waiters[0].await(this);
      }
      values[other] = seat.value;
      if (!operation.equals(seat.operation) && mismatch == null) {
        mismatch =
            new CommException(
                ErrorClass.NOT_SAME,
                "mismatched collective calls: rank 0 called %s and rank %d called %s"
                    .formatted(operation, other, seat.operation));
      }
    }
    return mismatch;
  }

  private static void rethrow(@Nullable Throwable failure) {
    if (failure instanceof RuntimeException e) {
      throw e;
    }
    if (failure instanceof Error e) {
      throw e;
    }
  }

  @Override
  public boolean holds() {
    return seats[awaited].taken;
  }

  @Override
  public String describe() {
    return "rank " + awaited + " to join " + seats[0].operation;
  }

  /// The volatile flag hands the other fields back and forth between a rank and rank 0.
  private static class Seat implements Condition {
    volatile boolean taken;
    String operation = "";
    @Nullable Object value;
    @Nullable Throwable failure;

    @Override
    public final boolean holds() {
      return !taken;
    }

    @Override
    public final String describe() {
      return "the other ranks to join " + operation;
    }
  }

  /// Keeps neighbouring seats off each other's cache lines.
  @SuppressWarnings("unused")
  private static final class PaddedSeat extends Seat {
    private long p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11;
  }
}
