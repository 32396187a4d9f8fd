package dev.weft.comm.threads;

import dev.weft.comm.engine.Arrival;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Counter;
import dev.weft.comm.engine.Envelope;
import dev.weft.comm.engine.Meeting;
import dev.weft.comm.engine.Service;
import dev.weft.comm.engine.Transfer;
import dev.weft.comm.engine.Waiter;
import dev.weft.datatype.copy.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One rank's end of a channel between threads. A long message is copied once, straight from the
/// sender's layout to the receiver's.
public final class ThreadChannel implements Channel {
  /// Up to this length a standard send does not wait for its receive.
  private static final int EAGER_BYTES = 64 << 10;

  private static final int PAGE_BYTES = 4096;

  private final Exchange exchange;
  private final int rank;
  private final Waiter waiter;
  private final Mailbox inbox;
  private final AtomicLong handouts = new AtomicLong();

  ThreadChannel(Exchange exchange, int rank) {
    this.exchange = exchange;
    this.rank = rank;
    waiter = exchange.waiters[rank];
    inbox = exchange.mailboxes[rank];
  }

  /// A channel from one rank to itself, on any engine.
  public static Channel alone(Waiter waiter) {
    return new ThreadChannel(new Exchange(new Waiter[] {waiter}), 0);
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return exchange.waiters.length;
  }

  @Override
  public int maxTag() {
    return Integer.MAX_VALUE;
  }

  @Override
  public boolean sharesMemory() {
    return true;
  }

  @Override
  public Transfer startSend(Region data, int to, int tag, boolean synchronous) {
    Send send = new Send(waiter, rank, to, tag, data.size());
    send.data = data;
    boolean eager = !synchronous && send.bytes <= EAGER_BYTES;
    if (send.bytes <= Send.SMALL_BYTES) {
      if (eager && exchange.chutes.to(to).carry(data, rank, tag)) {
        exchange.waiters[to].wake();
        send.complete(null);
        return send;
      }
      send.stage();
    } else if (eager || !data.reachableFromAnyThread()) {
      Receive posted = exchange.mailboxes[to].claim(send);
      if (posted != null) {
        posted.accept(send, true);
        return send;
      }
      send.stage();
    }
    deliver(send, to, eager);
    return send;
  }

  @Override
  public void sendBytes(byte[] bytes, int length, int to, int tag) {
    Send send = new Send(waiter, rank, to, tag, length);
    send.array = Arrays.copyOf(bytes, length);
    deliver(send, to, true);
    send.await();
  }

  private void deliver(Send send, int to, boolean mayRelease) {
    Receive posted = exchange.mailboxes[to].offer(send, mayRelease);
    if (posted != null) {
      posted.accept(send, true);
      return;
    }
    if (send.released) {
      send.complete(null);
    }
    exchange.waiters[to].wake(); // It may be asleep in a probe.
  }

  @Override
  public Transfer startReceive(Region room, int from, int tag) {
    return post(room, from, tag);
  }

  @Override
  public Envelope receiveBytes(int from, int tag) {
    Receive receive = post(null, from, tag);
    receive.await();
    return new Envelope(receive.source, receive.array(), (int) receive.bytes);
  }

  private Receive post(@Nullable Region room, int from, int tag) {
    Receive receive = new Receive(waiter, inbox, room, from, tag);
    Send waiting = inbox.post(receive);
    if (waiting != null) {
      receive.accept(waiting, false);
    }
    return receive;
  }

  @Override
  public @Nullable Arrival probe(int from, int tag, boolean take) {
    Send found = inbox.probe(from, tag, take);
    return found == null ? null : new Found(found, waiter, inbox);
  }

  @Override
  public Meeting meeting() {
    return exchange.meeting;
  }

  @Override
  public Channel twin() {
    return fork();
  }

  @Override
  public Channel fork() {
    Exchange forked =
        exchange.handouts.take(
            handouts.incrementAndGet(),
            size(),
            Exchange.class,
            () -> new Exchange(exchange.waiters));
    return new ThreadChannel(forked, rank);
  }

  @Override
  public Counter counter() {
    return exchange.handouts.take(
        handouts.incrementAndGet(),
        size(),
        Counter.class,
        () -> new SharedCounter(new AtomicLong()));
  }

  @Override
  public MemorySegment shareMemory(long bytes, Consumer<MemorySegment> prepare) {
    Supplier<MemorySegment> maker =
        () -> {
          MemorySegment memory = Arena.ofAuto().allocate(bytes, PAGE_BYTES);
          prepare.accept(memory);
          return memory;
        };
    return exchange.handouts.take(handouts.incrementAndGet(), size(), MemorySegment.class, maker);
  }

  @Override
  public void wake(int other) {
    exchange.waiters[other].wake();
  }

  @Override
  public Service serve(Service.Handler handler) {
    throw new IllegalStateException("threads reach each other's memory without requests");
  }

  @Override
  public void close(Consumer<Arrival> unreceived) {
    exchange.leave(() -> {
      for (Arrival left; (left = probe(ANY, ANY, true)) != null; ) {
        unreceived.accept(left);
      }
    });
  }

  private record SharedCounter(AtomicLong value) implements Counter {
    @Override
    public long getAndAdd(long delta) {
      return value.getAndAdd(delta);
    }

    @Override
    public void set(long next) {
      value.set(next);
    }
  }

  private record Found(Send send, Waiter waiter, Mailbox inbox) implements Arrival {
    @Override
    public int source() {
      return send.source;
    }

    @Override
    public int tag() {
      return send.tag;
    }

    @Override
    public long bytes() {
      return send.bytes;
    }

    @Override
    public Transfer startReceive(Region room) {
      Receive receive = new Receive(waiter, inbox, room, send.source, send.tag);
      receive.accept(send, false);
      return receive;
    }
  }
}
