package dev.weft.benchmarks;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import java.lang.foreign.Arena;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/// The time to put 32 floats into a window.
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 2, time = 1)
@Fork(1)
public class SmallCalls {
  private final Mover mover = new Mover();
  private final Conversion swap = Conversion.bigEndian(Datatype.FLOAT, Datatype.FLOAT, 0);
  private final Region memory = Region.of(Buf.of(new float[32]));
  private final Region solid = Region.of(Buf.of(Arena.ofAuto().allocate(256)));
  private final Region rows = solid.withLayout(Layout.run(0, 16).repeat(8, 32));

  @Benchmark
  public long oneRun() {
    return mover.encode(memory, 0, solid, 0, 128, swap);
  }

  @Benchmark
  public long eightRuns() {
    return mover.encode(memory, 0, rows, 0, 128, swap);
  }
}
