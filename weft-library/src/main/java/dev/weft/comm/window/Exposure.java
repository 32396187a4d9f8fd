package dev.weft.comm.window;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import dev.weft.comm.collective.Builtin;
import dev.weft.comm.collective.Reducer;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Scratch;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;

/// One rank's memory in a window, and its lock. Any thread may use it, and none waits for long.
final class Exposure {
  private static final long CHUNK_BYTES = 64 << 10;

  private final int owner;
  private final MemorySegment memory;
  private final Queue<Claim> claims = new ArrayDeque<>();
  private int holders;
  private boolean heldAlone;

  private record Claim(boolean exclusive, Runnable granted) {}

  Exposure(int owner, MemorySegment memory) {
    this.owner = owner;
    this.memory = memory;
  }

  static CommException freed(int owner) {
    return new CommException(
        ErrorClass.WIN,
        "rank %d has closed the arena of its window while others still use it".formatted(owner));
  }

  /// Moves data: `in` is the origin's, and `out` takes what is fetched.
  void apply(Access access, Region in, Region out) {
    if (!memory.scope().isAlive()) {
      throw freed(owner);
    }
    Region place = Region.of(memory, 0, access.place());
    switch (access.action()) {
      case PUT -> Regions.copy(in, place, place.size());
      case GET -> Regions.copy(place, out, place.size());
      case ACCUMULATE -> accumulate(access, place, in, out);
      case COMPARE_AND_SWAP -> compareAndSwap(place, in, out);
      default -> throw new IllegalArgumentException(access.action() + " moves no data");
    }
  }

  /// Runs `granted` once the lock is the caller's. Claims are served in order, so none starves.
  synchronized void lock(boolean exclusive, Runnable granted) {
    claims.add(new Claim(exclusive, granted));
    grant();
  }

  synchronized void unlock() {
    holders--;
    grant();
  }

  private void grant() {
    while (!claims.isEmpty() && (holders == 0 || !(heldAlone || claims.element().exclusive))) {
      Claim next = claims.remove();
      holders++;
      heldAlone = next.exclusive;
      next.granted.run();
    }
  }

  private synchronized void accumulate(Access access, Region place, Region in, Region out) {
    if (access.fetches()) {
      Regions.copy(place, out, place.size());
    }
    if (access.operator() == Builtin.NO_OP) {
      return;
    }
    Reducer reducer = access.operator().reducer(access.element(), access.element());
    long chunk = Math.min(place.size(), CHUNK_BYTES / reducer.unit() * reducer.unit());
    Mover mover = Mover.forThisThread();
    try (Scratch work = Scratch.take(2 * chunk)) {
      for (long at = 0; at < place.size(); at += chunk) {
        long bytes = Math.min(chunk, place.size() - at);
        MemorySegment theirs = work.memory().asSlice(0, bytes);
        MemorySegment ours = work.memory().asSlice(chunk, bytes);
        mover.copy(in, at, Regions.of(theirs), 0, bytes);
        mover.copy(place, at, Regions.of(ours), 0, bytes);
        reducer.combiner().combine(theirs, ours, bytes / reducer.unit());
        mover.copy(Regions.of(ours), 0, place, at, bytes);
      }
    }
  }

  private synchronized void compareAndSwap(Region place, Region in, Region out) {
    int bytes = (int) place.size();
    byte[] found = new byte[bytes];
    byte[] expected = new byte[bytes];
    Regions.copy(place, Regions.of(found), bytes);
    Regions.copy(in, Regions.of(expected), bytes);
    if (Arrays.equals(found, expected)) {
      Mover.forThisThread().copy(in, bytes, place, 0, bytes);
    }
    Regions.copy(Regions.of(found), out, bytes);
  }
}
