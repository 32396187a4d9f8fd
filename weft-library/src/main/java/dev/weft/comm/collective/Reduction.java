package dev.weft.comm.collective;

import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Scratch;
import dev.weft.datatype.copy.Region;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// One rank's part in a reduction. It works through the data in packed chunks that stay in the
/// cache, so its memory is bounded and the output may be the input. Lower ranks are always the left
/// operand, and the grouping depends on the number of ranks alone.
public final class Reduction {
  private static final long CHUNK_BYTES = 256 << 10;

  /// From this length on, ranks share out the work of combining a chunk.
  private static final long HALVING_BYTES = 32 << 10;

  private static final int ALIGNMENT = 64;

  private final Region in;
  private final Region out;
  private final long skipped;
  private final Reducer reducer;
  private final long chunkBytes;

  /// @param skipped the bytes of the result before those that go to `out`
  public Reduction(Region in, Region out, long skipped, Reducer reducer) {
    this.in = in;
    this.out = out;
    this.skipped = skipped;
    this.reducer = reducer;
    chunkBytes = Math.max(1, CHUNK_BYTES / reducer.unit()) * reducer.unit();
  }

  public void allreduce(Wire wire) {
    for (Chunk chunk = new Chunk(wire, 2); chunk.next(); ) {
      chunk.allreduce();
    }
  }

  public void reduce(Wire wire, int root) {
    for (Chunk chunk = new Chunk(wire, 2); chunk.next(); ) {
      chunk.reduce(root);
    }
  }

  public void scan(Wire wire, boolean inclusive) {
    for (Chunk chunk = new Chunk(wire, 3); chunk.next(); ) {
      chunk.scan(inclusive);
    }
  }

  /// A cursor over the chunks, with rows of working memory that are named by their offsets.
  private final class Chunk {
    private final Wire wire;
    private final Scratch work;
    private final long rowBytes;
    private long position;
    private long bytes = -1;

    /// Until a peer's data is absorbed, this rank's result so far is its input, and needs no copy.
    private boolean loaded;

    /// The part of the chunk that has yet to reach the output.
    private long unstoredFrom;

    private long unstored;

    /// The row with this rank's result so far, and the row for a peer's.
    private long mine;

    private long other;

    Chunk(Wire wire, int rows) {
      this.wire = wire;
      rowBytes = Math.ceilDiv(Math.min(chunkBytes, in.size()), ALIGNMENT) * ALIGNMENT;
      work = wire.borrow(rows * rowBytes);
    }

    /// Moves to the next chunk. The last is short, if need be empty, so that a rank that has more
    /// data is noticed.
    boolean next() {
      if (bytes >= 0 && bytes < chunkBytes) {
        wire.giveBack(work);
        return false;
      }
      position += Math.max(bytes, 0);
      bytes = Math.min(chunkBytes, in.size() - position);
      mine = 0;
      other = rowBytes;
      loaded = false;
      unstoredFrom = 0;
      unstored = bytes;
      return true;
    }

    /// The first ranks pair off until a power of two is left, and those combine by doubling.
    void allreduce() {
      int rank = wire.rank;
      int pairs = wire.size - Integer.highestOneBit(wire.size);
      boolean paired = rank < 2 * pairs;
      if (paired && rank % 2 == 0) {
        wire.send(soFar(0, bytes), rank + 1);
        wire.receive(row(mine), rank + 1);
        store(mine);
        return;
      }
      if (paired) {
        wire.receive(row(other), rank - 1);
        absorb(rank - 1, 0, bytes);
      }
      combineAll(paired ? rank / 2 : rank - pairs, pairs, 1, 0, bytes);
      if (paired) {
        wire.send(row(mine), rank - 1);
      }
      store(loadedRow());
    }

