package dev.weft.io.transfer;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.comm.engine.Crew;
import dev.weft.comm.engine.Pending;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The message rings of one node's processes, in memory that they share. A receiver reads a message
/// where its sender built it, which saves MPI's copy.
///
/// Each rank's memory has a queue for every receiver, and then its ring. A queue counts the
/// messages that were posted and taken, and lists where in the ring they start.
final class SharedRings {
  private static final VarHandle LONGS = JAVA_LONG.varHandle();

  // Offsets in a queue. Each count has a cache line to itself.
  private static final long POSTED = 0;
  private static final long TAKEN = Scratch.Buffer.LINE;
  private static final long STARTS = 2 * TAKEN;

  private static final int DEPTH = 2 * Pipeline.MOST_ENTRIES;
  private static final long QUEUE_BYTES = STARTS + DEPTH * Long.BYTES;

  private final Crew crew;
  private final List<MemorySegment> memory;
  private final MemorySegment mine;

  private SharedRings(Crew crew, List<MemorySegment> memory) {
    this.crew = crew;
    this.memory = memory;
    mine = memory.get(crew.rank());
  }

  /// Collective. Null on all ranks unless they are on one node.
  static @Nullable SharedRings open(Agreement agreement, long ringBytes) throws IOException {
    Crew crew = agreement.crew();
    List<MemorySegment> memory = crew.shareMemory(queue(crew.size()) + ringBytes).orElse(null);
    if (memory == null) {
      return null;
    }
    var rings = new SharedRings(crew, memory);
    agreement.together("sharing memory", rings::clear);
    return rings;
  }

  /// This rank's ring.
  MemorySegment ring() {
    return mine.asSlice(queue(crew.size()));
  }

  /// Hands over a message that lies in this rank's ring.
  Pending send(MemorySegment message, int to) {
    long queue = queue(to);
    long number = mine.get(JAVA_LONG, queue + POSTED);
    mine.set(JAVA_LONG, startOf(queue, number), message.address() - mine.address());
    LONGS.setRelease(mine, queue + POSTED, number + 1);
    return () -> awaitBeyond(number, mine, queue + TAKEN);
  }

  /// Waits for a rank's next message, which stays valid until [#release].
  MemorySegment receive(long bytes, int from) {
    MemorySegment theirs = memory.get(from);
    long queue = queue(crew.rank());
    long number = theirs.get(JAVA_LONG, queue + TAKEN);
    awaitBeyond(number, theirs, queue + POSTED);
    return theirs.asSlice(theirs.get(JAVA_LONG, startOf(queue, number)), bytes);
  }

  void release(int from) {
    long _ = (long) LONGS.getAndAdd(memory.get(from), queue(crew.rank()) + TAKEN, 1L);
  }

  private void awaitBeyond(long number, MemorySegment owner, long count) {
    crew.await(
        "another rank's part of a transfer", () -> (long) LONGS.getAcquire(owner, count) > number);
  }

  private void clear() {
    for (int rank = 0; rank < crew.size(); rank++) {
      mine.asSlice(queue(rank), STARTS).fill((byte) 0);
    }
  }

  private static long queue(int receiver) {
    return receiver * QUEUE_BYTES;
  }

  private static long startOf(long queue, long number) {
    return queue + STARTS + number % DEPTH * Long.BYTES;
  }
}
