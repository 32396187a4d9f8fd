package dev.weft.io.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.comm.engine.Crew;
import dev.weft.comm.engine.Envelope;
import dev.weft.comm.engine.Meeting;
import dev.weft.io.tuning.Tuning;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How the ranks of a file act as one: each brings a value, rank 0 acts on their combination, and
/// all leave with its answer. If any of them throws, all of them do.
///
/// That is one round trip. Threads meet in memory; otherwise the values climb a binomial tree and
/// the answer comes down it, so a rank's messages grow with the logarithm of the rank count.
public final class Agreement {
  static final int TAG = 0;

  private static final byte[] NOTHING = {};

  private final Crew crew;
  private final Meter meter;
  private final Wire wire = new Wire();
  private String lastOperation = "";
  private byte[] lastName = NOTHING;
  private final int rank;
  private long metAt;

  /// Null where the ranks agree by messages.
  private @Nullable Meeting meeting;

  private @Nullable Pigeonholes pigeonholes;

  public Agreement(Crew crew, Meter meter) {
    this.crew = crew;
    this.meter = meter;
    rank = crew.rank();
    meeting = crew.sharesMemory() ? crew.meeting() : null;
  }

  public Crew crew() {
    return crew;
  }

  Meter meter() {
    return meter;
  }

  /// On rank 0: when the last vote of the latest agreement came in.
  public long metAt() {
    return metAt;
  }

  /// Collective. Chooses the quickest way to meet that the tuning allows.
  public void follow(Tuning tuning) {
    meeting = tuning.messages() ? null : crew.meeting();
    if (tuning.mapsMemory() && pigeonholes == null) {
      pigeonholes =
          crew.shareMemory(Pigeonholes.BYTES_PER_RANK)
              .map(memory -> new Pigeonholes(crew, memory))
              .orElse(null);
    }
  }

  /// Runs `mine` on every rank and then `leader` on rank 0, while the others wait.
  ///
  /// `operation` must be a constant: it tells apart ranks that are in different calls. Between
  /// threads the answer is shared, so nobody may change it.
  public <T> T agree(String operation, Io.Source<T> mine, Ballot<T> ballot, Io.Step<T> leader)
      throws IOException {
    Object vote;
    try {
      vote = mine.get();
    } catch (IOException | RuntimeException e) {
      vote = new Failure(rank, e);
    }
    Object answer = submit(operation, vote, ballot);
    if (rank == 0) {
      answer = lead(answer, leader);
      announce(operation, answer, ballot);
    }
    if (answer instanceof Failure failure) {
      throw failure.raise(crew.size());
    }
    return cast(answer);
  }

  /// Runs `mine` on every rank.
  public void together(String operation, Io.Action mine) throws IOException {
    together(operation, mine, () -> {});
  }

  /// Runs `mine` on every rank, then `leader` on rank 0.
  public void together(String operation, Io.Action mine, Io.Action leader) throws IOException {
    broadcast(
        operation,
        mine,
        () -> {
          leader.run();
          return NOTHING;
        });
  }

  /// Runs `mine` on every rank, then gives all of them the bytes that `leader` makes on rank 0.
  public byte[] broadcast(String operation, Io.Action mine, Io.Source<byte[]> leader)
      throws IOException {
    Io.Source<byte[]> vote =
        () -> {
          mine.run();
          return NOTHING;
        };
    return agree(operation, vote, Ballot.FIRST, _ -> leader.get());
  }

  /// Gives `leader` every rank's bytes, in rank order, and all ranks what it makes of them.
  public List<byte[]> gather(String operation, Io.Source<byte[]> mine, Io.Step<List<byte[]>> leader)
      throws IOException {
    Io.Source<List<byte[]>> vote =
        () -> {
          List<byte[]> one = new ArrayList<>(2);
          one.add(mine.get());
          return one;
        };
    return agree(operation, vote, Ballot.ALL, leader);
  }

  /// Returns whether `mine` is true on any rank.
  public boolean any(String operation, Io.Source<Boolean> mine) throws IOException {
    return agree(operation, () -> new long[] {mine.get() ? 1 : 0}, Ballot.MAX, all -> all)[0] != 0;
  }

  /// Runs `leader` on rank 0 if all ranks bring the same number.
  public void same(String operation, Io.Source<Long> mine, Io.Sink<Long> leader)
      throws IOException {
    Io.Source<long[]> vote =
        () -> {
          long value = mine.get();
          return new long[] {value, ~value};
        };
    agree(
        operation,
        vote,
        Ballot.MAX,
        most -> {
          if (most[0] != ~most[1]) {
            throw new IllegalArgumentException(
                "all ranks must give %s the same value, but they give %d to %d"
                    .formatted(operation, ~most[1], most[0]));
          }
          leader.accept(most[0]);
          return most;
        });
  }

