package dev.weft.comm.window;

import dev.weft.comm.engine.Condition;
import dev.weft.comm.engine.Waiter;
import dev.weft.datatype.copy.Region;
import java.util.concurrent.atomic.AtomicBoolean;

/// Memory in this JVM, where every access is complete at once.
record DirectTarget(int rank, Exposure exposure, Waiter waiter) implements Target {
  @Override
  public void start(Access access, Region in, Region out) {
    exposure.apply(access, in, out);
  }

  @Override
  public void awaitResults() {}

  @Override
  public void startFlush() {}

  @Override
  public void lock(boolean exclusive) {
    AtomicBoolean granted = new AtomicBoolean();
    exposure.lock(
        exclusive,
        () -> {
          granted.set(true);
          waiter.wake();
        });
    waiter.await(Condition.of("the lock on rank " + rank + "'s window", granted::get));
  }

  @Override
  public void startUnlock() {
    exposure.unlock();
  }
}
