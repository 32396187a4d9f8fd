package dev.weft.benchmarks;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.Packing;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/// The time to make a datatype of irregular runs of 1 to 8 floats, and to pack it once.
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 5)
@Measurement(iterations = 5)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms2g", "-XX:+AlwaysPreTouch"})
public class IrregularTypes {
  @Param({"1000000", "10000000"})
  public int runs;

  private long[] lengths = {};
  private long[] displacements = {};
  private float[] memory = {};

  @Setup
  public void prepare() {
    var random = new Random(1);
    lengths = random.longs(runs, 1, 9).toArray();
    displacements = new long[runs];
    for (int i = 1; i < runs; i++) {
      displacements[i] = displacements[i - 1] + lengths[i - 1] + random.nextInt(1, 9);
    }
    memory = new float[(int) (displacements[runs - 1] + lengths[runs - 1])];
  }

  @Benchmark
  public byte[] makeAndPack() {
    return Packing.EXTERNAL32.pack(
        Buf.of(memory, 0, 1, Datatype.indexed(lengths, displacements, Datatype.FLOAT)));
  }
}
