package dev.weft.comm.threads;

import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Transfer;
import dev.weft.comm.engine.Waiter;
import dev.weft.datatype.copy.Region;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A posted receive.
final class Receive extends ThreadTransfer {
  private final Mailbox mailbox;

  /// Where the bytes go, or null to keep the sender's staged array.
  private final @Nullable Region room;

  /// A staged message, which the receiver unpacks itself.
  private @Nullable Send staged;

  private boolean cancelled;

  Receive(Waiter waiter, Mailbox mailbox, @Nullable Region room, int from, int tag) {
    super(waiter, from, tag);
    this.mailbox = mailbox;
    this.room = room;
  }

  /// Moves a matched message, on the thread of whichever side came second. `elsewhere` says that it
  /// may not be the one that posted this receive.
  void accept(Send send, boolean elsewhere) {
    source = send.source;
    tag = send.tag;
    bytes = send.bytes;
    RuntimeException problem = null;
    try {
      if (!send.staged() && elsewhere && (room == null || !room.reachableFromAnyThread())) {
        send.stage();
      }
      if (send.staged()) {
        staged = send;
      } else if (SharedCopy.suits(send.region(), room())) {
        copyTogether(send);
        return;
      } else {
        Regions.copy(send.region(), room(), Math.min(bytes, room().size()));
      }
    } catch (RuntimeException e) {
      problem = e;
    }
    complete(problem);
    if (!send.released) {
      send.complete(problem);
    }
  }

  /// Neither side is completed here: each learns the outcome from the copy.
  private void copyTogether(Send send) {
    SharedCopy shared = new SharedCopy(send.region(), room(), waiter, send.waiter);
    copy = shared;
    send.copy = shared;
    shared.wakeBoth();
    shared.work();
  }

  @Override
  public boolean holds() {
    if (!super.holds()) {
      mailbox.poll();
    }
    return super.holds();
  }

  @Override
  public void await() {
    super.await();
    if (room == null) {
      return;
    }
    if (staged != null) {
      Regions.copy(staged.region(), room, Math.min(bytes, room.size()));
      staged.discard();
    }
    if (bytes > room.size()) {
      throw Transfer.truncated(source, room.size());
    }
  }

  /// The message of a receive that has no room.
  byte[] array() {
    return Objects.requireNonNull(Objects.requireNonNull(staged).array);
  }

  private Region room() {
    return Objects.requireNonNull(room);
  }

  @Override
  public void cancel() {
    if (mailbox.withdraw(this)) {
      cancelled = true;
      complete(null);
    }
  }

  @Override
  public boolean cancelled() {
    return cancelled;
  }

  @Override
  public String describe() {
    return Channel.describeMessage(source, tag);
  }
}
