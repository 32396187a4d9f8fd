package dev.weft.comm;

import dev.weft.comm.engine.Tracked;
import dev.weft.datatype.Buf;
import java.util.function.Function;

/// A message that a matched probe has set aside: no other receive can take it. It must be received,
/// once.
public final class Message {
  private final Context context;
  private final Status status;
  private final Function<Buf, Operation> receiver;
  private final Tracked tracked;
  private boolean received;

  Message(Context context, Status status, Function<Buf, Operation> receiver) {
    this.context = context;
    this.status = status;
    this.receiver = receiver;
    this.tracked = context.owner.leaks().mustFinish(this, null);
  }

  /// The message's source, tag and length.
  public Status status() {
    return status;
  }

  /// Receives the message.
  public Status recv(Buf buf) {
    return start(buf).finish();
  }

  /// Starts to receive the message.
  public Request irecv(Buf buf) {
    return new Request(context, "irecv").begin(start(buf));
  }

  @Override
  public String toString() {
    return "a probed message from rank %d with tag %d, %s"
        .formatted(status.source(), status.tag(), received ? "received" : "not received");
  }

  private Operation start(Buf buf) {
    if (received) {
      throw context.error(ErrorClass.REQUEST, "a probed message can be received only once");
    }
    Operation started = receiver.apply(buf);
    received = true;
    tracked.release();
    return started;
  }
}
