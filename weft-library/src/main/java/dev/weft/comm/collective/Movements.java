package dev.weft.comm.collective;

import dev.weft.comm.engine.Pending;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Scratch;
import dev.weft.datatype.copy.Region;
import org.jspecify.annotations.Nullable;

/// The collectives that only move data.
public final class Movements {
  /// The most peers that a rank has transfers in flight with.
  private static final int BURST = 32;

  /// Up to this total, an allgather takes few steps at the price of packing.
  private static final long PACKED_ALLGATHER_BYTES = 256 << 10;

  private Movements() {}

  /// Ranks signal peers at doubling distances. Beyond one step, threads are quicker to meet.
  public static void barrier(Wire wire) {
    if (wire.size > 2 && wire.channel.sharesMemory()) {
      wire.channel.meeting().convene(wire.channel.rank(), "barrier", wire, _ -> wire);
      return;
    }
    for (int distance = 1; distance < wire.size; distance <<= 1) {
      wire.exchange(Regions.EMPTY, after(wire, distance), Regions.EMPTY, before(wire, distance));
    }
  }

  /// A binomial tree.
  public static void bcast(Wire wire, Region data, int root) {
    int place = before(wire, root);
    int span = place == 0 ? Integer.highestOneBit(wire.size) << 1 : Integer.lowestOneBit(place);
    if (place != 0) {
      wire.receive(data, before(wire, span));
    }
    for (int distance = span >> 1; distance > 0; distance >>= 1) {
      if (place + distance < wire.size) {
        wire.send(data, after(wire, distance));
      }
    }
  }

  public static void gather(Wire wire, Region mine, Blocks all, int root) {
    if (wire.rank != root) {
      wire.send(mine, root);
      return;
    }
    Regions.copy(mine, all.of(root), mine.size());
    withEveryPeer(wire, null, all);
  }

  public static void scatter(Wire wire, Blocks all, Region mine, int root) {
    if (wire.rank != root) {
      wire.receive(mine, root);
      return;
    }
    withEveryPeer(wire, all, null);
    Regions.copy(all.of(root), mine, mine.size());
  }

  public static void allgather(Wire wire, Region mine, Blocks all) {
    // Where each block starts when they are packed from this rank's on, around the ring.
    long[] starts = new long[wire.size + 1];
    for (int step = 0; step < wire.size; step++) {
      starts[step + 1] = starts[step] + all.of(after(wire, step)).size();
    }
    if (wire.size > 2 && starts[wire.size] <= PACKED_ALLGATHER_BYTES) {
      allgatherPacked(wire, mine, all, starts);
      return;
    }
    Regions.copy(mine, all.of(wire.rank), mine.size());
    for (int step = 1; step < wire.size; step++) {
      wire.exchange(
          all.of(before(wire, step - 1)),
          after(wire, 1),
          all.of(before(wire, step)),
          before(wire, 1));
    }
  }

  /// Bruck's algorithm: each step doubles the number of blocks that a rank has.
  private static void allgatherPacked(Wire wire, Region mine, Blocks all, long[] starts) {
    Scratch packed = wire.borrow(starts[wire.size]);
    Regions.copy(mine, packed.region(mine.size()), mine.size());
    for (int have = 1; have < wire.size; have <<= 1) {
      int more = Math.min(have, wire.size - have);
      Region room = packed.region(starts[have], starts[have + more] - starts[have]);
      wire.exchange(packed.region(starts[more]), before(wire, have), room, after(wire, have));
    }
    for (int step = 0; step < wire.size; step++) {
      long bytes = starts[step + 1] - starts[step];
      Regions.copy(packed.region(starts[step], bytes), all.of(after(wire, step)), bytes);
    }
    wire.giveBack(packed);
  }

  public static void alltoall(Wire wire, Blocks sent, Blocks received) {
    boolean inPlace = false;
    for (int rank = 0; rank < wire.size && !inPlace; rank++) {
      inPlace = sent.of(rank).mayOverlap(received.of(rank));
    }
    if (!inPlace) {
      exchangeAll(wire, sent, received);
      return;
    }
    // Sending from a copy needs nothing of the other ranks, which may not be in place.
    long[] starts = new long[wire.size + 1];
    for (int rank = 0; rank < wire.size; rank++) {
      starts[rank + 1] = starts[rank] + sent.of(rank).size();
    }
    Scratch copy = wire.borrow(starts[wire.size]);
    Blocks packed = rank -> copy.region(starts[rank], starts[rank + 1] - starts[rank]);
    for (int rank = 0; rank < wire.size; rank++) {
      Regions.copy(sent.of(rank), packed.of(rank), starts[rank + 1] - starts[rank]);
    }
    exchangeAll(wire, packed, received);
    wire.giveBack(copy);
  }

  private static void exchangeAll(Wire wire, Blocks sent, Blocks received) {
    Region own = sent.of(wire.rank);
    Regions.copy(own, received.of(wire.rank), own.size());
    withEveryPeer(wire, sent, received);
  }

  /// Sends to and receives from all other ranks, each rank starting with a different one.
  private static void withEveryPeer(Wire wire, @Nullable Blocks sent, @Nullable Blocks received) {
    Pending[] sends = new Pending[Math.min(BURST, wire.size - 1)];
    for (int first = 1; first < wire.size; first += BURST) {
      int count = Math.min(BURST, wire.size - first);
      for (int i = 0; sent != null && i < count; i++) {
        int to = after(wire, first + i);
        sends[i] = wire.startSend(sent.of(to), to);
      }
      for (int i = 0; received != null && i < count; i++) {
        int from = before(wire, first + i);
        wire.receive(received.of(from), from);
      }
      for (int i = 0; sent != null && i < count; i++) {
        sends[i].await();
      }
    }
  }

  private static int after(Wire wire, int distance) {
    return (wire.rank + distance) % wire.size;
  }

  private static int before(Wire wire, int distance) {
    return (wire.rank - distance + wire.size) % wire.size;
  }
}
