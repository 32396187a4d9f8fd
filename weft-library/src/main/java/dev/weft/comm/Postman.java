package dev.weft.comm;

import dev.weft.comm.check.CheckedTransfer;
import dev.weft.comm.engine.Arrival;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Condition;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Transfer;
import dev.weft.datatype.Buf;
import dev.weft.datatype.copy.Region;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Checks the arguments of point-to-point calls and starts them on a channel.
///
/// @param firstPeer the channel's rank for the program's rank 0; above 0 in an intercommunicator
/// @param peers how many ranks the program can name
record Postman(Context context, int firstPeer, int peers) {
  enum Mode {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED
  }

  private static final Operation SENT = new Operation.Done(Status.EMPTY);
  private static final Operation FROM_NULL = new Operation.Done(Status.FROM_NULL);

  Operation send(Buf buf, int to, int tag, Mode mode) {
    checkSend(to, tag);
    if (to == Comm.PROC_NULL) {
      return SENT;
    }
    Channel channel = context.channel;
    boolean synchronous = mode == Mode.SYNCHRONOUS;
    Buf data = mode == Mode.BUFFERED ? copyOf(buf) : buf;
    Transfer transfer =
        context.owner.checking()
            ? CheckedTransfer.send(
                data, buf.datatype(), r -> channel.startSend(r, firstPeer + to, tag, synchronous))
            : channel.startSend(Region.of(data), firstPeer + to, tag, synchronous);
    if (mode == Mode.BUFFERED) {
      transfer.detach();
      return SENT;
    }
    return new Operation.Moving(transfer, false, firstPeer);
  }

  /// Starts a receive. `blocking` is the promise of [Channel#expect].
  Operation receive(Buf buf, int from, int tag, boolean blocking) {
    checkReceive(from, tag);
    if (from == Comm.PROC_NULL) {
      return FROM_NULL;
    }
    Channel channel = context.channel;
    return receive(buf, room -> channel.expect(room, source(from), tag, blocking));
  }

  /// Null if nothing matches and `waits` is false.
  @Nullable Status probe(int from, int tag, boolean waits) {
    checkReceive(from, tag);
    if (from == Comm.PROC_NULL) {
      return Status.FROM_NULL;
    }
    Arrival found = find(from, tag, false, waits);
    return found == null ? null : status(found);
  }

  /// Null if nothing matches and `waits` is false.
  @Nullable Message take(int from, int tag, boolean waits) {
    checkReceive(from, tag);
    if (from == Comm.PROC_NULL) {
      return new Message(context, Status.FROM_NULL, _ -> FROM_NULL);
    }
    Arrival found = find(from, tag, true, waits);
    return found == null
        ? null
        : new Message(context, status(found), buf -> receive(buf, found::startReceive));
  }

  void checkSend(int to, int tag) {
    context.checkOpen();
    context.checkPeer(to, peers);
    if (tag < 0 || tag > maxTag()) {
      throw context.error(ErrorClass.TAG, "tag %d is not from 0 to %d".formatted(tag, maxTag()));
    }
  }

  int maxTag() {
    return Math.min(context.channel.maxTag(), Channel.STAMPED - 1);
  }

  void checkReceive(int from, int tag) {
    checkSend(from == Comm.ANY_SOURCE ? 0 : from, tag == Comm.ANY_TAG ? 0 : tag);
  }

  /// A packed copy that any thread can reach, left to the collector.
  private static Buf copyOf(Buf buf) {
    return Buf.of(Objects.requireNonNull(Regions.copyOf(Region.of(buf)).contiguous()));
  }

  private Operation receive(Buf buf, Function<Region, Transfer> starter) {
    Region room = context.writable(buf);
    Transfer transfer =
        context.owner.checking() ? CheckedTransfer.receive(buf, starter) : starter.apply(room);
    return new Operation.Moving(transfer, true, firstPeer);
  }

  private @Nullable Arrival find(int from, int tag, boolean take, boolean waits) {
    while (true) {
      Arrival found = context.channel.probe(source(from), tag, take);
      if (found != null) {
        return found;
      }
      if (!waits) {
        context.owner.waiter().pause();
        return null;
      }
      context.owner.waiter().await(new Arrived(context.channel, source(from), tag));
    }
  }

  private Status status(Arrival found) {
    long label = context.owner.checking() ? CheckedTransfer.LABEL_BYTES : 0;
    return new Status(found.source() - firstPeer, found.tag(), found.bytes() - label, false);
  }

  private int source(int from) {
    return from == Comm.ANY_SOURCE ? Channel.ANY : firstPeer + from;
  }

  private record Arrived(Channel channel, int from, int tag) implements Condition {
    @Override
    public boolean holds() {
      return channel.probe(from, tag, false) != null;
    }

    @Override
    public String describe() {
      return Channel.describeMessage(from, tag);
    }
  }
}
