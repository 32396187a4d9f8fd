package dev.weft.comm;

import dev.weft.comm.Postman.Mode;
import dev.weft.comm.engine.Channel;
import dev.weft.datatype.Buf;
import dev.weft.datatype.copy.Region;
import java.util.Objects;
import java.util.Optional;

/// Messages from one rank to another: the calls that [Comm] and [Intercomm] share.
///
/// The two sides must have the same sequence of basic types, in any layouts. A receive may have
/// room for more than arrives; with less, it throws [ErrorClass#TRUNCATE]. Messages from one rank
/// that match the same receive never overtake each other. Any thread of a rank may make these
/// calls.
public abstract sealed class PointToPoint permits Collectives, Intercomm {
  /// As a source: any rank.
  public static final int ANY_SOURCE = -1;

  /// In a receive or a probe: any tag.
  public static final int ANY_TAG = Channel.ANY;

  /// The null rank. A send to it or a receive from it does nothing, at once.
  public static final int PROC_NULL = -2;

  final Context context;
  private final Postman postman;

  PointToPoint(Context context, int firstPeer, int peers) {
    this.context = context;
    this.postman = new Postman(context, firstPeer, peers);
  }

  /// The largest tag. It depends on the engine, and is at least 32767.
  public final int maxTag() {
    return postman.maxTag();
  }

  /// Sends, and returns when the buffer may be reused. That may be only once the receive has begun,
  /// so two ranks that both send first should use [#sendrecv].
  public final void send(Buf buf, int to, int tag) {
    postman.send(buf, to, tag, Mode.STANDARD).finish();
  }

  /// Sends, and returns only once the receive has begun.
  public final void ssend(Buf buf, int to, int tag) {
    postman.send(buf, to, tag, Mode.SYNCHRONOUS).finish();
  }

  /// Sends a copy and never waits. No buffer has to be attached.
  public final void bsend(Buf buf, int to, int tag) {
    postman.send(buf, to, tag, Mode.BUFFERED).finish();
  }

  /// Sends to a receive that is known to be posted. As MPI allows, it is a standard send.
  public final void rsend(Buf buf, int to, int tag) {
    send(buf, to, tag);
  }

  /// Waits for a message. `from` may be [#ANY_SOURCE] and `tag` may be [#ANY_TAG].
  public final Status recv(Buf buf, int from, int tag) {
    return postman.receive(buf, from, tag, true).finish();
  }

  /// Sends and receives at once, so that a ring of such calls cannot deadlock.
  public final Status sendrecv(Buf out, int to, int sendTag, Buf in, int from, int recvTag) {
    postman.checkSend(to, sendTag);
    if (shareBytes(Region.of(out), Region.of(in))) {
      return sendCopyAndReceive(out, to, sendTag, in, from, recvTag);
    }
    Operation receive = postman.receive(in, from, recvTag, true);
    Operation send = postman.send(out, to, sendTag, Mode.STANDARD);
    try {
      return receive.finish();
    } finally {
      send.finish();
    }
  }

  /// As [#sendrecv], with one buffer for both.
  public final Status sendrecvReplace(Buf buf, int to, int sendTag, int from, int recvTag) {
    return sendCopyAndReceive(buf, to, sendTag, buf, from, recvTag);
  }

  /// Starts a [#send].
  public final Request isend(Buf buf, int to, int tag) {
    return new Request(context, "isend").begin(postman.send(buf, to, tag, Mode.STANDARD));
  }

  /// Starts an [#ssend].
  public final Request issend(Buf buf, int to, int tag) {
    return new Request(context, "issend").begin(postman.send(buf, to, tag, Mode.SYNCHRONOUS));
  }

  /// Starts a [#bsend].
  public final Request ibsend(Buf buf, int to, int tag) {
    return new Request(context, "ibsend").begin(postman.send(buf, to, tag, Mode.BUFFERED));
  }

  /// Starts an [#rsend].
  public final Request irsend(Buf buf, int to, int tag) {
    return isend(buf, to, tag);
  }

  /// Starts a [#recv].
  public final Request irecv(Buf buf, int from, int tag) {
    return new Request(context, "irecv").begin(postman.receive(buf, from, tag, false));
  }

  /// A [#send] to start many times.
  public final PersistentRequest sendInit(Buf buf, int to, int tag) {
    return persistentSend("sendInit", buf, to, tag, Mode.STANDARD);
  }

  /// An [#ssend] to start many times.
  public final PersistentRequest ssendInit(Buf buf, int to, int tag) {
    return persistentSend("ssendInit", buf, to, tag, Mode.SYNCHRONOUS);
  }

  /// A [#bsend] to start many times.
  public final PersistentRequest bsendInit(Buf buf, int to, int tag) {
    return persistentSend("bsendInit", buf, to, tag, Mode.BUFFERED);
  }

  /// An [#rsend] to start many times.
  public final PersistentRequest rsendInit(Buf buf, int to, int tag) {
    return sendInit(buf, to, tag);
  }

  /// A [#recv] to start many times.
  public final PersistentRequest recvInit(Buf buf, int from, int tag) {
    postman.checkReceive(from, tag);
    return new PersistentRequest(context, "recvInit", () -> postman.receive(buf, from, tag, false));
  }

  /// Waits for a matching message and describes it, without receiving it.
  public final Status probe(int from, int tag) {
    return Objects.requireNonNull(postman.probe(from, tag, true));
  }

  /// As [#probe], but empty if that would wait.
  public final Optional<Status> iprobe(int from, int tag) {
    return Optional.ofNullable(postman.probe(from, tag, false));
  }

  /// Waits for a matching message and sets it aside, so that no other thread can receive it.
  public final Message mprobe(int from, int tag) {
    return Objects.requireNonNull(postman.take(from, tag, true));
  }

  /// As [#mprobe], but empty if that would wait.
  public final Optional<Message> improbe(int from, int tag) {
    return Optional.ofNullable(postman.take(from, tag, false));
  }

  /// Strided regions may interleave with no byte in common, as the columns of a halo do.
  private static boolean shareBytes(Region one, Region other) {
    boolean solid = one.layout().contiguous() && other.layout().contiguous();
    return solid ? one.mayOverlap(other) : one.coincides(other);
  }

  private Status sendCopyAndReceive(Buf out, int to, int sendTag, Buf in, int from, int recvTag) {
    postman.checkReceive(from, recvTag);
    context.writable(in);
    bsend(out, to, sendTag);
    return recv(in, from, recvTag);
  }

  private PersistentRequest persistentSend(String call, Buf buf, int to, int tag, Mode mode) {
    postman.checkSend(to, tag);
    return new PersistentRequest(context, call, () -> postman.send(buf, to, tag, mode));
  }
}
