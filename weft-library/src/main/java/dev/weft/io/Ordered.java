package dev.weft.io;

import dev.weft.comm.engine.Counter;
import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import dev.weft.io.transfer.Meter;
import dev.weft.io.transfer.SharedFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// One rank's reads and writes in rank order at the shared pointer.
///
/// Rank 0 learns all sizes and moves the pointer once. If they are all small the data travels with
/// them, rank 0 makes the one system call, and that is all.
final class Ordered {
  private static final int SMALL = 64 << 10;

  private final SharedFile file;
  private final Counter pointer;
  private final int rank;

  /// The most bytes that this rank may have in a small call.
  private final int share;

  private final Queue mine = new Queue();

  /// Rank 0's answer. It changes only once all ranks are in the next call, and so done with it.
  private final Queue reply = new Queue();

  Ordered(SharedFile file, Counter pointer) {
    this.file = file;
    this.pointer = pointer;
    rank = file.crew().rank();
    share = SMALL / file.crew().size();
  }

  /// Returns the bytes that this rank moved. A `refusal` is thrown on all ranks.
  long run(Call call, @Nullable RuntimeException refusal) throws IOException {
    boolean plain = call.view().solid() && file.isPlain();
    Queue answer =
        file.agreement()
            .agree(
                call.operation(),
                () -> join(call, refusal),
                Queue.BALLOT,
                all -> serve(call, all, plain));
    if (!answer.small()) {
      return call.all(
          file, () -> answer.position() + answer.bytesBefore(rank) / call.view().elementSize());
    }
    if (plain && rank == 0) {
      // Reading the clock is left until no other rank waits for it.
      file.meter().lap(Meter.Count.IO_TIME, file.agreement().metAt());
    }
    return call.writing() ? call.buffer().byteSize() : take(call, answer);
  }

  private Queue join(Call call, @Nullable RuntimeException refusal) {
    if (refusal != null) {
      throw refusal;
    }
    Region memory = Region.of(call.buffer());
    long bytes = memory.size();
    boolean small = bytes <= share;
    int carried = small && call.writing() ? (int) bytes : 0;
    mine.ask(bytes, small, carried);
    if (carried > 0) {
      memory.encodeTo(mine.data(), 0, carried, call.conversion());
    }
    return mine;
  }

  /// On rank 0.
  private Queue serve(Call call, Queue all, boolean plain) throws IOException {
    long total = all.total();
    long position = pointer.getAndAdd(total / call.view().elementSize());
    if (!all.small()) {
      return reply.answer(all, position, 0);
    }
    if (call.writing()) {
      move(call, position, all, (int) total, plain);
      return Queue.WRITTEN;
    }
    return reply.answer(all, 0, move(call, position, reply, (int) total, plain));
  }

  /// Between the file and the start of a queue's data. A `plain` run needs no plan.
  private int move(Call call, long position, Queue queue, int bytes, boolean plain)
      throws IOException {
    queue.makeRoom(bytes);
    if (!plain) {
      Region data = queue.data().withLayout(Layout.run(0, bytes));
      return (int) call.alone(file, position, data, Conversion.NONE);
    }
    long offset = call.view().runAt(position, bytes);
    if (!call.writing()) {
      return file.disk().read(offset, queue.buffer(bytes));
    }
    file.disk().write(offset, queue.buffer(bytes));
    return bytes;
  }

  /// Copies this rank's part of what rank 0 has read, which the end of the file may have cut short.
  private long take(Call call, Queue answer) {
    long before = answer.bytesBefore(rank);
    long bytes = Math.min(answer.dataLength() - before, call.buffer().byteSize());
    if (bytes <= 0) {
      return 0;
    }
    Region.of(call.buffer()).decodeFrom(answer.data(), before, bytes, call.conversion());
    return bytes;
  }
}
