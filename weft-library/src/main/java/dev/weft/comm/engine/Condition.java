package dev.weft.comm.engine;

/// Something that a thread waits for.
public interface Condition {
  /// Whether the wait is over. On thread ranks the deadlock watch asks too, from its own thread.
  boolean holds();

  /// What is awaited, to follow "waits for" in a report.
  String describe();
}
