package dev.weft.comm.collective;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import dev.weft.comm.check.CheckedTransfer;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Chute;
import dev.weft.comm.engine.Envelope;
import dev.weft.comm.engine.Pending;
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
/// cost. Where there are too few tags for that, neighbours compare calls first. Lengths are checked
/// too. A block of no bytes is sent like any other, so both sides agree on the number of messages
/// however they say "nothing". Messages go through [Rings] where there are any.
public final class Wire {
  private static final int CHECK_TAG = Channel.FORKED_TAGS - 1;

  private static final int SMALL_WORK_BYTES = 1024;

  /// From this length on, copying a message aside costs a thread more than waiting for its peer.
  private static final int RENDEZVOUS_BYTES = 1024;

  private static final Pending SENT = () -> {};

  final int rank;
  final int size;
  final Channel channel;
  private final Rank owner;
  private final boolean stamped;
  private final @Nullable Rings rings;
  private int calls;
  private int stamp;
  private @Nullable Call current;
  private @Nullable Scratch smallWork;

  /// Local.
  public Wire(Channel channel, Rank owner) {
    this(channel, owner, null);
  }

  /// A wire that uses shared memory if it can. Collective.
  public static Wire fast(Channel channel, Rank owner) {
    return new Wire(channel, owner, Rings.open(channel, owner.waiter()));
  }

  private Wire(Channel channel, Rank owner, @Nullable Rings rings) {
    this.rings = rings;
    this.channel = channel;
    this.owner = owner;
    rank = channel.rank();
    size = channel.size();
    stamped = channel.maxTag() >= Channel.FORKED_TAGS;
  }

  public void run(Call call) {
    stamp = Stamp.of(call, calls++, channel.maxTag());
    current = call;
    if (size > 1 && (owner.checking() || (!stamped && call.kind() != Kind.BARRIER))) {
      compareWithNeighbour(owner.checking() ? call.sample() : null);
    }
    call.work().accept(this);
  }

  public void close() {
    if (rings != null) {
      rings.close(this::reportUnmatched);
    }
    channel.close(left -> reportUnmatched(left.source(), left.tag(), rank));
  }

  private void reportUnmatched(int from, int tag, int to) {
    String what = "rank %d called %s, and rank %d never matched it".formatted(from, name(tag), to);
    owner.leaks().note("mismatched collective calls: " + what, true);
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

  void send(Region data, int to) {
    start(data, to, false).await();
  }

  /// Starts a send that the caller will await only after its own receives.
  Pending startSend(Region data, int to) {
    return start(data, to, channel.sharesMemory() && data.size() > RENDEZVOUS_BYTES);
  }

  private Pending start(Region data, int to, boolean synchronous) {
    if (rings != null) {
      rings.put(to, stamp, data);
      if (data.size() <= Chute.SHORT_BYTES) {
        return SENT;
      }
    }
    return channel.startSend(data, to, stamp, synchronous);
  }

  /// Receives a message, and checks that it is the one that this call expects.
  void receive(Region room, int from) {
    if (rings == null) {
      probeAndReceive(room, from);
      return;
    }
    Chute.Note note = rings.take(from, room);
    long bytes = note.content().size();
    check(from, note.tag(), bytes, room.size());
    if (bytes > Chute.SHORT_BYTES) {
      channel.expect(room, from, stamp, true).await();
    }
  }

  private void probeAndReceive(Region room, int from) {
    Transfer receive = channel.expect(room, from, stamped ? Channel.ANY : stamp, true);
    long bytes;
    try {
      receive.await();
      bytes = receive.bytes();
    } catch (CommException e) {
      if (e.errorClass() != ErrorClass.TRUNCATE) {
        throw e;
      }
      bytes = Long.MAX_VALUE;
    }
    check(from, stamped ? receive.tag() : stamp, bytes, room.size());
  }

  private void check(int from, int theirs, long bytes, long expectedBytes) {
    if (theirs != stamp) {
      String when = Stamp.sameNumber(stamp, theirs) ? "" : " at another point in its calls";
      throw mismatch(name(), from, name(theirs) + when);
    }
    if (bytes != expectedBytes) {
      String sent = bytes > expectedBytes ? "more" : Long.toString(bytes);
      throw mismatch(name() + " expecting " + expectedBytes + " bytes", from, "it with " + sent);
    }
  }

  void exchange(Region data, int to, Region room, int from) {
    Pending send = startSend(data, to);
    receive(room, from);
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
