package dev.weft.comm;

import dev.weft.comm.engine.Condition;
import dev.weft.comm.engine.Tracked;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A nonblocking call in progress. It is active until a wait or a successful test completes it.
/// Until then its buffers must be left alone, and it keeps them from the garbage collector. A
/// request still active at the end of `Weft.run` fails the job.
///
/// One thread at a time may use a request.
public sealed class Request permits PersistentRequest {
  final Context context;
  private final String call;
  private @Nullable Operation operation;
  private @Nullable Tracked tracked;
  private Status status = Status.EMPTY;

  Request(Context context, String call) {
    this.context = context;
    this.call = call;
  }

  final Request begin(Operation started) {
    operation = started;
    tracked = context.owner.leaks().mustFinish(new Unfinished(call, started), null);
    return this;
  }

  /// Whether the request has yet to be completed by a wait or a test.
  public final boolean isActive() {
    return operation != null;
  }

  /// Waits until the call is complete. On a request that is not active, returns its last status.
  ///
  /// @throws CommException what the blocking call would have thrown; the request is then complete
  public final Status await() {
    Operation active = operation;
    if (active != null) {
      end();
      status = active.finish();
    }
    return status;
  }

  /// As [#await] if that would not wait, and otherwise empty.
  public final Optional<Status> test() {
    if (ready()) {
      return Optional.of(await());
    }
    context.owner.waiter().pause();
    return Optional.empty();
  }

  /// Withdraws a receive that no message has matched yet; any other call goes on. The request must
  /// still be completed, and [Status#cancelled] then tells which happened.
  public final void cancel() {
    if (operation != null) {
      operation.cancel();
    }
  }

  /// Lets a send finish by itself. Its buffer is free once the receiver is known to have it.
  ///
  /// @throws CommException if this is an active receive or collective, whose outcome would be lost
  public final void free() {
    if (operation != null && !operation.detach()) {
      throw context.error(
          ErrorClass.REQUEST, call + " cannot be freed: await it, or cancel it first");
    }
    end();
  }

  /// Waits for all requests and returns their statuses. If some fail, the rest are still completed.
  public static List<Status> awaitAll(List<? extends Request> requests) {
    List<Status> statuses = new ArrayList<>(requests.size());
    CommException failure = null;
    for (Request request : requests) {
      try {
        statuses.add(request.await());
      } catch (CommException e) {
        if (failure == null) {
          failure = e;
        } else {
          failure.addSuppressed(e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
    return statuses;
  }

  /// See [#awaitAll(List)].
  public static List<Status> awaitAll(Request... requests) {
    return awaitAll(List.of(requests));
  }

  /// Completes one active request and returns its index, or nothing if none is active. Its [#await]
  /// then gives the status at once.
  public static OptionalInt awaitAny(List<? extends Request> requests) {
    awaitOne(requests);
    return testAny(requests);
  }

  /// Completes every active request that can be, at least one, and returns their indices. The
  /// result is empty only if none is active. A call that throws has completed only the one that
  /// failed.
  public static List<Integer> awaitSome(List<? extends Request> requests) {
    awaitOne(requests);
    return testSome(requests);
  }

  /// As [#awaitAll(List)] if that would not wait; otherwise completes none.
  public static Optional<List<Status>> testAll(List<? extends Request> requests) {
    for (Request request : requests) {
      if (!request.ready()) {
        request.context.owner.waiter().pause();
        return Optional.empty();
      }
    }
    return Optional.of(awaitAll(requests));
  }

  /// As [#awaitAny], but empty if that would wait.
  public static OptionalInt testAny(List<? extends Request> requests) {
    return completeReady(requests, 1).stream().mapToInt(index -> index).findFirst();
  }

  /// As [#awaitSome], but empty if that would wait.
  public static List<Integer> testSome(List<? extends Request> requests) {
    return completeReady(requests, requests.size());
  }

  @Override
  public final String toString() {
    return call + (isActive() ? " (active)" : " (complete)");
  }

  private static List<Integer> completeReady(List<? extends Request> requests, int most) {
    List<Integer> completed = new ArrayList<>();
    for (int index = 0; index < requests.size() && completed.size() < most; index++) {
      Request request = requests.get(index);
      if (request.isActive() && request.ready()) {
        try {
          request.await();
          completed.add(index);
        } catch (RuntimeException e) {
          if (completed.isEmpty()) {
            throw e;
          }
          request.begin(new Operation.Failed(e)); // The caller must learn of the others first.
        }
      }
    }
    if (completed.isEmpty() && !requests.isEmpty()) {
      Request first = requests.getFirst();
      first.context.owner.waiter().pause();
    }
    return completed;
  }

  private static void awaitOne(List<? extends Request> requests) {
    List<Operation> active = new ArrayList<>();
    for (Request request : requests) {
      if (request.operation != null) {
        active.add(request.operation);
      }
    }
    if (!active.isEmpty()) {
      Request first = requests.getFirst();
      first.context.owner.waiter().await(new AnyOf(active));
    }
  }

  private boolean ready() {
    return operation == null || operation.holds();
  }

  private void end() {
    operation = null;
    status = Status.EMPTY;
    if (tracked != null) {
      tracked.release();
      tracked = null;
    }
  }

  private record AnyOf(List<Operation> operations) implements Condition {
    private static final int MOST_NAMED = 4;

    @Override
    public boolean holds() {
      for (Operation operation : operations) {
        if (operation.holds()) {
          return true;
        }
      }
      return false;
    }

    @Override
    public String describe() {
      return operations.stream()
          .limit(MOST_NAMED)
          .map(Operation::describe)
          .collect(Collectors.joining(" or ", "", operations.size() > MOST_NAMED ? " or ..." : ""));
    }
  }

  private record Unfinished(String call, Operation operation) {
    @Override
    public String toString() {
      return "the request from %s was never completed (it waits for %s)"
          .formatted(call, operation.describe());
    }
  }
}
