package dev.weft.comm.mpi.binding;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/// An initialised MPI library: its life and its communicators. [Messages] has the rest. Handles are
/// `long`s on every interface, and any thread may make any call but [#finish].
public final class Mpi {
  /// More than any library's longest error string or processor name.
  private static final int TEXT_BYTES = 1024;

  final Abi abi;
  private final SymbolLookup library;
  private final int rank;
  private final int size;

  /// Loads the launcher's library and joins its job. A process can do so only once.
  public static Mpi start(Launch launch) {
    try (Signals _ = new Signals()) {
      return new Mpi(launch, launch.load());
    }
  }

  private Mpi(Launch launch, Launch.Library loaded) {
    library = loaded.symbols();
    abi = Abi.of(library);
    long number = Cells.mine().number;
    call("MPI_Init_thread", 0, 0, abi.codes().threadMultiple(), number);
    if (Cells.intAt(number) != abi.codes().threadMultiple()) {
      throw new CommException(
          ErrorClass.OTHER,
          loaded.name() + " does not offer MPI_THREAD_MULTIPLE, which Weft needs");
    }
    // Every communicator made later inherits this.
    call("MPI_Comm_set_errhandler", world(), abi.handles().errorsReturn());
    call("MPI_Comm_set_errhandler", abi.handles().self(), abi.handles().errorsReturn());
    call("MPI_Comm_rank", world(), number);
    rank = Cells.intAt(number);
    call("MPI_Comm_size", world(), number);
    size = Cells.intAt(number);
    launch.check(rank, size, loaded.name());
  }

  public long world() {
    return abi.handles().world();
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return size;
  }

  public int maxTag() {
    Cells cells = Cells.mine();
    call("MPI_Comm_get_attr", world(), abi.codes().tagLimitKey(), cells.handle, cells.number);
    return Cells.intAt(Cells.longAt(cells.handle));
  }

  public String processorName() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocate(TEXT_BYTES);
      call("MPI_Get_processor_name", name.address(), Cells.mine().number);
      return name.getString(0);
    }
  }

  /// The lowest rank on this rank's node. Collective over the job.
  public int nodeLeader() {
    Cells cells = Cells.mine();
    long noInfo = abi.handles().noInfo();
    call("MPI_Comm_split_type", world(), abi.codes().sharedSplit(), rank, noInfo, cells.handle);
    long node = madeHandle();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment leader = arena.allocateFrom(JAVA_INT, rank);
      call("MPI_Bcast", leader.address(), Integer.BYTES, abi.handles().byteType(), 0, node);
      free(node);
      return leader.get(JAVA_INT, 0);
    }
  }

  /// A communicator of some of the job's ranks. Collective over them.
  ///
  /// @param tag tells apart calls that different threads make at the same time
  public long create(int[] worldRanks, int tag) {
    long handle = Cells.mine().handle;
    call("MPI_Comm_group", world(), handle);
    long everyone = madeHandle();
    try (Arena arena = Arena.ofConfined()) {
      long ranks = arena.allocateFrom(JAVA_INT, worldRanks).address();
      call("MPI_Group_incl", everyone, worldRanks.length, ranks, handle);
    }
    long members = madeHandle();
    call("MPI_Comm_create_group", world(), members, tag, handle);
    long comm = madeHandle();
    release("MPI_Group_free", members);
    release("MPI_Group_free", everyone);
    // Some libraries give this kind of communicator the default handler, not its parent's.
    call("MPI_Comm_set_errhandler", comm, abi.handles().errorsReturn());
    return comm;
  }

  /// Collective.
  public long duplicate(long comm) {
    call("MPI_Comm_dup", comm, Cells.mine().handle);
    return madeHandle();
  }

  public void free(long comm) {
    release("MPI_Comm_free", comm);
  }

  /// Returns a request.
  public long startBarrier(long comm) {
    call("MPI_Ibarrier", comm, Cells.mine().handle);
    return madeHandle();
  }

  /// Starts to collect every rank's `mine` in `all`, over the whole job. Returns a request.
  public long startAllgather(MemorySegment mine, MemorySegment all) {
    long type = abi.handles().byteType();
    long bytes = mine.byteSize();
    long request = Cells.mine().handle;
    call(
        "MPI_Iallgather",
        mine.address(),
        bytes,
        type,
        all.address(),
        bytes,
        type,
        world(),
        request);
    return madeHandle();
  }

  /// Ends every process of the job.
  public void abort(int status) {
    call("MPI_Abort", world(), status);
  }

  /// Leaves the job. Collective, and only for the thread that called [#start].
  public void finish() {
    call("MPI_Finalize");
  }

  NativeFunction function(String name) {
    return NativeFunction.find(library, name);
  }

  void call(String name, long... arguments) {
    NativeFunction function = function(name);
    check(function, function.call(arguments));
  }

  /// Every result of an MPI call passes through here.
  void check(NativeFunction function, long result) {
    if ((int) result != 0) {
      throw failure(function, (int) result);
    }
  }

  /// The handle that this thread's last call made.
  long madeHandle() {
    return Cells.handleAt(Cells.mine().handle, abi.handles().bytes());
  }

  /// Calls a function that takes the address of a handle.
  void release(String name, long handle) {
    long cell = Cells.mine().handle;
    Cells.putHandle(cell, abi.handles().bytes(), handle);
    call(name, cell);
  }

  private CommException failure(NativeFunction function, int code) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(TEXT_BYTES);
      function("MPI_Error_string").call(code, text.address(), Cells.mine().number);
      return new CommException(
          ErrorClass.OTHER,
          "%s failed: %s (rank %d)".formatted(function.name(), text.getString(0), rank));
    }
  }
}
