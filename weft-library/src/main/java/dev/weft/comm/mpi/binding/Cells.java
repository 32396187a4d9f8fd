package dev.weft.comm.mpi.binding;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/// One thread's native memory for the results of a call, by address.
final class Cells {
  /// Room for a handle, for a number and for an `MPI_Status`.
  final long handle;

  final long number;
  final long status;

  private static final ThreadLocal<Cells> MINE = ThreadLocal.withInitial(Cells::new);

  /// As a constant, it lets the compiler drop the checks that each access would make.
  @SuppressWarnings("restricted")
  private static final MemorySegment ALL_MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private static final int CACHE_LINE = 64;

  /// Owns the memory behind the addresses.
  private final MemorySegment memory = Arena.ofAuto().allocate(CACHE_LINE, CACHE_LINE);

  private Cells() {
    handle = memory.address();
    number = handle + Long.BYTES;
    status = number + Long.BYTES;
  }

  static Cells mine() {
    return MINE.get();
  }

  static int intAt(long address) {
    return ALL_MEMORY.get(JAVA_INT, address);
  }

  static long longAt(long address) {
    return ALL_MEMORY.get(JAVA_LONG, address);
  }

  static long handleAt(long address, int bytes) {
    return bytes == Long.BYTES ? longAt(address) : intAt(address);
  }

  static void putHandle(long address, int bytes, long value) {
    if (bytes == Long.BYTES) {
      ALL_MEMORY.set(JAVA_LONG, address, value);
    } else {
      ALL_MEMORY.set(JAVA_INT, address, (int) value);
    }
  }
}
