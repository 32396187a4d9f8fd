package dev.weft.comm.engine;

/// A send or a receive in flight, which holds once it can be finished without waiting. It keeps its
/// memory reachable. One thread at a time may use it.
public interface Transfer extends Condition, Pending {
  /// Waits, then puts received bytes in place. Called once.
  ///
  /// @throws dev.weft.comm.CommException if the message was longer than the receive's room
  @Override
  void await();

  /// Withdraws a receive that no message has matched yet. It must still be awaited.
  void cancel();

  /// Lets a send complete by itself, in place of [#await].
  void detach();

  /// After [#await]: whether [#cancel] took effect.
  boolean cancelled();

  /// After [#await] of a receive: the sender.
  int source();

  /// After [#await] of a receive: the message's tag.
  int tag();

  /// After [#await] of a receive: the message's length.
  long bytes();
}
