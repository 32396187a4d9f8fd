package dev.weft.comm.window;

import dev.weft.datatype.copy.Region;

/// One rank's way to another's memory in a window. Only the origin's calls wait, and only [#lock]
/// can wait for another rank's program.
public sealed interface Target permits DirectTarget, RemoteTarget {
  /// Starts an access. `in` may be reused on return; `out` is filled by [#awaitResults] at the
  /// latest.
  void start(Access access, Region in, Region out);

  /// Waits until all that was fetched has arrived.
  void awaitResults();

  /// Asks the target to confirm all accesses so far. [#awaitResults] waits for its answer.
  void startFlush();

  void lock(boolean exclusive);

  /// As [#startFlush], and gives up the lock.
  void startUnlock();
}
