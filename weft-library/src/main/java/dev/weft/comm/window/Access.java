package dev.weft.comm.window;

import dev.weft.comm.collective.Builtin;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.LayoutCodec;
import dev.weft.datatype.type.BasicType;
import java.nio.ByteBuffer;

/// What one rank asks of another's window.
///
/// @param place the bytes concerned, by their offsets in the window
/// @param operator with `element`, what an accumulation does
/// @param fetches whether the origin wants what those bytes held before
@SuppressWarnings("EnumOrdinal") // The encoded form never leaves the job.
public record Access(
    Action action, Layout place, Builtin operator, BasicType element, boolean fetches) {
  /// The kinds of access.
  public enum Action {
    PUT,
    GET,
    ACCUMULATE,
    /// Its data is the value to expect, then the value to store.
    COMPARE_AND_SWAP,
    LOCK,
    LOCK_SHARED,
    UNLOCK,
    FLUSH
  }

  private static final int FIXED_BYTES = 4;

  /// An access that combines nothing.
  public static Access of(Action action, Layout place) {
    boolean fetches = action == Action.GET || action == Action.COMPARE_AND_SWAP;
    return new Access(action, place, Builtin.NO_OP, BasicType.BYTE, fetches);
  }

  byte[] encode() {
    ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + LayoutCodec.bytes(place));
    out.put((byte) action.ordinal()).put((byte) operator.ordinal()).put((byte) element.ordinal());
    out.put((byte) (fetches ? 1 : 0));
    LayoutCodec.write(place, out);
    return out.array();
  }

  static Access decode(ByteBuffer in) {
    Action action = Action.values()[in.get()];
    Builtin operator = Builtin.values()[in.get()];
    BasicType element = BasicType.values()[in.get()];
    boolean fetches = in.get() != 0;
    return new Access(action, LayoutCodec.read(in), operator, element, fetches);
  }
}
