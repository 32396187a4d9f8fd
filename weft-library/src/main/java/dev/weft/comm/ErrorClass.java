package dev.weft.comm;

/// The kind of a [CommException]. Each but [#DEADLOCK] is MPI's `MPI_ERR_` class of the same name.
public enum ErrorClass {
  /// A buffer that cannot be used so: read-only, confined to a thread, or changed while in flight.
  BUFFER,
  /// A buffer or a list of the wrong length.
  COUNT,
  /// A datatype that does not match the other side's.
  TYPE,
  /// A tag out of range.
  TAG,
  /// A communicator that is closed or does not suit the call.
  COMM,
  /// A rank out of range.
  RANK,
  /// A request in the wrong state.
  REQUEST,
  /// A root out of range.
  ROOT,
  /// A group that does not suit the call.
  GROUP,
  /// An operator that is not defined for the datatype or the call.
  OP,
  /// Grid dimensions that do not fit the ranks.
  DIMS,
  /// Any other bad argument.
  ARG,
  /// A message longer than the buffer that receives it.
  TRUNCATE,
  /// Ranks that made different collective calls.
  NOT_SAME,
  /// Work left unfinished at the end of `Weft.run`.
  PENDING,
  /// A window that is closed.
  WIN,
  /// An access outside the target's window.
  RMA_RANGE,
  /// A one-sided call outside an epoch, or a lock that is not held.
  RMA_SYNC,
  /// Thread ranks that all wait for each other.
  DEADLOCK,
  /// An abort, or an error from the MPI library that fits no other class.
  OTHER
}
