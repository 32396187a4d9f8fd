package dev.weft.io;

/// How a view stores numbers.
public enum Representation {
  /// As they are in this machine's memory.
  NATIVE,
  /// Big-endian, the same on every machine: MPI's `external32`.
  EXTERNAL32
}
