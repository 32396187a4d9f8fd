package dev.weft.io;

import dev.weft.comm.engine.Counter;
import dev.weft.datatype.Buf;
import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.io.transfer.Ballot;
import dev.weft.io.transfer.Io;
import dev.weft.io.transfer.Piece;
import dev.weft.io.transfer.SharedFile;
import dev.weft.io.transfer.Wire;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;

/// One rank's part in a read or write in rank order at the shared pointer.
///
/// Rank 0 learns all sizes and moves the pointer once. If they are all small the data travels with
/// them, rank 0 makes the one system call, and that is all.
final class Ordered {
  private static final int SMALL = 64 << 10;
  private static final byte[] NO_DATA = {};

  /// What neighbouring ranks want and, on its way back, rank 0's answer.
  private static final class Queue {
    long[] bytes;
    int ranks = 1;
    boolean small;
    byte[] data = NO_DATA;
    int dataLength;
    long position;

    Queue(long[] bytes) {
      this.bytes = bytes;
    }

    long bytesBefore(int rank) {
      long sum = 0;
      for (int i = 0; i < rank; i++) {
        sum = Math.addExact(sum, bytes[i]);
      }
      return sum;
    }
  }

  private static final Ballot<Queue> BALLOT =
      new Ballot<>() {
        @Override
        public Queue merge(Queue lower, Queue higher) {
          if (lower.ranks + higher.ranks > lower.bytes.length) {
            lower.bytes = Arrays.copyOf(lower.bytes, 2 * (lower.ranks + higher.ranks));
          }
          System.arraycopy(higher.bytes, 0, lower.bytes, lower.ranks, higher.ranks);
          lower.ranks += higher.ranks;
          lower.small &= higher.small;
          int length = lower.dataLength + higher.dataLength;
          if (length > lower.data.length) {
            lower.data = Arrays.copyOf(lower.data, Math.max(length, 2 * lower.data.length));
          }
          System.arraycopy(higher.data, 0, lower.data, lower.dataLength, higher.dataLength);
          lower.dataLength = length;
          return lower;
        }

        @Override
        public void write(Queue queue, Wire out) {
          out.putLongs(queue.bytes, queue.ranks);
          ByteBuffer to = out.room(Long.BYTES + 1 + Integer.BYTES + queue.dataLength);
          to.putLong(queue.position).put((byte) (queue.small ? 1 : 0));
          to.putInt(queue.dataLength).put(queue.data, 0, queue.dataLength);
        }

        @Override
        public Queue read(ByteBuffer in) {
          var queue = new Queue(Wire.getLongs(in));
          queue.ranks = queue.bytes.length;
          queue.position = in.getLong();
          queue.small = in.get() != 0;
          queue.data = Wire.getBytes(in);
          queue.dataLength = queue.data.length;
          return queue;
        }
      };

  private final SharedFile file;
  private final Counter pointer;
  private final Call call;
  private final View view;

  Ordered(SharedFile file, Counter pointer, Call call) {
    this.file = file;
    this.pointer = pointer;
    this.call = call;
    view = call.view();
  }

  /// `check` throws if this rank's call is illegal. Returns the bytes that this rank moved.
  long run(Io.Action check) throws IOException {
    Queue answer = file.agreement().agree(call.operation(), () -> join(check), BALLOT, this::serve);
    long before = answer.bytesBefore(file.crew().rank());
    if (!answer.small) {
      return call.all(file, () -> answer.position + before / view.elementSize());
    }
    Buf buffer = call.buffer();
    if (call.writing()) {
      return buffer.byteSize();
    }
    long bytes = Math.clamp(answer.dataLength - before, 0, buffer.byteSize());
    if (bytes > 0) {
      Mover.forThisThread()
          .decode(
              region(answer.data), before, Region.of(buffer), 0, bytes, view.conversion(buffer));
    }
    return bytes;
  }

  private Queue join(Io.Action check) throws IOException {
    check.run();
    Buf buffer = call.buffer();
    long bytes = buffer.byteSize();
    var mine = new Queue(new long[] {bytes, 0});
    mine.small = bytes <= SMALL / file.crew().size();
    if (mine.small && call.writing()) {
      mine.dataLength = (int) bytes;
      mine.data = new byte[mine.dataLength];
      Mover.forThisThread()
          .encode(Region.of(buffer), 0, region(mine.data), 0, bytes, view.conversion(buffer));
    }
    return mine;
  }

  /// On rank 0.
  private Queue serve(Queue all) throws IOException {
    long total = all.bytesBefore(all.ranks);
    all.position = pointer.getAndAdd(total / view.elementSize());
    all.dataLength = 0;
    if (all.small) {
      boolean writing = call.writing();
      all.data = writing ? all.data : new byte[(int) total];
      Region data = Piece.packed(MemorySegment.ofArray(all.data).asSlice(0, total));
      long moved = call.alone(file, all.position, data, Conversion.NONE);
      all.dataLength = writing ? 0 : (int) moved;
    }
    return all;
  }

  private static Region region(byte[] bytes) {
    return Piece.packed(MemorySegment.ofArray(bytes));
  }
}
