import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.Weft;
import dev.weft.comm.Comm;
import dev.weft.comm.Op;
import dev.weft.datatype.Buf;
import dev.weft.io.FileRequest;
import dev.weft.io.Hints;
import dev.weft.io.ParallelFile;
import dev.weft.io.storage.Storage;
import dev.weft.io.storage.StorageWrapper;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.Selection;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;

// How long two ranks wait in writes when the file's storage takes 200 MB/s. It reaches for the
// storage seam, which the module does not export, so it runs on the class path:
//
//   mvn -q compile && java -cp weft-library/target/classes benchmarks/SlowStorage.java

static final int STEPS = 7;
static final int FLOATS = 4 << 20;
static final long NANOS_PER_BYTE = 5;

/// A step's data takes the storage 168 ms.
static final long COMPUTING_NANOS = 250_000_000;

final Path folder = temporaryFolder();
final AtomicLong storageFreeAt = new AtomicLong(System.nanoTime());
final StorageWrapper slow = this::slowed;

void main() throws IOException {
  Weft.run(
      2,
      comm -> {
        print(comm, "writeAtAll", raw(comm, false));
        print(comm, "iwriteAtAll, then await", raw(comm, true));
        print(comm, "netCDF", netcdf(comm, Hints.none()));
        print(
            comm, "netCDF with a burst buffer", netcdf(comm, Hints.none().withBurstBuffer(folder)));
      });
  Files.delete(folder.resolve("data"));
  Files.delete(folder);
}

Cost raw(Comm comm, boolean inBackground) throws IOException {
  Buf data = Buf.of(new float[FLOATS]);
  try (var file = ParallelFile.open(comm, folder.resolve("data"), CREATE, WRITE, slow)) {
    return medianCost(
        comm,
        step -> {
          long offset = (step * 2L + comm.rank()) * data.byteSize();
          if (inBackground) {
            FileRequest request = file.iwriteAtAll(offset, data);
            long computing = compute();
            request.await();
            return computing;
          }
          file.writeAtAll(offset, data);
          return compute();
        });
  }
}

Cost netcdf(Comm comm, Hints hints) throws IOException {
  Buf data = Buf.of(new float[FLOATS]);
  Schema schema =
      Schema.builder()
          .unlimited("t")
          .dimension("x", 2 * FLOATS)
          .variable("v", NcType.FLOAT, "t", "x")
          .build();
  try (var file =
      NcFile.create(comm, folder.resolve("data"), schema, TRUNCATE_EXISTING, hints, slow)) {
    return medianCost(
        comm,
        step -> {
          file.variable("v")
              .writeAll(Selection.at(step, (long) comm.rank() * FLOATS).count(1, FLOATS), data);
          return compute();
        });
  }
}

interface Step {
  /// Returns the nanoseconds that it spent computing.
  long run(int number) throws IOException;
}

/// A step's milliseconds in Weft's calls, and those plus what the background took from computing.
record Cost(double inCalls, double inAll) {}

Cost medianCost(Comm comm, Step step) throws IOException {
  double[] inCalls = new double[STEPS];
  double[] inAll = new double[STEPS];
  for (int i = 0; i < STEPS; i++) {
    comm.barrier();
    long start = System.nanoTime();
    long computing = step.run(i);
    long whole = System.nanoTime() - start;
    inCalls[i] = comm.allreduce((whole - computing) / 1e6, Op.MAX);
    inAll[i] = comm.allreduce((whole - COMPUTING_NANOS) / 1e6, Op.MAX);
  }
  Arrays.sort(inCalls);
  Arrays.sort(inAll);
  return new Cost(inCalls[STEPS / 2], inAll[STEPS / 2]);
}

void print(Comm comm, String name, Cost cost) {
  if (comm.rank() == 0) {
    IO.println("| %s | %.1f | %.1f |".formatted(name, cost.inCalls(), cost.inAll()));
  }
}

/// Uses a fixed amount of processor time, and returns how long that took.
long compute() {
  long start = System.nanoTime();
  var clock = ManagementFactory.getThreadMXBean();
  long end = clock.getCurrentThreadCpuTime() + COMPUTING_NANOS;
  while (clock.getCurrentThreadCpuTime() < end) {
    Thread.onSpinWait();
  }
  return System.nanoTime() - start;
}

/// All ranks queue for the one device.
Storage slowed(Storage storage) {
  InvocationHandler handler =
      (_, method, arguments) -> {
        if (method.getName().equals("write")) {
          long nanos = NANOS_PER_BYTE * ((ByteBuffer) arguments[1]).remaining();
          long done = storageFreeAt.updateAndGet(free -> Math.max(free, System.nanoTime()) + nanos);
          LockSupport.parkNanos(done - System.nanoTime());
        }
        return method.invoke(storage, arguments);
      };
  return (Storage)
      Proxy.newProxyInstance(
          Storage.class.getClassLoader(), new Class<?>[] {Storage.class}, handler);
}

static Path temporaryFolder() {
  try {
    return Files.createTempDirectory("weft-slow");
  } catch (IOException e) {
    throw new UncheckedIOException(e);
  }
}
