package dev.weft.comm.threads;

import dev.weft.comm.engine.Meeting;
import dev.weft.comm.engine.Waiter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// What the ranks of one channel share.
final class Exchange {
  final Waiter[] waiters;
  final Mailbox[] mailboxes;
  final Chutes chutes;
  final Meeting meeting;

  /// Forks and counters, by the order in which every rank asks for them.
  final Handouts handouts = new Handouts();

  private final List<Runnable> farewells = new ArrayList<>();

  Exchange(Waiter[] waiters) {
    this.waiters = waiters;
    mailboxes = new Mailbox[waiters.length];
    chutes = new Chutes(waiters.length);
    for (int rank = 0; rank < mailboxes.length; rank++) {
      mailboxes[rank] = new Mailbox(chutes, waiters[rank], rank);
    }
    meeting = new Meeting(waiters);
  }

  /// Runs every rank's `farewell` when the last has left, since only then can no more be sent.
  synchronized void leave(Runnable farewell) {
    farewells.add(farewell);
    if (farewells.size() == waiters.length) {
      farewells.forEach(Runnable::run);
    }
  }

  /// Gives several ranks the same object without making any wait: the first to ask makes it, and it
  /// is forgotten when the last has asked.
  static final class Handouts {
    private final Map<Long, Handout> open = new HashMap<>();

    synchronized <T> T take(long key, int takers, Class<T> type, Supplier<T> maker) {
      Handout handout = open.get(key);
      if (handout == null) {
        handout = new Handout(maker.get());
        open.put(key, handout);
      }
      if (++handout.taken == takers) {
        open.remove(key);
      }
      return type.cast(handout.thing);
    }
  }

  private static final class Handout {
    final Object thing;
    int taken;

    Handout(Object thing) {
      this.thing = thing;
    }
  }
}
