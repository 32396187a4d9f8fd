package dev.weft.comm.window;

import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Service;
import dev.weft.comm.engine.Transfer;
import dev.weft.comm.window.Access.Action;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import java.util.ArrayDeque;
import java.util.Queue;

/// Memory in another process, whose [WindowServer] answers in the order asked.
final class RemoteTarget implements Target {
  private static final int MOST_UNANSWERED = 256;

  private final int rank;
  private final Channel channel;
  private final Service service;
  private final Queue<Answer> answers = new ArrayDeque<>();
  private boolean unconfirmed;

  private record Answer(Transfer receive, long bytes) {}

  RemoteTarget(int rank, Channel channel, Service service) {
    this.rank = rank;
    this.channel = channel;
    this.service = service;
  }

  @Override
  public void start(Access access, Region in, Region out) {
    if (answers.size() == MOST_UNANSWERED) {
      awaitResults();
    }
    if (access.fetches()) {
      expect(out);
    }
    service.request(rank, Regions.of(access.encode()), in);
    unconfirmed = true;
  }

  @Override
  public void awaitResults() {
    boolean refused = false;
    for (Answer answer = answers.poll(); answer != null; answer = answers.poll()) {
      answer.receive.await();
      refused |= answer.receive.bytes() != answer.bytes;
    }
    if (refused) {
      throw Exposure.freed(rank);
    }
  }

  @Override
  public void startFlush() {
    if (unconfirmed) {
      ask(Action.FLUSH);
    }
  }

  @Override
  public void lock(boolean exclusive) {
    ask(exclusive ? Action.LOCK : Action.LOCK_SHARED);
    awaitResults();
  }

  @Override
  public void startUnlock() {
    ask(Action.UNLOCK);
  }

  private void ask(Action action) {
    expect(Regions.of(new byte[1]));
    service.request(rank, Regions.of(Access.of(action, Layout.EMPTY).encode()));
    unconfirmed = false;
  }

  private void expect(Region room) {
    answers.add(new Answer(channel.startReceive(room, rank, WindowServer.ANSWER_TAG), room.size()));
  }
}
