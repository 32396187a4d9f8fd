package dev.weft.comm.engine;

/// A message in flight.
public interface Pending {
  /// Waits until the message's memory may be used again. Called once.
  void await();
}
