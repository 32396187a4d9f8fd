package dev.weft.comm.window;

import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Service;
import dev.weft.comm.engine.Waiter;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/// One rank's ways to all memory of a window, each made when it is first used.
public final class Targets {
  private final IntFunction<Target> maker;
  private final Map<Integer, Target> used = new HashMap<>();

  /// Offers `memory` to the other ranks until all have closed `channel`. Collective.
  public Targets(Channel channel, MemorySegment memory, Waiter waiter) {
    Exposure mine = new Exposure(channel.rank(), memory);
    if (channel.sharesMemory()) {
      List<Exposure> all = channel.meeting().convene(channel.rank(), "window", mine, List::copyOf);
      maker = rank -> new DirectTarget(rank, all.get(rank), waiter);
    } else {
      Service service = channel.serve(new WindowServer(channel, mine));
      maker =
          rank ->
              rank == channel.rank()
                  ? new DirectTarget(rank, mine, waiter)
                  : new RemoteTarget(rank, channel, service);
    }
  }

  public Target get(int rank) {
    return used.computeIfAbsent(rank, maker::apply);
  }

  /// Completes all accesses so far, at every target at once.
  public void flushAll() {
    used.values().forEach(Target::startFlush);
    used.values().forEach(Target::awaitResults);
  }
}
