package dev.weft.comm.mpi;

import static dev.weft.comm.engine.Channel.ANY;

import dev.weft.comm.engine.Arrival;
import dev.weft.comm.mpi.binding.Messages;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/// Matches the messages that wait in one MPI communicator, or in its [NodeMail], with the program's
/// receives, oldest first. MPI sees a receive only once a probe has found its message.
///
/// That keeps clear of two faults that a receive posted to MPI meets. Open MPI 5.0 writes all of a
/// long message even into a buffer that is too short. Between nodes, MPICH 5.0 on UCX never
/// completes a receive from any source whose message has already arrived.
final class Inbox {
  private final MpiJob job;
  private final long comm;
  private final @Nullable NodeMail mail;
  private final SequencedSet<ProbingReceive> posted = new LinkedHashSet<>();

  Inbox(MpiJob job, long comm, @Nullable NodeMail mail) {
    this.mail = mail;
    this.job = job;
    this.comm = comm;
  }

  /// Queues a receive. From now on, the agent and every wait of this rank look for its message.
  synchronized void post(ProbingReceive receive) {
    receive.accept(probe(receive.from, receive.tag, true));
    if (!receive.isMatched()) {
      posted.add(receive);
      job.expecting.add(this);
      job.agent.watchReceives();
    }
  }

  /// Whether the receive still had no message.
  synchronized boolean withdraw(ProbingReceive receive) {
    match(receive);
    return posted.remove(receive);
  }

  synchronized boolean hasPosted() {
    return !posted.isEmpty();
  }

  /// As `Channel.probe`. Messages that belong to posted receives go to those.
  synchronized @Nullable Arrival probe(int from, int tag, boolean take) {
    while (!posted.isEmpty()) {
      Arrival seen = peek(from, tag);
      if (seen == null) {
        return null;
      }
      if (!deliver(seen)) {
        return take ? take(seen.source(), seen.tag()) : seen;
      }
    }
    return take ? take(from, tag) : peek(from, tag);
  }

  /// Gives a posted receive its message, if that has come.
  synchronized void match(ProbingReceive receive) {
    if (!posted.isEmpty() && posted.getFirst().equals(receive)) {
      // The oldest has no rival, which saves a probe.
      receive.accept(take(receive.from, receive.tag));
      if (receive.isMatched()) {
        posted.removeFirst();
      }
      return;
    }
    for (Arrival seen;
        posted.contains(receive) && (seen = peek(receive.from, receive.tag)) != null; ) {
      deliver(seen);
    }
  }

  /// The same for all of them, and tells whether any had. Only a message that nobody expects makes
  /// it probe for each.
  synchronized boolean matchAll() {
    int before = posted.size();
    if (!posted.isEmpty() && probe(ANY, ANY, false) != null) {
      List.copyOf(posted).forEach(this::match);
    }
    if (posted.isEmpty()) {
      job.expecting.remove(this);
    }
    return posted.size() < before;
  }

  /// Completes a match with `seen` or an older message of its sender, unless no receive suits it.
  private boolean deliver(Arrival seen) {
    ProbingReceive receive = oldestFor(seen);
    if (receive == null) {
      return false;
    }
    // A probe for one tag may have looked past messages that a receive of any tag must get first.
    Arrival message = receive.tag == ANY ? Objects.requireNonNull(peek(seen.source(), ANY)) : seen;
    receive = Objects.requireNonNull(oldestFor(message));
    posted.remove(receive);
    receive.accept(Objects.requireNonNull(take(message.source(), message.tag())));
    return true;
  }

  private @Nullable ProbingReceive oldestFor(Arrival message) {
    for (ProbingReceive receive : posted) {
      if (message.suits(receive.from, receive.tag)) {
        return receive;
      }
    }
    return null;
  }

  private @Nullable Arrival peek(int from, int tag) {
    if (mail != null) {
      return mail.probe(from, tag, false);
    }
    Messages.Outcome seen = job.messages.probe(from, tag, comm);
    return seen == null ? null : new MpiArrival(job, new Messages.Taken(0, seen));
  }

  private @Nullable Arrival take(int from, int tag) {
    if (mail != null) {
      return mail.probe(from, tag, true);
    }
    Messages.Taken taken = job.messages.take(from, tag, comm);
    return taken == null ? null : new MpiArrival(job, taken);
  }
}
