import module dev.weft;
import module java.base;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/// The warm cost of a collective write of 128 bytes on each rank, beside one plain system call for
/// all of them. Prints a Markdown table.
final class SmallWrites {
  private static final int FLOATS = 32;
  private static final int CALLS = 20_000;
  private static final int PASSES = 30;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private interface Call {
    void make(long index) throws IOException;
  }

  void main() throws IOException {
    Path path = Files.createTempFile("weft-small", null);
    IO.println("| Call | µs | Bytes allocated by rank 0 | By rank 1 |\n|---|--:|--:|--:|");
    try {
      Weft.run(2, comm -> measureAll(comm, path));
    } finally {
      Files.delete(path);
    }
  }

  private static void measureAll(Comm comm, Path path) throws IOException {
    Buf data = Buf.of(new float[FLOATS]);
    long bytes = data.byteSize();
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
      ByteBuffer both = ByteBuffer.allocateDirect(2 * (int) bytes);
      measure(
          comm,
          "`FileChannel.write`",
          i -> {
            if (comm.rank() == 0) {
              channel.write(both.clear(), 2 * i * bytes);
            }
          });
    }
    try (ParallelFile file =
        ParallelFile.open(
            comm, path, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
      measure(comm, "`writeAtAll`", i -> file.writeAtAll((2 * i + comm.rank()) * bytes, data));
      measure(comm, "`writeOrdered`", _ -> file.writeOrdered(data));
    }
    Schema schema =
        Schema.builder()
            .dimension("y", (long) CALLS * PASSES)
            .dimension("x", 2 * FLOATS)
            .variable("v", NcType.FLOAT, "y", "x")
            .build();
    try (NcFile file = NcFile.create(comm, path, schema, StandardOpenOption.TRUNCATE_EXISTING)) {
      Variable variable = file.variable("v");
      measure(
          comm,
          "netCDF `writeAll`",
          i ->
              variable.writeAll(
                  Selection.at(i, (long) FLOATS * comm.rank()).count(1, FLOATS), data));
    }
  }

  /// The time is that of the best pass, and the allocation that of the last.
  private static void measure(Comm comm, String name, Call call) throws IOException {
    double best = Double.MAX_VALUE;
    long allocated = 0;
    for (long pass = 0; pass < PASSES; pass++) {
      comm.barrier();
      long before = THREADS.getCurrentThreadAllocatedBytes();
      double start = Comm.time();
      for (int i = 0; i < CALLS; i++) {
        call.make(pass * CALLS + i);
      }
      best = Math.min(best, Comm.time() - start);
      allocated = (THREADS.getCurrentThreadAllocatedBytes() - before) / CALLS;
    }
    long other = comm.bcast(allocated, 1);
    if (comm.rank() == 0) {
      System.out.printf(
          Locale.ROOT, "| %s | %.1f | %d | %d |%n", name, 1e6 * best / CALLS, allocated, other);
    }
  }
}
