package dev.weft.io.transfer;

import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.LayoutCodec;
import dev.weft.io.plan.Footprint;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/// A message as it is being written, and the forms that several kinds of message share.
/// Burst-buffer logs store lists of longs and footprints, so those two forms must not change.
public final class Wire {
  private static final int FOOTPRINT_BYTES = Integer.BYTES + 3 * Long.BYTES + 1;

  private ByteBuffer buffer = ByteBuffer.allocate(256);

  public Wire clear() {
    buffer.clear();
    return this;
  }

  /// The buffer, with room for that many more bytes. Valid until the next call.
  public ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      int needed = Math.addExact(buffer.position(), bytes);
      buffer = ByteBuffer.allocate(Math.max(needed, 2 * buffer.capacity())).put(buffer.flip());
    }
    return buffer;
  }

  /// Holds the message in its first [#length] bytes.
  public byte[] array() {
    return buffer.array();
  }

  public int length() {
    return buffer.position();
  }

  public void putBytes(byte[] bytes) {
    room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
  }

  public static byte[] getBytes(ByteBuffer in) {
    byte[] bytes = new byte[LayoutCodec.count(in, 1)];
    in.get(bytes);
    return bytes;
  }

  /// Writes the first `count` values.
  public void putLongs(long[] values, int count) {
    room(Integer.BYTES + count * Long.BYTES).putInt(count);
    for (int i = 0; i < count; i++) {
      buffer.putLong(values[i]);
    }
  }

  public static long[] getLongs(ByteBuffer in) {
    long[] values = new long[LayoutCodec.count(in, Long.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.getLong();
    }
    return values;
  }

  /// Writes each layout once, however many footprints share it.
  public void putFootprints(List<? extends Footprint> footprints) {
    room(Integer.BYTES).putInt(footprints.size());
    var numbers = new IdentityHashMap<Layout, Integer>(1);
    for (Footprint footprint : footprints) {
      Layout layout = footprint.layout();
      int next = numbers.size();
      Integer known = numbers.putIfAbsent(layout, next);
      room(FOOTPRINT_BYTES).putInt(known == null ? next : known).putLong(footprint.base());
      buffer.putLong(footprint.from()).putLong(footprint.to()).put((byte) footprint.grain());
      if (known == null) {
        LayoutCodec.write(layout, room(LayoutCodec.bytes(layout)));
      }
    }
  }

  public static List<Footprint> getFootprints(ByteBuffer in) {
    int count = LayoutCodec.count(in, FOOTPRINT_BYTES);
    List<Footprint> footprints = new ArrayList<>(count);
    List<Layout> layouts = new ArrayList<>(1);
    for (int i = 0; i < count; i++) {
      int number = in.getInt();
      long base = in.getLong();
      long from = in.getLong();
      long to = in.getLong();
      int grain = in.get();
      if (number == layouts.size()) {
        layouts.add(LayoutCodec.read(in));
      }
      Layout layout = layouts.get(number);
      if (!layout.ascending() || from < 0 || from >= to || to > layout.size() || grain < 1) {
        throw new IllegalArgumentException(
            "not a footprint: %d to %d of %s".formatted(from, to, layout));
      }
      footprints.add(new Footprint(layout, base, from, to, grain));
    }
    return footprints;
  }
}
