package dev.weft.comm.engine;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;

/// A send or a receive in flight, which holds once it can be finished without waiting. It keeps its
/// memory reachable. One thread at a time may use it.
public interface Transfer extends Condition, Pending {
  /// Waits, then puts received bytes in place. Called once.
  ///
  /// @throws dev.weft.comm.CommException if the message was longer than the receive's room
  @Override
  void await();

  /// Withdraws a receive that no message has matched yet. It must still be awaited.
  default void cancel() {}

  /// Lets a send complete by itself, in place of [#await].
  default void detach() {}

  /// After [#await]: whether [#cancel] took effect.
  default boolean cancelled() {
    return false;
  }

  /// After [#await] of a receive: the sender.
  int source();

  /// After [#await] of a receive: the message's tag.
  int tag();

  /// After [#await] of a receive: the message's length.
  long bytes();

  /// The error of a receive whose message is too long.
  static CommException truncated(int source, long roomBytes) {
    return new CommException(
        ErrorClass.TRUNCATE,
        "rank %d sent more than the %d bytes that the receiving buffer holds"
            .formatted(source, roomBytes));
  }
}
