package dev.weft.comm.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Counter;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Service;
import dev.weft.comm.engine.Transfer;
import dev.weft.datatype.copy.Region;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/// A counter that rank 0 keeps for ranks on several nodes.
///
/// @param value the number itself, on rank 0
record RemoteCounter(Channel channel, Service service, AtomicLong value) implements Counter {
  private static final long ADD = 0;
  private static final long SET = 1;

  static Counter open(Channel channel, Function<Service.Handler, Service> serve) {
    AtomicLong value = new AtomicLong();
    Service.Handler keeper =
        (source, request) -> {
          long before = apply(value, request.get(JAVA_LONG, 0), request.getAtIndex(JAVA_LONG, 1));
          channel.startSend(longs(before), source, Holdings.COUNTER_TAG, false).detach();
        };
    return new RemoteCounter(channel, serve.apply(keeper), value);
  }

  @Override
  public long getAndAdd(long delta) {
    return ask(ADD, delta);
  }

  @Override
  public void set(long next) {
    ask(SET, next);
  }

  private long ask(long action, long operand) {
    if (channel.rank() == 0) {
      return apply(value, action, operand);
    }
    long[] before = new long[1];
    // All counters of a channel answer with one tag.
    synchronized (channel) {
      Transfer answer = channel.startReceive(longs(before), 0, Holdings.COUNTER_TAG);
      service.request(0, longs(action, operand));
      answer.await();
    }
    return before[0];
  }

  private static long apply(AtomicLong value, long action, long operand) {
    return action == ADD ? value.getAndAdd(operand) : value.getAndSet(operand);
  }

  private static Region longs(long... values) {
    return Regions.of(MemorySegment.ofArray(values));
  }
}
