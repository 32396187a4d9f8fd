import static dev.weft.datatype.Datatype.DOUBLE;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.Packing;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;

/// Weft's side of `benchmarks/pack`: the layouts and the output of `peers/pack.c`, on Java arrays.
final class PackSpeed {
  private static final int SAMPLES = 9;
  private static final int SAMPLE_BYTES = 32 << 20;
  private static final Duration WARM_UP = Duration.ofMillis(400);

  void main() {
    measureAll(150, 28);
    measureAll(3000, 208);
  }

  /// Each layout holds about as many bytes as `n` x `n` doubles; `edge` is the cube root of that.
  private static void measureAll(long n, long edge) {
    measure("vector-1", 1, Datatype.vector(n * n, 1, 2, DOUBLE));
    measure("vector-6", 1, Datatype.vector(n * n / 6, 6, 12, DOUBLE));
    long[] sizes = {edge + 4, edge + 4, edge + 4};
    measure(
        "subarray",
        1,
        Datatype.subarray(sizes, new long[] {edge, edge, edge}, new long[] {2, 2, 2}, DOUBLE));
    measure(
        "transposed", 1, Datatype.hvector(n, 1, Double.BYTES, Datatype.vector(n, 1, n, DOUBLE)));
    Datatype[] members = {Datatype.INT, DOUBLE, Datatype.CHAR};
    measure(
        "struct", n * n / 4, Datatype.struct(new long[] {1, 3, 1}, new long[] {0, 8, 32}, members));
  }

  private static void measure(String name, long count, Datatype type) {
    var memory = new long[(int) Math.ceilDiv(count * type.extent(), Long.BYTES)];
    Arrays.setAll(memory, i -> i * 0x9E3779B97F4A7C15L);
    Buf buf = Buf.of(memory, 0, count, type);
    var packed = new byte[(int) buf.byteSize()];
    MemorySegment segment = MemorySegment.ofArray(packed);
    double pack = medianSeconds(() -> Packing.NATIVE.pack(buf, segment, 0), packed.length);
    double unpack = medianSeconds(() -> Packing.NATIVE.unpack(segment, 0, buf), packed.length);
    long sum = Integer.toUnsignedLong(Arrays.hashCode(packed));
    System.out.printf(
        Locale.ROOT,
        "%s bytes=%d sum=%d pack=%g unpack=%g%n",
        name,
        packed.length,
        sum,
        pack,
        unpack);
  }

  private static double medianSeconds(Runnable action, int bytes) {
    for (long end = System.nanoTime() + WARM_UP.toNanos(); System.nanoTime() < end; ) {
      action.run();
    }
    var samples = new double[SAMPLES];
    int calls = 1 + SAMPLE_BYTES / bytes;
    for (int i = 0; i < SAMPLES; i++) {
      long start = System.nanoTime();
      for (int call = 0; call < calls; call++) {
        action.run();
      }
      samples[i] = (System.nanoTime() - start) / 1e9 / calls;
    }
    Arrays.sort(samples);
    return samples[SAMPLES / 2];
  }
}
