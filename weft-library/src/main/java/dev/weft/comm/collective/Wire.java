package dev.weft.comm.collective;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import dev.weft.comm.check.CheckedTransfer;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Envelope;
import dev.weft.comm.engine.Rank;
import dev.weft.comm.engine.Scratch;
import dev.weft.comm.engine.Transfer;
import dev.weft.datatype.Buf;
import dev.weft.datatype.copy.Region;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The private channel on which a communicator's collectives run, one at a time.
///
/// Each message carries a [Stamp] as its tag, so ranks that disagree on a call are found at no
/// cost. So are lengths. A block of no bytes is sent like any other, so both sides agree on the
/// number of messages however they say "nothing".
public final class Wire {
  private static final int CHECK_TAG = Channel.FORKED_TAGS - 1;

  private static final int SMALL_WORK_BYTES = 1024;

  final int rank;
  final int size;
  final Channel channel;
  private final Rank owner;
  private final boolean stamped;
  private int calls;
  private int stamp;
  private @Nullable Call current;
  private @Nullable Scratch smallWork;

  public Wire(Channel channel, Rank owner) {
    this.channel = channel;
    this.owner = owner;
    rank = channel.rank();
    size = channel.size();
    stamped = channel.maxTag() >= Channel.FORKED_TAGS;
  }

  public void run(Call call) {
    stamp = Stamp.of(call, calls++, channel.maxTag());
    current = call;
    if (owner.checking()) {
      compareWithNeighbour(call.sample());
    }
    call.work().accept(this);
  }

  public void close() {
    channel.close(left ->
        owner
            .leaks()
            .note(
                "mismatched collective calls: rank %d called %s, and this rank never matched it"
                    .formatted(left.source(), name(left.tag())),
                true));
  }

  /// Working memory for one call. Small calls reuse their own, and so share no lock between ranks.
  Scratch borrow(long bytes) {
    if (bytes > SMALL_WORK_BYTES) {
      return Scratch.take(bytes);
    }
    if (smallWork == null) {
      smallWork = Scratch.take(SMALL_WORK_BYTES);
    }
    return smallWork;
  }

  /// Not for a `finally` block: after a failure, a transfer may still be using the memory.
  void giveBack(Scratch work) {
    if (work != smallWork) {
      work.close();
    }
  }

  Transfer startSend(Region data, int to) {
    return channel.startSend(data, to, stamp, false);
  }

  Transfer startReceive(Region room, int from) {
    return channel.expect(room, from, stamped ? Channel.ANY : stamp);
  }

  /// Waits for a receive and checks that it got the message that this call expects.
  void finish(Transfer receive, long expectedBytes) {
    boolean truncated = false;
    try {
      receive.await();
    } catch (CommException e) {
      if (e.errorClass() != ErrorClass.TRUNCATE) {
        throw e;
      }
      truncated = true;
    }
    if (stamped && receive.tag() != stamp) {
      String when = Stamp.sameNumber(stamp, receive.tag()) ? "" : " at another point in its calls";
      throw mismatch(name(), receive.source(), name(receive.tag()) + when);
    }
    if (truncated || receive.bytes() != expectedBytes) {
      String sent = truncated ? "more" : Long.toString(receive.bytes());
      throw mismatch(
          name() + " expecting " + expectedBytes + " bytes", receive.source(), "it with " + sent);
    }
  }

  void send(Region data, int to) {
    startSend(data, to).await();
  }

  void receive(Region room, int from) {
    finish(startReceive(room, from), room.size());
  }

  void exchange(Region data, int to, Region room, int from) {
    Transfer receive = startReceive(room, from);
    Transfer send = startSend(data, to);
    finish(receive, room.size());
    send.await();
  }

  /// If any two ranks differ, then so do two neighbours in the ring.
  private void compareWithNeighbour(@Nullable Buf sample) {
    String shape = name() + (sample == null ? "" : " with " + sample.byteSize() + " bytes");
    String type = sample == null ? "" : " of " + sample.datatype();
    long signature =
        sample == null ? 0 : CheckedTransfer.fingerprint(sample.datatype(), sample.byteSize());
    byte[] text = (shape + type).getBytes(UTF_8);
    ByteBuffer mine = ByteBuffer.allocate(Long.BYTES + Integer.BYTES + text.length);
    mine.putLong(signature).putInt(shape.hashCode()).put(text);
    channel.sendBytes(mine.array(), mine.capacity(), (rank + 1) % size, CHECK_TAG);
    Envelope got = channel.receiveBytes((rank + size - 1) % size, CHECK_TAG);
    ByteBuffer theirs = ByteBuffer.wrap(got.bytes(), 0, got.length());
    boolean sameTypes = CheckedTransfer.compatible(signature, theirs.getLong());
    if (theirs.getInt() != shape.hashCode() || !sameTypes) {
      throw mismatch(shape + type, got.source(), UTF_8.decode(theirs).toString());
    }
  }

  private String name() {
    Call call = Objects.requireNonNull(current);
    return Stamp.describe(call.kind(), call.operator(), call.root());
  }

  private String name(int tag) {
    return stamped && tag != CHECK_TAG ? Stamp.describe(tag) : "a collective";
  }

  private CommException mismatch(String mine, int other, String theirs) {
    return new CommException(
        ErrorClass.NOT_SAME,
        "mismatched collective calls: rank %d called %s and rank %d called %s"
            .formatted(rank, mine, other, theirs));
  }
}
