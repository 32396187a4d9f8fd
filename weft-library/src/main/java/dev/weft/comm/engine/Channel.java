package dev.weft.comm.engine;

import dev.weft.datatype.copy.Region;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Carries bytes between an ordered set of ranks, apart from all other traffic. Messages from one
/// rank to another that match the same receive arrive in the order sent.
///
/// Arguments are checked by the caller. Any thread of the rank may send and receive.
public interface Channel {
  /// Matches any source or any tag.
  int ANY = -1;

  /// Tags from this one on are the library's own, and mean nothing in a report.
  int STAMPED = 1 << 30;

  /// The number of tags on a forked channel.
  int FORKED_TAGS = 32;

  /// Names the message that a receive or a probe waits for.
  static String describeMessage(int from, int tag) {
    return "a message from "
        + (from == ANY ? "any rank" : "rank " + from)
        + (tag == ANY ? "" : " with tag " + tag);
  }

  int rank();

  int size();

  /// The largest tag. Where it is [#FORKED_TAGS] or more, a receive may also ask for [#ANY] tag.
  int maxTag();

  /// Whether all ranks are threads of this JVM.
  boolean sharesMemory();

  /// Starts a send. A synchronous one is done only when a receive has matched it.
  Transfer startSend(Region data, int to, int tag, boolean synchronous);

  /// Starts to receive the library's own message, which comes from a named rank and is known to
  /// fit.
  Transfer startReceive(Region room, int from, int tag);

  /// Starts a receive that may have wildcards, find its message too long, or be cancelled.
  ///
  /// @param blocking promises that the caller will wait for nothing else first, and post no rival
  default Transfer expect(Region room, int from, int tag, boolean blocking) {
    return startReceive(room, from, tag);
  }

  /// The first waiting message that matches, if any. Only one that was taken may be received
  /// through the result, and no other receive can match it.
  @Nullable Arrival probe(int from, int tag, boolean take);

  /// Sends the start of an array, which may be reused on return.
  void sendBytes(byte[] bytes, int length, int to, int tag);

  /// Receives a message of any length that came from [#sendBytes].
  Envelope receiveBytes(int from, int tag);

  /// Only where [#sharesMemory].
  Meeting meeting();

  /// A further private channel between the same ranks, with every tag. Collective.
  Channel twin();

  /// As [#twin], but it costs nothing and may have only [#FORKED_TAGS] tags, of which the engine
  /// keeps 29 and 30 for itself. Only a connected channel forks.
  Channel fork();

  /// A new counter at zero, which lasts until all ranks have closed this channel. Collective.
  Counter counter();

  /// Memory that all ranks can reach, until each closes this channel; null on all of them if they
  /// cannot have any. Collective.
  ///
  /// @param prepare runs on one rank before any other has the memory, whose content is arbitrary
  @Nullable MemorySegment shareMemory(long bytes, Consumer<MemorySegment> prepare);

  /// Rouses a rank that may be asleep, waiting for a change in shared memory.
  void wake(int rank);

  /// Starts to handle requests, until all ranks have closed this channel. Collective, though no
  /// rank waits. Not where [#sharesMemory].
  Service serve(Service.Handler handler);

  /// Gives up this rank's end. Never waits; transfers in flight still complete.
  ///
  /// @param unreceived is told of messages that this rank left behind, as far as the engine can see
  ///   them, perhaps later and on another rank's thread
  void close(Consumer<Arrival> unreceived);
}
