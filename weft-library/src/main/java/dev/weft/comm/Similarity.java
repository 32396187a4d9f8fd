package dev.weft.comm;

/// How two groups or communicators compare.
public enum Similarity {
  /// The same communicator, or groups with the same members in the same order.
  IDENTICAL,
  /// Different communicators with the same members in the same order.
  CONGRUENT,
  /// The same members in another order.
  SIMILAR,
  /// Different members.
  UNEQUAL
}