    /// Completes `length` bytes from `from` on. A long range is halved between each pair of peers
    /// on the way down and put together on the way back.
    private void combineAll(int place, int pairs, int distance, long from, long length) {
      if (distance >= wire.size - pairs) {
        return;
      }
      int peerPlace = place ^ distance;
      int peer = peerPlace < pairs ? 2 * peerPlace + 1 : peerPlace + pairs;
      if (length < HALVING_BYTES) {
        wire.exchange(soFar(from, length), peer, work.region(other + from, length), peer);
        absorb(peer, from, length);
        combineAll(place, pairs, 2 * distance, from, length);
        return;
      }
      long half = length / reducer.unit() / 2 * reducer.unit();
      boolean low = place < peerPlace;
      long keptFrom = low ? from : from + half;
      long kept = low ? half : length - half;
      long givenFrom = low ? from + half : from;
      long given = length - kept;
      wire.exchange(soFar(givenFrom, given), peer, work.region(other + keptFrom, kept), peer);
      absorb(peer, keptFrom, kept);
      combineAll(place, pairs, 2 * distance, keptFrom, kept);
      // The last half goes straight to the output, unless a paired rank is waiting for the row.
      Region room = distance == 1 && place >= pairs ? output(givenFrom, given) : null;
      if (room == null) {
        room = work.region(mine + givenFrom, given);
      } else {
        unstoredFrom = keptFrom;
        unstored = kept;
      }
      wire.exchange(work.region(mine + keptFrom, kept), peer, room, peer);
    }

    /// A binomial tree in rank order, whose top hands the result to the root.
    void reduce(int root) {
      int rank = wire.rank;
      for (int distance = 1; distance < wire.size; distance <<= 1) {
        if ((rank & distance) != 0) {
          wire.send(soFar(0, bytes), rank - distance);
          break;
        }
        if (rank + distance < wire.size) {
          wire.receive(row(other), rank + distance);
          absorb(rank + distance, 0, bytes);
        }
      }
      if (root != 0 && rank == 0) {
        wire.send(row(mine), root);
      } else if (root != 0 && rank == root) {
        wire.receive(row(mine), 0);
        loaded = true;
      }
      if (rank == root) {
        store(loadedRow());
      }
    }

    /// Recursive doubling: `mine` covers this rank's whole block of ranks, and a third row only
    /// those up to this one.
    void scan(boolean inclusive) {
      long result = 2 * rowBytes;
      boolean any = inclusive;
      load(0, bytes);
      if (inclusive) {
        MemorySegment.copy(work.memory(), mine, work.memory(), result, bytes);
      }
      for (int distance = 1; distance < wire.size; distance <<= 1) {
        int peer = wire.rank ^ distance;
        if (peer >= wire.size) {
          continue;
        }
        wire.exchange(row(mine), peer, row(other), peer);
        if (peer < wire.rank && any) {
          combine(other, result, bytes);
        } else if (peer < wire.rank) {
          MemorySegment.copy(work.memory(), other, work.memory(), result, bytes);
          any = true;
        }
        absorb(peer, 0, bytes);
      }
      if (any) {
        store(result);
      }
    }

    /// Combines part of a peer's row with this rank's. The result is left in the right operand.
    private void absorb(int peer, long from, long length) {
      load(from, length);
      if (peer > wire.rank) {
        long left = mine;
        mine = other;
        other = left;
      }
      combine(other + from, mine + from, length);
    }

    private void combine(long left, long right, long length) {
      if (length > 0) {
        long count = length / reducer.unit();
        reducer.combiner().combine(work.slice(left, length), work.slice(right, length), count);
      }
    }

    /// Part of this rank's result so far, to be sent.
    private Region soFar(long from, long length) {
      Region input = loaded ? null : in.part(position + from, length);
      return input != null ? input : work.region(loadedRow() + from, length);
    }

    /// Where part of the chunk's result belongs, if a message can go straight there.
    private @Nullable Region output(long from, long length) {
      return out.size() == in.size() ? out.part(position + from, length) : null;
    }

    private long loadedRow() {
      load(0, bytes);
      return mine;
    }

    /// Only the part that is loaded first may be used afterwards.
    private void load(long from, long length) {
      if (!loaded) {
        Regions.copy(in, position + from, row(mine), from, length);
        loaded = true;
      }
    }

    private void store(long result) {
      long from = Math.max(position + unstoredFrom, skipped);
      long to = Math.min(position + unstoredFrom + unstored, skipped + out.size());
      Regions.copy(row(result), from - position, out, from - skipped, to - from);
    }

    private Region row(long offset) {
      return work.region(offset, bytes);
    }
  }
}
