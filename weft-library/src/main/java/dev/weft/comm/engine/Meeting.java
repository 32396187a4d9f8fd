package dev.weft.comm.engine;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Where thread ranks meet: each leaves a value in its seat, and rank 0 answers in the same seat.
/// That is one cache line there and back. Nothing but the seats is ever written, so all else stays
/// in every core's cache.
///
/// Rank 0 calls [#gather] and then [#answer] or [#fail], while the others call [#leave] and
/// [#awaitAnswer]. Ranks that name different operations all get a [CommException].
public final class Meeting {
  private final Waiter[] waiters;
  private final Seat[] seats;
  private final Arrival[] arrivals;

  public Meeting(Waiter[] waiters) {
    this.waiters = waiters;
    seats = new Seat[waiters.length];
    arrivals = new Arrival[waiters.length];
    for (int rank = 0; rank < seats.length; rank++) {
      seats[rank] = new PaddedSeat();
      arrivals[rank] = new Arrival(rank, seats[rank], seats[0]);
    }
  }

  /// A whole meeting, in which rank 0 runs `leader` on every rank's value, in rank order. All ranks
  /// return its result, or throw what it threw.
  @SuppressWarnings("unchecked") // Ranks in the same operation use the same types.
  public <T, R> R convene(int rank, String operation, T mine, Function<List<T>, R> leader) {
    if (rank != 0) {
      leave(rank, operation, mine);
      return (R) awaitAnswer(rank);
    }
    gather(operation);
    R result;
    try {
      List<T> values = new ArrayList<>(seats.length);
      for (int each = 0; each < seats.length; each++) {
        values.add(each == 0 ? mine : (T) valueOf(each));
      }
      result = leader.apply(values);
    } catch (RuntimeException | Error e) {
      fail(e);
      throw e;
    }
    answer(result);
    return result;
  }

  /// Leaves a value for rank 0.
  public void leave(int rank, String operation, Object mine) {
    Seat seat = seats[rank];
    seat.operation = operation;
    seat.value = mine;
    seat.taken = true;
    waiters[0].wake();
  }

  /// Waits for rank 0 to answer the value that was left.
  public Object awaitAnswer(int rank) {
    Seat seat = seats[rank];
    waiters[rank].await(seat);
    if (seat.failure instanceof RuntimeException e) {
      throw e;
    }
    if (seat.failure instanceof Error e) {
      throw e;
    }
    return seat.value;
  }

  /// Waits for all other ranks.
  public void gather(String operation) {
    seats[0].operation = operation;
    int stray = 0;
    for (int other = 1; other < seats.length; other++) {
      waiters[0].await(arrivals[other]);
      if (stray == 0 && !operation.equals(seats[other].operation)) {
        stray = other;
      }
    }
    if (stray != 0) {
      var mismatch =
          new CommException(
              ErrorClass.NOT_SAME,
              "mismatched collective calls: rank 0 called %s and rank %d called %s"
                  .formatted(operation, stray, seats[stray].operation));
      fail(mismatch);
      throw mismatch;
    }
  }

  /// What another rank has left.
  public Object valueOf(int rank) {
    return seats[rank].value;
  }

  /// Makes the other ranks return `result`.
  public void answer(Object result) {
    dismiss(result, null);
  }

  /// Makes the other ranks throw an unchecked exception or an error.
  public void fail(Throwable failure) {
    dismiss(failure, failure);
  }

  private void dismiss(Object result, @Nullable Throwable failure) {
    for (int other = 1; other < seats.length; other++) {
      Seat seat = seats[other];
      seat.value = result;
      seat.failure = failure;
      seat.taken = false;
      waiters[other].wake();
    }
  }

  /// What rank 0 waits for.
  private record Arrival(int rank, Seat seat, Seat leader) implements Condition {
    @Override
    public boolean holds() {
      return seat.taken;
    }

    @Override
    public String describe() {
      return "rank " + rank + " to join " + leader.operation;
    }
  }

  /// With [PaddedSeat], keeps all other objects off a seat's cache line.
  @SuppressWarnings("unused")
  private static class Padding {
    private int p;
    private long p0, p1, p2, p3, p4, p5;
  }

  /// The volatile flag hands the other fields back and forth between a rank and rank 0.
  private static class Seat extends Padding implements Condition {
    volatile boolean taken;
    String operation = "";
    Object value = "";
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

  @SuppressWarnings("unused")
  private static final class PaddedSeat extends Seat {
    private long q0, q1, q2, q3, q4, q5, q6, q7;
  }
}
