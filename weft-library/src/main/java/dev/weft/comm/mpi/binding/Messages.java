package dev.weft.comm.mpi.binding;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// MPI's point-to-point calls, on plain bytes. None of them waits. The caller keeps memory alive
/// until its request is complete. A negative source or tag is a wildcard.
public final class Messages {
  /// A message that has been received, or that a probe found.
  public record Outcome(int source, int tag, long bytes) {}

  /// A message that is set aside for [#receive(long, MemorySegment)].
  public record Taken(long message, Outcome envelope) {}

  private static final int BLOCK_BYTES = 1 << 30;

  private final Mpi mpi;
  private final int handleBytes;
  private final long byteType;
  private final Abi.Codes codes;
  private final Abi.StatusFields fields;
  private final NativeFunction isend;
  private final NativeFunction issend;
  private final NativeFunction irecv;
  private final NativeFunction imrecv;
  private final NativeFunction iprobe;
  private final NativeFunction improbe;
  private final NativeFunction test;
  private final NativeFunction getCount;

  public Messages(Mpi mpi) {
    this.mpi = mpi;
    handleBytes = mpi.abi.handles().bytes();
    byteType = mpi.abi.handles().byteType();
    codes = mpi.abi.codes();
    fields = mpi.abi.status();
    isend = mpi.function("MPI_Isend");
    issend = mpi.function("MPI_Issend");
    irecv = mpi.function("MPI_Irecv");
    imrecv = mpi.function("MPI_Imrecv");
    iprobe = mpi.function("MPI_Iprobe");
    improbe = mpi.function("MPI_Improbe");
    test = mpi.function("MPI_Test");
    getCount = mpi.function("MPI_Get_count");
  }

  /// Returns a request.
  public long send(MemorySegment data, int to, int tag, long comm, boolean synchronous) {
    return start(synchronous ? issend : isend, data, to, tag, comm);
  }

  /// Returns a request.
  public long receive(MemorySegment room, int from, int tag, long comm) {
    return start(irecv, room, source(from), tag(tag), comm);
  }

  /// Receives what [#take] set aside. Returns a request.
  public long receive(long message, MemorySegment room) {
    Cells cells = Cells.mine();
    Cells.putHandle(cells.number, handleBytes, message);
    return start(imrecv, room, cells.number, cells.handle, 0);
  }

  public @Nullable Outcome probe(int from, int tag, long comm) {
    Cells cells = Cells.mine();
    mpi.check(
        iprobe, iprobe.call(source(from), tag(tag), comm, cells.number, cells.status, 0, 0, 0));
    return Cells.intAt(cells.number) == 0 ? null : outcome(cells);
  }

  public @Nullable Taken take(int from, int tag, long comm) {
    Cells cells = Cells.mine();
    long flag = cells.number;
    mpi.check(
        improbe,
        improbe.call(source(from), tag(tag), comm, flag, cells.handle, cells.status, 0, 0));
    return Cells.intAt(flag) == 0
        ? null
        : new Taken(Cells.handleAt(cells.handle, handleBytes), outcome(cells));
  }

  /// Whether a request is complete. It is then gone.
  public boolean test(long request) {
    Cells cells = Cells.mine();
    Cells.putHandle(cells.handle, handleBytes, request);
    mpi.check(test, test.call(cells.handle, cells.number, cells.status, 0, 0, 0, 0, 0));
    return Cells.intAt(cells.number) != 0;
  }

  /// The outcome of a receive, if it is complete. Its request is then gone.
  public @Nullable Outcome testReceive(long request) {
    return test(request) ? outcome(Cells.mine()) : null;
  }

  /// Calls a function whose parameters begin with a buffer, a count and a datatype.
  private long start(NativeFunction function, MemorySegment memory, long d, long e, long f) {
    long bytes = memory.byteSize();
    boolean huge = bytes > Integer.MAX_VALUE;
    long type = huge ? typeOf(bytes) : byteType;
    long cell = Cells.mine().handle;
    mpi.check(function, function.call(memory.address(), huge ? 1 : bytes, type, d, e, f, cell, 0));
    long request = Cells.handleAt(cell, handleBytes);
    if (huge) {
      mpi.release("MPI_Type_free", type);
    }
    return request;
  }

  /// A datatype of more bytes than a count can say, since Open MPI 4 and 5 have no large-count
  /// calls. Cutting the message up would not do: it must match, and probe, as one.
  private long typeOf(long bytes) {
    long cell = Cells.mine().handle;
    mpi.call("MPI_Type_contiguous", BLOCK_BYTES, byteType, cell);
    long block = mpi.madeHandle();
    int rest = (int) (bytes % BLOCK_BYTES);
    try (Arena arena = Arena.ofConfined()) {
      long counts = arena.allocateFrom(JAVA_INT, (int) (bytes / BLOCK_BYTES), rest).address();
      long offsets = arena.allocateFrom(JAVA_LONG, 0, bytes - rest).address();
      long types = arena.allocate(JAVA_LONG, 2).address();
      Cells.putHandle(types, handleBytes, block);
      Cells.putHandle(types + handleBytes, handleBytes, byteType);
      mpi.call("MPI_Type_create_struct", 2, counts, offsets, types, cell);
    }
    mpi.call("MPI_Type_commit", cell);
    long whole = mpi.madeHandle();
    mpi.release("MPI_Type_free", block);
    return whole;
  }

  private Outcome outcome(Cells cells) {
    return new Outcome(
        Cells.intAt(cells.status + fields.source()),
        Cells.intAt(cells.status + fields.tag()),
        length(cells));
  }

  private long length(Cells cells) {
    mpi.check(getCount, getCount.call(cells.status, byteType, cells.number, 0, 0, 0, 0, 0));
    int count = Cells.intAt(cells.number);
    if (count >= 0) {
      return count;
    }
    mpi.call("MPI_Get_elements_x", cells.status, byteType, cells.number);
    return Cells.longAt(cells.number);
  }

  private int source(int from) {
    return from < 0 ? codes.anySource() : from;
  }

  private int tag(int tag) {
    return tag < 0 ? codes.anyTag() : tag;
  }
}
