package dev.weft.datatype.layout;

import java.nio.ByteBuffer;
import java.util.ArrayList;

/// The wire form of a [Layout]: its tree, node by node, in the buffer's byte order. Burst-buffer
/// logs store it, so it must not change.
public final class LayoutCodec {
  private static final byte RUN = 0;
  private static final byte REPEAT = 1;
  private static final byte TABLE = 2;
  private static final byte CONCAT = 3;

  /// A tag and an origin.
  private static final int NODE_BYTES = 1 + Long.BYTES;

  /// More than the deepest datatype needs, and less than a thread's stack holds.
  private static final int DEEPEST = 2048;

  private LayoutCodec() {}

  /// How many bytes [#write] puts.
  public static int bytes(Layout layout) {
    long bytes = NODE_BYTES;
    switch (layout) {
      case Run _ -> bytes += Long.BYTES;
      case Repeat repeat -> bytes += 2L * Long.BYTES + bytes(repeat.item);
      case Table table -> bytes += Integer.BYTES + 2L * Long.BYTES * table.offsets.length;
      case Concat concat -> {
        bytes += Integer.BYTES;
        for (int i = 0; i < concat.parts.length && bytes <= Integer.MAX_VALUE; i++) {
          bytes += bytes(concat.parts[i]);
        }
      }
    }
    if (bytes > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "the description of %s exceeds the limit of 2 GiB".formatted(layout));
    }
    return (int) bytes;
  }

  public static void write(Layout layout, ByteBuffer out) {
    write(layout, layout.origin, out);
  }

  private static void write(Layout layout, long origin, ByteBuffer out) {
    switch (layout) {
      case Run run -> out.put(RUN).putLong(origin).putLong(run.size());
      case Repeat repeat -> {
        out.put(REPEAT).putLong(origin).putLong(repeat.count).putLong(repeat.stride);
        write(repeat.item, 0, out);
      }
      case Table table -> {
        int runs = table.offsets.length;
        out.put(TABLE).putLong(origin).putInt(runs);
        out.asLongBuffer().put(table.offsets).put(table.positions, 1, runs);
        out.position(out.position() + 2 * Long.BYTES * runs);
      }
      case Concat concat -> {
        out.put(CONCAT).putLong(origin).putInt(concat.parts.length);
        for (int i = 0; i < concat.parts.length; i++) {
          write(concat.parts[i], concat.offsets[i], out);
        }
      }
    }
  }

  /// Reads what [#write] put, and leaves the buffer just after it. Other bytes give some layout or
  /// an unchecked exception.
  public static Layout read(ByteBuffer in) {
    return read(in, DEEPEST);
  }

  /// Reads the number of items that follow, each of at least `itemBytes`.
  public static int count(ByteBuffer in, int itemBytes) {
    int count = in.getInt();
    if (count < 0 || count > in.remaining() / itemBytes) {
      throw new IllegalArgumentException(count + " items do not fit " + in.remaining() + " bytes");
    }
    return count;
  }

  private static Layout read(ByteBuffer in, int levels) {
    if (levels == 0) {
      throw new IllegalArgumentException("a layout is nested more than " + DEEPEST + " deep");
    }
    byte tag = in.get();
    long origin = in.getLong();
    return switch (tag) {
      case RUN -> Layout.run(origin, in.getLong());
      case REPEAT -> {
        long count = in.getLong();
        long stride = in.getLong();
        yield read(in, levels - 1).repeat(count, stride).shift(origin);
      }
      case TABLE -> {
        int runs = count(in, 2 * Long.BYTES);
        var offsets = new long[runs];
        var lengths = new long[runs];
        in.asLongBuffer().get(offsets).get(lengths);
        in.position(in.position() + 2 * Long.BYTES * runs);
        for (int run = runs - 1; run > 0; run--) {
          lengths[run] -= lengths[run - 1];
        }
        yield Layout.runs(offsets, lengths, runs).shift(origin);
      }
      case CONCAT -> {
        var parts = new ArrayList<Layout>();
        for (int left = count(in, NODE_BYTES); left > 0; left--) {
          parts.add(read(in, levels - 1));
        }
        yield Layout.concat(parts).shift(origin);
      }
      default -> throw new IllegalArgumentException("unknown layout tag " + tag);
    };
  }
}