  /// Returns the combination of all votes on rank 0, and its answer on the others.
  private <T> Object submit(String operation, Object vote, Ballot<T> ballot) {
    if (meeting != null && rank != 0) {
      meeting.leave(rank, operation, vote); // first, since rank 0 need not wait for the clock
    }
    long start = System.nanoTime();
    Object value;
    if (meeting == null) {
      value = climb(operation, vote, ballot);
    } else if (rank == 0) {
      meeting.gather(operation);
      value = fold(meeting, vote, ballot);
    } else {
      value = meeting.awaitAnswer(rank);
    }
    metAt = meter.lap(Meter.Count.WAIT_TIME, start);
    return value;
  }

  private <T> void announce(String operation, Object answer, Ballot<T> ballot) {
    if (meeting == null) {
      passDown(operation, answer, ballot);
    } else {
      meeting.answer(answer);
    }
  }

  /// This rank's children are at the powers of two below this, and its parent is this far down.
  private int reach() {
    return rank == 0 ? Integer.highestOneBit(2 * crew.size() - 1) : Integer.lowestOneBit(rank);
  }

  private <T> Object climb(String operation, Object vote, Ballot<T> ballot) {
    int reach = reach();
    Object value = vote;
    for (int step = 1; step < reach && rank + step < crew.size(); step *= 2) {
      value = merge(value, receive(rank + step, operation, ballot), ballot);
    }
    if (rank != 0) {
      encode(operation, value, ballot);
      send(rank - reach);
      value = receive(rank - reach, operation, ballot);
      passDown(operation, value, ballot);
    }
    return value;
  }

  private <T> void passDown(String operation, Object answer, Ballot<T> ballot) {
    int reach = reach();
    if (reach > 1) {
      encode(operation, answer, ballot);
    }
    for (int step = reach / 2; step > 0; step /= 2) {
      if (rank + step < crew.size()) {
        send(rank + step);
      }
    }
  }

  private <T> void encode(String operation, Object value, Ballot<T> ballot) {
    Failure.write(value instanceof Failure failure ? failure : null, wire.clear());
    if (!(value instanceof Failure)) {
      wire.putBytes(nameOf(operation));
      ballot.write(cast(value), wire);
    }
  }

  private byte[] nameOf(String operation) {
    if (!operation.equals(lastOperation)) {
      lastOperation = operation;
      lastName = operation.getBytes(UTF_8);
    }
    return lastName;
  }

  private void send(int to) {
    meter.sent(Meter.Count.CONTROL_BYTES, wire.length());
    if (pigeonholes != null) {
      pigeonholes.send(wire.array(), wire.length(), to);
    } else {
      crew.send(wire.array(), wire.length(), to, TAG);
    }
  }

  private <T> Object receive(int from, String operation, Ballot<T> ballot) {
    Envelope envelope = pigeonholes != null ? pigeonholes.receive(from) : crew.receive(from, TAG);
    ByteBuffer in = ByteBuffer.wrap(envelope.bytes(), 0, envelope.length());
    Failure failure = Failure.read(in);
    if (failure != null) {
      return failure;
    }
    byte[] theirs = Wire.getBytes(in);
    if (!Arrays.equals(theirs, nameOf(operation))) {
      return new Failure(
          Failure.NAMED,
          new IllegalStateException(
              "mismatched collective calls: rank %d is in %s, but rank %d is in %s"
                  .formatted(crew.rank(), operation, from, new String(theirs, UTF_8))));
    }
    return ballot.read(in);
  }

  private <T> Object fold(Meeting others, Object vote, Ballot<T> ballot) {
    Object all = vote;
    try {
      for (int other = 1; other < crew.size(); other++) {
        all = merge(all, others.valueOf(other), ballot);
      }
    } catch (RuntimeException | Error e) {
      others.fail(e);
      throw e;
    }
    return all;
  }

  private static <T> Object merge(Object lower, Object higher, Ballot<T> ballot) {
    if (lower instanceof Failure) {
      return lower;
    }
    return higher instanceof Failure ? higher : ballot.merge(cast(lower), cast(higher));
  }

  private <T> Object lead(Object all, Io.Step<T> leader) {
    try {
      return all instanceof Failure ? all : leader.apply(cast(all));
    } catch (IOException | RuntimeException e) {
      return new Failure(0, e);
    } catch (Error e) {
      if (meeting != null) {
        meeting.fail(e);
      }
      throw e;
    }
  }

  /// A vote is a `Failure` or a value of the ballot's type.
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <T> T cast(Object vote) {
    return (T) vote;
  }
}
