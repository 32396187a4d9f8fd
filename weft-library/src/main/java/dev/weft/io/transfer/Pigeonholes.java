package dev.weft.io.transfer;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.weft.comm.engine.Crew;
import dev.weft.comm.engine.Envelope;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.List;

/// Carries an [Agreement]'s messages between the processes of one node, through shared memory.
///
/// Each rank has one hole for its vote and one for its parent's answer. The two alternate, so a
/// hole is always empty by the time that it is used again. A long message goes by MPI, and only its
/// length through the hole.
final class Pigeonholes {
  private static final VarHandle INTS = JAVA_INT.varHandle();

  // Offsets in a hole.
  private static final long NUMBER = 0;
  private static final long LENGTH = 4;
  private static final long DATA = 8;

  private static final int HOLE_BYTES = Crew.ZEROED_BYTES / 2;
  private static final int ROOM = HOLE_BYTES - (int) DATA;

  static final long BYTES_PER_RANK = 2 * HOLE_BYTES;

  private final Crew crew;
  private final List<MemorySegment> memory;
  private final byte[] inbox = new byte[ROOM];

  /// How many messages this rank has received from each other rank.
  private final int[] received;

  Pigeonholes(Crew crew, List<MemorySegment> memory) {
    this.crew = crew;
    this.memory = memory;
    received = new int[crew.size()];
  }

  /// `to` is this rank's parent or one of its children.
  void send(byte[] bytes, int length, int to) {
    MemorySegment holes = holesSharedWith(to);
    long hole = holeFor(crew.rank(), to);
    if (length <= ROOM) {
      MemorySegment.copy(bytes, 0, holes, JAVA_BYTE, hole + DATA, length);
    }
    holes.set(JAVA_INT, hole + LENGTH, length);
    // A parent answers the vote that it has just received, and a child votes before its answer.
    INTS.setRelease(holes, hole + NUMBER, received[to] + (to < crew.rank() ? 1 : 0));
    if (length > ROOM) {
      crew.send(bytes, length, to, Agreement.TAG);
    }
  }

  Envelope receive(int from) {
    MemorySegment holes = holesSharedWith(from);
    long hole = holeFor(from, crew.rank());
    int number = ++received[from];
    crew.await(
        "the other ranks to join a file call",
        () -> (int) INTS.getAcquire(holes, hole + NUMBER) == number);
    int length = holes.get(JAVA_INT, hole + LENGTH);
    if (length > ROOM) {
      return crew.receive(from, Agreement.TAG);
    }
    MemorySegment.copy(holes, JAVA_BYTE, hole + DATA, inbox, 0, length);
    return new Envelope(from, inbox, length);
  }

  /// Those of the child, which has the higher rank.
  private MemorySegment holesSharedWith(int other) {
    return memory.get(Math.max(other, crew.rank()));
  }

  private static long holeFor(int from, int to) {
    return from > to ? 0 : HOLE_BYTES;
  }
}
