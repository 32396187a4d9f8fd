package dev.weft.benchmarks;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.layout.Layout;
import java.lang.foreign.Arena;
import java.util.List;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/// A JVM in which every pattern, every kind of memory and every conversion has run.
@State(Scope.Benchmark)
public class Everything {
  private static final int COUNT = 1 << 20;

  @Setup
  public void runAll() {
    for (Pattern pattern : Pattern.values()) {
      bothWays(pattern.pass(COUNT), 8);
    }
    List<Buf> buffers =
        List.of(
            Buf.of(new byte[COUNT]),
            Buf.of(new short[COUNT]),
            Buf.of(new char[COUNT]),
            Buf.of(new int[COUNT]),
            Buf.of(new long[COUNT]),
            Buf.of(new float[COUNT]),
            Buf.of(new double[COUNT]),
            Buf.of(Arena.ofAuto().allocate(8L * COUNT), COUNT, Datatype.ULONG));
    for (Buf buf : buffers) {
      long width = buf.datatype().size();
      bothWays(new Pass(buf, Layout.run(0, width).repeat(COUNT, 2 * width), buf.datatype()), 1);
      for (Buf other : buffers) {
        bothWays(new Pass(buf, Layout.run(0, other.byteSize()), other.datatype()), 2);
      }
    }
  }

  private static void bothWays(Pass pass, int times) {
    for (int i = 0; i < times; i++) {
      pass.run(true);
      pass.run(false);
    }
  }
}
