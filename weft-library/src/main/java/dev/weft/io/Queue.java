package dev.weft.io;

import dev.weft.comm.engine.Regions;
import dev.weft.datatype.copy.Region;
import dev.weft.io.transfer.Ballot;
import dev.weft.io.transfer.Wire;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;

/// What neighbouring ranks want of an [Ordered] call or, on its way back, rank 0's answer.
///
/// A rank uses its queues again for each call, and stores only what differs from the last one:
/// every store takes a cache line away from the threads that read it.
final class Queue {
  private static final int CACHE_LINE = 64;

  /// Direct memory saves a copy, but it stays until a collection that its size does not bring
  /// nearer.
  private static final int MOST_DIRECT = 2048;

  private static final ByteBuffer NO_DATA = ByteBuffer.allocate(0);

  /// The answer to a small write.
  static final Queue WRITTEN = new Queue();

  /// What each rank wants to move.
  private long[] bytes = new long[1];

  private int ranks;
  private boolean small = true;
  private long position;
  private ByteBuffer buffer = NO_DATA;
  private Region data = Regions.EMPTY;
  private int dataLength;

  /// Makes this one rank's wish, with room for the bytes that it carries.
  void ask(long wanted, boolean isSmall, int carried) {
    if (ranks != 1 || bytes[0] != wanted || dataLength != carried) {
      makeRoom(carried);
      bytes[0] = wanted;
      ranks = 1;
      small = isSmall;
      dataLength = carried;
    }
  }

  /// Makes this the answer to `all`, with the first `length` bytes of its own data.
  Queue answer(Queue all, long start, int length) {
    boolean same = ranks == all.ranks && position == start && dataLength == length;
    for (int rank = 0; same && rank < ranks; rank++) {
      same = bytes[rank] == all.bytes[rank];
    }
    if (!same) {
      ranks = 0;
      small = true;
      addWishes(all);
      position = start;
      dataLength = length;
    }
    return this;
  }

  /// Whether every rank wants so little that the data travels in queues.
  boolean small() {
    return small;
  }

  /// In the answer to a call that is not small: where rank 0 starts.
  long position() {
    return position;
  }

  long total() {
    return bytesBefore(ranks);
  }

  long bytesBefore(int rank) {
    long sum = 0;
    for (int i = 0; i < rank; i++) {
      sum = Math.addExact(sum, bytes[i]);
    }
    return sum;
  }

  /// All the room for data, of which the first [#dataLength] bytes are in use.
  Region data() {
    return data;
  }

  int dataLength() {
    return dataLength;
  }

  /// The start of [#data], valid until the next call.
  ByteBuffer buffer(int length) {
    return buffer.clear().limit(length);
  }

  void makeRoom(int length) {
    if (length > data.size()) {
      grow(length);
    }
  }

  private void grow(int length) {
    int roomy = 2 * Integer.highestOneBit(length);
    ByteBuffer memory =
        roomy > MOST_DIRECT
            ? ByteBuffer.allocate(roomy)
            : ByteBuffer.allocateDirect(roomy + 2 * CACHE_LINE).alignedSlice(CACHE_LINE);
    keep(memory.put(0, buffer.clear(), 0, dataLength));
  }

  private void keep(ByteBuffer memory) {
    buffer = memory;
    data = Regions.of(MemorySegment.ofBuffer(memory));
  }

  private void addWishes(Queue higher) {
    if (ranks + higher.ranks > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (ranks + higher.ranks));
    }
    System.arraycopy(higher.bytes, 0, bytes, ranks, higher.ranks);
    ranks += higher.ranks;
    small &= higher.small;
  }

  static final Ballot<Queue> BALLOT =
      new Ballot<>() {
        @Override
        public Queue merge(Queue lower, Queue higher) {
          lower.addWishes(higher);
          lower.makeRoom(lower.dataLength + higher.dataLength);
          Regions.copy(higher.data, 0, lower.data, lower.dataLength, higher.dataLength);
          lower.dataLength += higher.dataLength;
          return lower;
        }

        @Override
        public void write(Queue queue, Wire out) {
          out.putLongs(queue.bytes, queue.ranks);
          ByteBuffer to = out.room(Long.BYTES + 1 + Integer.BYTES + queue.dataLength);
          to.putLong(queue.position).put((byte) (queue.small ? 1 : 0));
          to.putInt(queue.dataLength).put(queue.buffer(queue.dataLength));
        }

        @Override
        public Queue read(ByteBuffer in) {
          var queue = new Queue();
          queue.bytes = Wire.getLongs(in);
          queue.ranks = queue.bytes.length;
          queue.position = in.getLong();
          queue.small = in.get() != 0;
          queue.keep(ByteBuffer.wrap(Wire.getBytes(in)));
          queue.dataLength = queue.buffer.capacity();
          return queue;
        }
      };
}
