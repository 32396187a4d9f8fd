package dev.weft.comm.engine;

import java.util.function.BooleanSupplier;

/// Something that a thread waits for.
public interface Condition {
  /// Whether the wait is over. On thread ranks the deadlock watch asks too, from its own thread.
  boolean holds();

  /// What is awaited, to follow "waits for" in a report.
  String describe();

  /// A condition that a waiter tests until it first holds.
  static Condition of(String awaited, BooleanSupplier test) {
    return new Condition() {
      @Override
      public boolean holds() {
        return test.getAsBoolean();
      }

      @Override
      public String describe() {
        return awaited;
      }
    };
  }
}
