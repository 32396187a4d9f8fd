package dev.weft.benchmarks;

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

/// The time of one pass over 2^26 elements: 256 MiB of floats.
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@BenchmarkMode(Mode.SingleShotTime)
@Fork(value = 1, jvmArgsAppend = "-Xms3g")
public class Passes {
  @Param public Pattern pattern = Pattern.COPY;

  @Param({"true", "false"})
  public boolean writing;

  private Pass pass = Pattern.COPY.pass(1);

  @Setup
  public void prepare() {
    pass = pattern.pass(1 << 26);
  }

  /// The first pass in a new JVM.
  @Benchmark
  @Warmup(iterations = 0)
  @Measurement(iterations = 1)
  @Fork(value = 3, jvmArgsAppend = "-Xms3g")
  public long cold() {
    return pass.run(writing);
  }

  @Benchmark
  @Warmup(iterations = 6)
  @Measurement(iterations = 6)
  public long warm() {
    return pass.run(writing);
  }

  @Benchmark
  @Warmup(iterations = 6)
  @Measurement(iterations = 6)
  public long afterEverything(Everything used) {
    return pass.run(writing);
  }
}
