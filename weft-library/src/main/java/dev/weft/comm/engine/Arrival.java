package dev.weft.comm.engine;

import dev.weft.datatype.copy.Region;

/// A message that a probe has found.
public interface Arrival {
  int source();

  int tag();

  long bytes();

  /// Starts to receive a message that the probe took.
  Transfer startReceive(Region room);
}
