package dev.weft.comm.threads;

import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Scratch;
import dev.weft.comm.engine.Waiter;
import dev.weft.datatype.copy.Region;
import org.jspecify.annotations.Nullable;

/// A message: first the sender's own memory, and once staged a copy of it.
final class Send extends ThreadTransfer {
  /// Up to this length a message is staged at once, on the heap, and unpacked by its receiver.
  static final int SMALL_BYTES = 1024;

  private final int to;

  /// The bytes, unless `array` holds them.
  @Nullable Region data;

  byte @Nullable [] array;
  private @Nullable Scratch scratch;

  /// Whether the sender was let go before the match.
  boolean released;

  Send(Waiter waiter, int source, int to, int tag, long bytes) {
    super(waiter, source, tag);
    this.to = to;
    this.bytes = bytes;
  }

  boolean staged() {
    return array != null || scratch != null;
  }

  /// Takes a copy, so that the sender's memory is no longer needed.
  void stage() {
    Region original = region();
    if (bytes <= SMALL_BYTES) {
      byte[] packed = new byte[(int) bytes];
      Regions.copy(original, Regions.of(packed), bytes);
      array = packed;
      data = null;
    } else {
      scratch = Scratch.copyOf(original);
      data = scratch.region(bytes);
    }
  }

  Region region() {
    if (array != null) {
      return Regions.of(array);
    }
    return data == null ? Regions.EMPTY : data;
  }

  /// Gives back the staged copy, once it has been unpacked.
  void discard() {
    if (scratch != null) {
      scratch.close();
    }
  }

  @Override
  public String describe() {
    return "rank %d to receive %d bytes".formatted(to, bytes)
        + (tag >= Channel.STAMPED ? "" : " with tag " + tag);
  }
}
