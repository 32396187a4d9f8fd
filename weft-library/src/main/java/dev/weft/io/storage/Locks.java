package dev.weft.io.storage;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/// Locks on ranges of one file. A thread that holds one waits for no rank, and takes no other but a
/// shared one within a shared one, which may let go of both.
@FunctionalInterface
public interface Locks {
  /// For files whose writers cannot get in each other's way.
  Locks NONE = (_, _, _) -> () -> {};

  /// Waits for `[low, high)`. Closing the result lets go of it.
  Closeable hold(long low, long high, boolean exclusive) throws IOException;

  /// One lock on the whole file, for threads that share this object.
  static Locks amongThreads() {
    ReadWriteLock whole = new ReentrantReadWriteLock();
    return (_, _, exclusive) -> {
      Lock lock = exclusive ? whole.writeLock() : whole.readLock();
      lock.lock();
      return lock::unlock;
    };
  }
}
