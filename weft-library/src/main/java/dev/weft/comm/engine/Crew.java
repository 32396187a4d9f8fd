package dev.weft.comm.engine;

import dev.weft.comm.Comm;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;

/// A communicator's ranks on a private channel: all that the file layer needs of message passing.
/// One thread of each rank uses it at a time, not always the rank's own. It outlives the
/// communicator that it came from. Tags run from 0 to 15.
public final class Crew {
  /// As a source: any rank.
  public static final int ANY = Channel.ANY;

  /// How much of each piece from [#shareMemory] is zero: room for flags.
  public static final int ZEROED_BYTES = 4096;

  private static final long PAGE_BYTES = 4096;

  private final Rank owner;
  private final Channel channel;
  private final int[] nodes;

  /// Wraps a forked channel.
  ///
  /// @param nodes each rank's node, numbered from 0 in order of appearance
  public Crew(Rank owner, Channel channel, int[] nodes) {
    this.owner = owner;
    this.channel = channel;
    this.nodes = nodes;
  }

  /// Collective, though no rank waits for another.
  public static Crew of(Comm comm) {
    return CommAccess.get().crew(comm);
  }

  public int rank() {
    return channel.rank();
  }

  public int size() {
    return nodes.length;
  }

  /// A rank's node. Node numbers are dense, from 0.
  public int node(int rank) {
    return nodes[rank];
  }

  /// Whether all ranks are threads of this JVM.
  public boolean sharesMemory() {
    return channel.sharesMemory();
  }

  /// Only where [#sharesMemory].
  public Meeting meeting() {
    return channel.meeting();
  }

  /// Sends the start of an array to [#receive]. Waits for the receiver only if it is long.
  public void send(byte[] bytes, int length, int to, int tag) {
    channel.sendBytes(bytes, length, to, tag);
  }

  /// Waits for a message of any length from [#send].
  public Envelope receive(int from, int tag) {
    return channel.receiveBytes(from, tag);
  }

  /// Starts to send native memory to [#startReceive].
  public Pending startSend(MemorySegment nativeBytes, int to, int tag) {
    return channel.startSend(Regions.of(nativeBytes), to, tag, false);
  }

  /// Starts to receive a message that fits in the given native memory. `from` must name a rank.
  public Pending startReceive(MemorySegment nativeBytes, int from, int tag) {
    return channel.startReceive(Regions.of(nativeBytes), from, tag);
  }

  /// A new counter at zero, which lasts until every rank has closed this crew. Collective.
  public Counter counter() {
    return channel.counter();
  }

  /// A piece of memory for each rank, in rank order, that all of them can read and write; or
  /// nothing, on every rank, unless they are all on one node. Collective.
  ///
  /// Each piece is aligned to a page. Its first [#ZEROED_BYTES] are zero, and the rest is
  /// arbitrary. A rank may use all pieces until it closes this crew, whether or not the others have
  /// closed. Mappings are reused, so asking again for the same size is cheap.
  public Optional<List<MemorySegment>> shareMemory(long bytesPerRank) {
    long stride = Math.ceilDiv(bytesPerRank, PAGE_BYTES) * PAGE_BYTES;
    Function<MemorySegment, List<MemorySegment>> cut =
        all ->
            IntStream.range(0, size())
                .mapToObj(rank -> all.asSlice(rank * stride, bytesPerRank))
                .toList();
    long zeroed = Math.min(bytesPerRank, ZEROED_BYTES);
    MemorySegment memory =
        channel.shareMemory(
            Math.multiplyExact(stride, size()),
            all -> cut.apply(all).forEach(piece -> piece.asSlice(0, zeroed).fill((byte) 0)));
    return Optional.ofNullable(memory).map(cut);
  }

  /// Waits until `condition` holds, which another rank brings about through [#shareMemory]. Nobody
  /// has to wake this one: it polls, and unlike a plain loop it shares the core, keeps messages
  /// moving and ends when the job fails.
  ///
  /// @param awaited to follow "waiting for" in a report
  public void await(String awaited, BooleanSupplier condition) {
    owner.waiter().awaitUnannounced(Condition.of(awaited, condition));
  }

  /// A new background worker of this rank. Its jobs may use this crew.
  public Lane lane(String name) {
    return new Lane(owner, name);
  }

  /// Makes `Weft.run` fail with `what` in its message, unless released before this rank ends.
  public Tracked track(String what) {
    return owner.leaks().mustFinish(what, null);
  }

  /// Unless released before this rank ends, runs `cleanUp` on the rank's thread, newest first, and
  /// prints `what` as a warning. If `cleanUp` throws, `Weft.run` fails instead.
  public Tracked track(String what, AutoCloseable cleanUp) {
    return owner.leaks().shouldClose(what, cleanUp);
  }

  /// Whether the costly checks of `weft run --check` are on.
  public boolean checking() {
    return owner.checking();
  }

  /// Local; never waits.
  public void close() {
    channel.close(_ -> {});
  }
}
