package dev.weft.comm.engine;

import dev.weft.datatype.copy.Region;
import java.lang.foreign.MemorySegment;

/// Requests between processes that are handled whatever the target's program is doing. Those from
/// one rank to another are handled in the order sent. Answers go over the channel itself.
public interface Service {
  /// Handles one request at a time, on any thread. It must not wait for another rank.
  @FunctionalInterface
  interface Handler {
    /// `request` is aligned for a `long`, and valid for this call only.
    void handle(int source, MemorySegment request);
  }

  /// Sends the bytes of `parts`, one after the other. They may be reused on return.
  void request(int to, Region... parts);
}
