package dev.weft.comm.window;

import dev.weft.comm.CommException;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Service;
import dev.weft.datatype.copy.Region;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.BitSet;

/// Applies other processes' accesses to this rank's memory. An empty answer means that it could
/// not.
final class WindowServer implements Service.Handler {
  static final int ANSWER_TAG = 0;

  private static final Region DONE = Regions.of(new byte[1]);

  /// The most that a `ByteBuffer` can show.
  private static final int MOST_ENCODED_BYTES = Integer.MAX_VALUE - 8;

  private final Channel channel;
  private final Exposure exposure;

  /// Ranks that have yet to learn that one of their accesses failed.
  private final BitSet disappointed = new BitSet();

  WindowServer(Channel channel, Exposure exposure) {
    this.channel = channel;
    this.exposure = exposure;
  }

  @Override
  public void handle(int source, MemorySegment request) {
    ByteBuffer encoded =
        request.asSlice(0, Math.min(request.byteSize(), MOST_ENCODED_BYTES)).asByteBuffer();
    Access access = Access.decode(encoded);
    switch (access.action()) {
      case LOCK -> exposure.lock(true, () -> answer(source, DONE));
      case LOCK_SHARED -> exposure.lock(false, () -> answer(source, DONE));
      case UNLOCK -> {
        exposure.unlock();
        confirm(source);
      }
      case FLUSH -> confirm(source);
      default -> move(source, access, Regions.of(request.asSlice(encoded.position())));
    }
  }

  private void move(int source, Access access, Region in) {
    Region out = access.fetches() ? Regions.allocate(access.place().size()) : Regions.EMPTY;
    try {
      exposure.apply(access, in, out);
    } catch (CommException | IllegalStateException _) {
      // Either way, the memory's arena has been closed.
      disappointed.set(source, !access.fetches() || disappointed.get(source));
      out = Regions.EMPTY;
    }
    if (access.fetches()) {
      answer(source, out);
    }
  }

  private void confirm(int source) {
    answer(source, disappointed.get(source) ? Regions.EMPTY : DONE);
    disappointed.clear(source);
  }

  private void answer(int to, Region data) {
    channel.startSend(data, to, ANSWER_TAG, false).detach();
  }
}
