package dev.weft.comm.engine;

import dev.weft.datatype.copy.Region;

/// A message that a probe has found.
public interface Arrival {
  int source();

  int tag();

  long bytes();

  /// Whether a receive with this source and tag, either of which may be [Channel#ANY], matches.
  default boolean suits(int from, int tag) {
    return (from == Channel.ANY || from == source()) && (tag == Channel.ANY || tag == tag());
  }

  /// Starts to receive a message that the probe took.
  Transfer startReceive(Region room);
}
