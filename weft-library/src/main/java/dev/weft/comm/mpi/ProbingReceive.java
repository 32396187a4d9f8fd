package dev.weft.comm.mpi;

import dev.weft.comm.engine.Arrival;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Transfer;
import dev.weft.datatype.copy.Region;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A receive that takes its message from an [Inbox], and so knows its length beforehand.
final class ProbingReceive implements Transfer {
  final int from;
  final int tag;
  private final MpiJob job;
  private final Inbox inbox;
  private final Region room;

  /// Whether it has a place in the inbox's queue, where any thread may give it its message.
  private final boolean posted;

  private volatile @Nullable Transfer matched;
  private boolean cancelled;

  ProbingReceive(MpiJob job, Inbox inbox, Region room, int from, int tag, boolean posted) {
    this.job = job;
    this.inbox = inbox;
    this.room = room;
    this.from = from;
    this.tag = tag;
    this.posted = posted;
  }

  boolean isMatched() {
    return matched != null;
  }

  void accept(@Nullable Arrival message) {
    if (message != null) {
      matched = message.startReceive(room);
    }
  }

  @Override
  public boolean holds() {
    if (matched == null && !cancelled) {
      if (posted) {
        inbox.match(this);
      } else {
        accept(inbox.probe(from, tag, true));
      }
    }
    return cancelled || (isMatched() && matched().holds());
  }

  @Override
  public void await() {
    job.waiter.await(this);
    if (!cancelled) {
      matched().await();
    }
  }

  @Override
  public void cancel() {
    cancelled |= inbox.withdraw(this);
  }

  @Override
  public boolean cancelled() {
    return cancelled;
  }

  @Override
  public int source() {
    return matched().source();
  }

  @Override
  public int tag() {
    return matched().tag();
  }

  @Override
  public long bytes() {
    return matched().bytes();
  }

  @Override
  public String describe() {
    return Channel.describeMessage(from, Channel.ANY);
  }

  private Transfer matched() {
    return Objects.requireNonNull(matched);
  }
}
