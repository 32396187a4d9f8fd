package dev.weft.comm.mpi.binding;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/// What differs between the binary interfaces of Open MPI, of MPICH and its relatives, and of the
/// MPI-5 standard. The values are those of each one's `mpi.h`.
record Abi(Handles handles, Codes codes, StatusFields status) {
  /// The predefined objects.
  ///
  /// @param bytes the width of every handle
  record Handles(int bytes, long world, long self, long byteType, long noInfo, long errorsReturn) {}

  record Codes(int anySource, int anyTag, int threadMultiple, int sharedSplit, int tagLimitKey) {}

  /// Offsets in an `MPI_Status`.
  record StatusFields(int source, int tag) {}

  private static final Abi MPICH =
      new Abi(
          new Handles(4, 0x44000000, 0x44000001, 0x4c00010d, 0x1c000000, 0x54000001),
          new Codes(-2, -1, 3, 1, 0x64400001),
          new StatusFields(8, 12));

  private static final Abi STANDARD =
      new Abi(
          new Handles(8, 0x101, 0x102, 0x247, 0x130, 0x143),
          new Codes(-1, -2, 4096, 221, 501),
          new StatusFields(0, 4));

  static Abi of(SymbolLookup library) {
    if (library.find("ompi_mpi_comm_world").isPresent() && !isStandard(library)) {
      return openMpi(library);
    }
    return isStandard(library) ? STANDARD : MPICH;
  }

  private static Abi openMpi(SymbolLookup library) {
    return new Abi(
        new Handles(
            8,
            library.findOrThrow("ompi_mpi_comm_world").address(),
            library.findOrThrow("ompi_mpi_comm_self").address(),
            library.findOrThrow("ompi_mpi_byte").address(),
            library.findOrThrow("ompi_mpi_info_null").address(),
            library.findOrThrow("ompi_mpi_errors_return").address()),
        new Codes(-1, -1, 3, 0, 0),
        new StatusFields(0, 4));
  }

  /// A library with its own interface may have this function too, and then reports version -1.
  private static boolean isStandard(SymbolLookup library) {
    String name = "MPI_Abi_get_version";
    if (library.find(name).isEmpty()) {
      return false;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment major = arena.allocate(JAVA_INT);
      NativeFunction.find(library, name).call(major.address(), arena.allocate(JAVA_INT).address());
      return major.get(JAVA_INT, 0) >= 1;
    }
  }
}
