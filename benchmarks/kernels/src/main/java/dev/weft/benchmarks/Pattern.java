package dev.weft.benchmarks;

import static dev.weft.datatype.Datatype.DOUBLE;
import static dev.weft.datatype.Datatype.FLOAT;
import static dev.weft.datatype.Datatype.SHORT;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.LayoutBuilder;
import java.lang.foreign.Arena;
import java.util.Collections;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/// The shapes that reads and writes take. Unless its name says otherwise, each moves a `float[]` to
/// and from big-endian floats.
public enum Pattern {
  /// No swap and no gaps: the speed of the memory.
  COPY,
  CONTIGUOUS,
  NATIVE_MEMORY,
  RUNS_1024,
  RUNS_192,
  RUNS_32,
  RUNS_16,
  STRIDE_8,
  STRIDE_12,
  /// A table of 30,000 runs of 1 to 8 floats in the file.
  TABLE,
  /// Memory in a random order, within each 65,536 floats.
  PERMUTED,
  /// Blocks of 16³ doubles with 2 ghost cells a side.
  GHOST,
  /// Column-major memory, and runs of 1 KiB in the file.
  TRANSPOSED,
  /// One value, repeated, as when a file is filled.
  FILL,
  DOUBLE_AS_FLOAT,
  FLOAT_AS_DOUBLE,
  FLOAT_AS_SHORT,
  INT_AS_SHORT;

  /// A pass over about `count` elements.
  public Pass pass(int count) {
    Layout solid = Layout.run(0, 4L * count);
    return switch (this) {
      case COPY -> new Pass(Buf.of(new float[count]), solid, Conversion.NONE);
      case CONTIGUOUS -> floats(solid);
      case NATIVE_MEMORY ->
          new Pass(Buf.of(Arena.ofAuto().allocate(4L * count), count, FLOAT), solid, FLOAT);
      case RUNS_1024 -> runs(count, 1024, 2048);
      case RUNS_192 -> runs(count, 192, 384);
      case RUNS_32 -> runs(count, 32, 64);
      case RUNS_16 -> runs(count, 16, 32);
      case STRIDE_8 -> runs(count, 4, 8);
      case STRIDE_12 -> runs(count, 4, 12);
      case TABLE -> table(count);
      case PERMUTED ->
          new Pass(Buf.of(new float[count], 0, count >> 16, shuffled(1 << 16)), solid, FLOAT);
      case GHOST -> ghost(count / (16 * 16 * 16));
      case TRANSPOSED -> transposed(count / (512 * 256), 512, 256);
      case FILL ->
          new Pass(Buf.of(new float[] {9.9f}, 0, count, FLOAT.resized(0, 0)), solid, FLOAT);
      case DOUBLE_AS_FLOAT -> new Pass(Buf.of(new double[count]), solid, FLOAT);
      case FLOAT_AS_DOUBLE -> new Pass(Buf.of(new float[count]), Layout.run(0, 8L * count), DOUBLE);
      case FLOAT_AS_SHORT -> new Pass(Buf.of(new float[count]), Layout.run(0, 2L * count), SHORT);
      case INT_AS_SHORT -> new Pass(Buf.of(new int[count]), Layout.run(0, 2L * count), SHORT);
    };
  }

  private static Pass floats(Layout file) {
    return new Pass(Buf.of(new float[(int) (file.size() / 4)]), file, FLOAT);
  }

  private static Pass runs(int count, int length, int stride) {
    return floats(Layout.run(0, length).repeat(4L * count / length, stride));
  }

  private static Pass table(int count) {
    var random = new Random(1);
    var runs = new LayoutBuilder(30_000);
    long offset = 0;
    for (int i = 0; i < 30_000; i++) {
      long length = 4L * random.nextInt(1, 9);
      runs.add(offset, length);
      offset += length + 4L * random.nextInt(1, 9);
    }
    Layout table = runs.build();
    return floats(table.repeat(Math.max(4L * count / table.size(), 1), offset));
  }

  private static Datatype shuffled(int count) {
    var order = LongStream.range(0, count).boxed().collect(Collectors.toList());
    Collections.shuffle(order, new Random(1));
    return Datatype.indexedBlock(1, order.stream().mapToLong(Long::longValue).toArray(), FLOAT);
  }

  private static Pass ghost(int blocks) {
    long[] sizes = {blocks, 20, 20, 20};
    long[] inner = {blocks, 16, 16, 16};
    Datatype type = Datatype.subarray(sizes, inner, new long[] {0, 2, 2, 2}, DOUBLE);
    return new Pass(
        Buf.of(new double[blocks * 20 * 20 * 20], 0, 1, type),
        Layout.run(0, type.size() / 2),
        FLOAT);
  }

  private static Pass transposed(int a, int b, int c) {
    Datatype type = Datatype.strided(new long[] {a, b, c}, new long[] {1, a, (long) a * b}, FLOAT);
    Layout file = Layout.run(0, 4L * c).repeat((long) a * b, 8L * c);
    return new Pass(Buf.of(new float[a * b * c], 0, 1, type), file, FLOAT);
  }
}
