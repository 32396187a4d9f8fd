package dev.weft.comm;

import dev.weft.datatype.Datatype;
import dev.weft.datatype.type.Types;

/// What a receive or a probe found. Sends and collectives complete with an empty status.
///
/// @param source the sender's rank
/// @param bytes the message's data bytes
/// @param cancelled whether [Request#cancel] took effect
public record Status(int source, int tag, long bytes, boolean cancelled) {
  /// From [#count] and [#elements]: the message does not hold a whole number.
  public static final long UNDEFINED = -1;

  static final Status EMPTY = new Status(Comm.ANY_SOURCE, Comm.ANY_TAG, 0, false);
  static final Status CANCELLED = new Status(Comm.ANY_SOURCE, Comm.ANY_TAG, 0, true);
  static final Status FROM_NULL = new Status(Comm.PROC_NULL, Comm.ANY_TAG, 0, false);

  /// How many items of `type` the message holds, or [#UNDEFINED].
  public long count(Datatype type) {
    if (bytes == 0) {
      return 0;
    }
    return type.size() == 0 || bytes % type.size() != 0 ? UNDEFINED : bytes / type.size();
  }

  /// How many basic elements the message holds when read as items of `type`, or [#UNDEFINED].
  public long elements(Datatype type) {
    return Types.elements(type, bytes);
  }
}
