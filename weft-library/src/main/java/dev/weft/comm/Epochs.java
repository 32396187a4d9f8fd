package dev.weft.comm;

import dev.weft.comm.collective.Wire;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Tracked;
import dev.weft.comm.window.Target;
import dev.weft.comm.window.Targets;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/// Which targets of a [Window] one rank may access, and the calls that change that.
final class Epochs {
  private final Context context;
  private final Channel channel;
  private final Wire fences;
  private final Targets targets;
  private final Tracked tracked;
  private final BitSet locked = new BitSet();
  private boolean fenced;
  private boolean closed;

  /// Collective.
  Epochs(Context context, MemorySegment memory) {
    context.checkOpen();
    this.context = context;
    channel = context.channel.fork();
    fences = new Wire(context.channel.fork(), context.owner);
    targets = new Targets(channel, memory, context.owner.waiter());
    tracked = context.owner.leaks().shouldClose("a window was not closed", this::close);
  }

  /// The way to a rank on which an epoch is open.
  Target open(int target) {
    // A rank that polls a window on threads never waits, and so would outlive its job.
    context.owner.waiter().requireJobAlive();
    Target way = target(target);
    if (!fenced && target != Comm.PROC_NULL && !locked.get(target)) {
      throw context.error(
          ErrorClass.RMA_SYNC,
          "call fence() or lock(%d) before using that window".formatted(target));
    }
    return way;
  }

  void fence() {
    checkOpen();
    if (!locked.isEmpty()) {
      throw context.error(ErrorClass.RMA_SYNC, "cannot fence while holding the locks of " + locked);
    }
    targets.flushAll();
    fences.run(CollectiveCalls.BARRIER);
    fenced = true;
  }

  void lock(int target, boolean exclusive) {
    Target way = target(target);
    if (target != Comm.PROC_NULL) {
      checkLocked(target, false);
      way.lock(exclusive);
      locked.set(target);
    }
  }

  void unlock(int target) {
    Target way = target(target);
    if (target != Comm.PROC_NULL) {
      checkLocked(target, true);
      locked.clear(target);
      way.startUnlock();
      way.awaitResults();
    }
  }

  void unlockAll() {
    checkOpen();
    locked.stream().forEach(target -> targets.get(target).startUnlock());
    locked.clear();
    targets.flushAll();
  }

  void flush(int target) {
    Target way = open(target);
    way.startFlush();
    way.awaitResults();
  }

  void flushAll() {
    checkOpen();
    targets.flushAll();
  }

  void close() {
    if (closed) {
      return;
    }
    try {
      unlockAll();
    } finally {
      closed = true;
      tracked.release();
      fences.close();
      channel.close(_ -> {});
    }
  }

  /// Nothing is ever sent to the null rank, so any way will do for it.
  private Target target(int rank) {
    checkOpen();
    context.checkPeer(rank, channel.size());
    return targets.get(rank == Comm.PROC_NULL ? channel.rank() : rank);
  }

  private void checkLocked(int target, boolean expected) {
    if (locked.get(target) != expected) {
      throw context.error(
          ErrorClass.RMA_SYNC,
          "the lock on rank %d is %s held".formatted(target, expected ? "not" : "already"));
    }
  }

  private void checkOpen() {
    if (closed) {
      throw context.error(ErrorClass.WIN, "the window is closed");
    }
  }
}
