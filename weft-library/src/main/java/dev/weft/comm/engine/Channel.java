package dev.weft.comm.engine;

import dev.weft.datatype.copy.Region;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Carries bytes between an ordered set of ranks, apart from all other traffic. Messages from one
/// rank to another that match the same receive arrive in the order sent.
///
/// Arguments are checked by the caller. Any thread of the rank may send and receive.
public interface Channel {
  /// Matches any source or any tag.
  int ANY = -1;

  /// The largest tag on a connected channel: the least that the supported MPI libraries offer.
  int MAX_TAG = (1 << 28) - 1;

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

  /// Whether all ranks are threads of this JVM. Forks then have every tag, and [#ANY].
  boolean sharesMemory();

  /// Starts a send. A synchronous one is done only when a receive has matched it.
  Transfer startSend(Region data, int to, int tag, boolean synchronous);

  /// Starts a receive of at most `room.size()` bytes.
  Transfer startReceive(Region room, int from, int tag);

  /// The first waiting message that matches, if any. Only one that was taken may be received
  /// through the result, and no other receive can match it.
  @Nullable Arrival probe(int from, int tag, boolean take);

  /// Sends the start of an array, which may be reused on return.
  void sendBytes(byte[] bytes, int length, int to, int tag);

  /// Receives a message of any length that came from [#sendBytes].
  Envelope receiveBytes(int from, int tag);

  /// See [Crew#convene]. Only where [#sharesMemory].
  <T extends @Nullable Object, R extends @Nullable Object> R convene(
      String operation, T mine, Function<List<T>, R> leader);

  /// A further private channel between the same ranks, with tags below [#FORKED_TAGS] and no
  /// wildcard tag. All ranks fork a connected channel in the same order, without waiting.
  Channel fork();

  /// A new counter at zero, which lasts until all ranks have closed this channel. Collective.
  Counter counter();

  /// Gives up this rank's end. Never waits; transfers in flight still complete.
  ///
  /// @param unreceived is told of messages that this rank left behind, as far as the engine can see
  ///   them, perhaps later and on another rank's thread
  void close(Consumer<Arrival> unreceived);
}
