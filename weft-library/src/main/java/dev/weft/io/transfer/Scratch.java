package dev.weft.io.transfer;

import dev.weft.datatype.copy.Mover;
import dev.weft.io.plan.Coverage;
import java.lang.foreign.MemorySegment;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;

/// The buffers of one thread. They last from call to call and from file to file, since fresh native
/// memory costs more in page faults than a window costs to fill.
final class Scratch {
  private static final ThreadLocal<SoftReference<Scratch>> MINE = new ThreadLocal<>();

  final Mover mover = Mover.forThisThread();
  final Coverage coverage = new Coverage();
  final Buffer window = new Buffer();
  final Buffer oldContent = new Buffer();
  final Buffer messages = new Buffer();

  static Scratch forThisThread() {
    SoftReference<Scratch> kept = MINE.get();
    Scratch scratch = kept == null ? null : kept.get();
    if (scratch == null) {
      scratch = new Scratch();
      MINE.set(new SoftReference<>(scratch));
    }
    return scratch;
  }

  /// Native memory that starts on a cache line and grows when asked to, losing its content.
  static final class Buffer {
    static final int LINE = 64;

    private ByteBuffer bytes = ByteBuffer.allocateDirect(0);
    private MemorySegment segment = MemorySegment.ofBuffer(bytes);

    void ensure(long size) {
      if (size > capacity()) {
        // Small buffers double; large ones get just a little slack, for elements cut at the end.
        long roomy = size < 1 << 18 ? 2 * Long.highestOneBit(size) : size;
        bytes = ByteBuffer.allocateDirect(Math.toIntExact(roomy + 4 * LINE)).alignedSlice(LINE);
        segment = MemorySegment.ofBuffer(bytes);
      }
    }

    long capacity() {
      return segment.byteSize();
    }

    MemorySegment segment() {
      return segment;
    }

    /// The bytes `[from, to)`, valid until the next call.
    ByteBuffer range(long from, long to) {
      return bytes.clear().position((int) from).limit((int) to);
    }
  }
}
