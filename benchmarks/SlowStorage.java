import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.Weft;
import dev.weft.comm.Comm;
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
        double blocking = raw(comm, false);
        double background = raw(comm, true);
        double direct = netcdf(comm, Hints.none());
        double logged = netcdf(comm, Hints.none().withBurstBuffer(folder));
        if (comm.rank() == 0) {
          IO.println(
              "writeAll %.1f ms, iwriteAll and await %.2f ms: %.1f%% hidden"
                  .formatted(blocking, background, 100 * (1 - background / blocking)));
          IO.println(
              "netCDF %.1f ms, with a burst buffer %.1f ms: %.1f times less"
                  .formatted(direct, logged, direct / logged));
        }
      });
  Files.delete(folder.resolve("data"));
  Files.delete(folder);
}

double raw(Comm comm, boolean inBackground) throws IOException {
  Buf data = Buf.of(new float[FLOATS]);
  try (var file = ParallelFile.open(comm, folder.resolve("data"), CREATE, WRITE, slow)) {
    return medianWait(
        comm,
        step -> {
          long offset = (step * 2L + comm.rank()) * data.byteSize();
          if (inBackground) {
            FileRequest request = file.iwriteAtAll(offset, data);
            compute();
            request.await();
          } else {
            file.writeAtAll(offset, data);
            compute();
          }
        });
  }
}

double netcdf(Comm comm, Hints hints) throws IOException {
  Buf data = Buf.of(new float[FLOATS]);
  Schema schema =
      Schema.builder()
          .unlimited("t")
          .dimension("x", 2 * FLOATS)
          .variable("v", NcType.FLOAT, "t", "x")
          .build();
  try (var file =
      NcFile.create(comm, folder.resolve("data"), schema, TRUNCATE_EXISTING, hints, slow)) {
    return medianWait(
        comm,
        step -> {
          file.variable("v")
              .writeAll(Selection.at(step, (long) comm.rank() * FLOATS).count(1, FLOATS), data);
          compute();
        });
  }
}

interface Step {
  void run(int number) throws IOException;
}

/// The milliseconds that a step takes beyond its computing.
double medianWait(Comm comm, Step step) throws IOException {
  double[] waits = new double[STEPS];
  for (int i = 0; i < STEPS; i++) {
    long start = System.nanoTime();
    step.run(i);
    comm.barrier();
    waits[i] = (System.nanoTime() - start - COMPUTING_NANOS) / 1e6;
  }
  Arrays.sort(waits);
  return waits[STEPS / 2];
}

/// Counts processor time, so that what the background takes from the core counts as waiting.
void compute() {
  var clock = ManagementFactory.getThreadMXBean();
  for (long end = clock.getCurrentThreadCpuTime() + COMPUTING_NANOS;
      clock.getCurrentThreadCpuTime() < end; ) {
    Thread.onSpinWait();
  }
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
