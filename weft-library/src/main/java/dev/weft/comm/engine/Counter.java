package dev.weft.comm.engine;

/// A number that all ranks share. Any thread may use it, whatever the other ranks are doing.
public interface Counter {
  /// Adds atomically and returns the value before.
  long getAndAdd(long delta);

  void set(long value);
}
