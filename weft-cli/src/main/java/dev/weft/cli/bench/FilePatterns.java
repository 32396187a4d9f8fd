package dev.weft.cli.bench;

import static dev.weft.datatype.Datatype.DOUBLE;
import static dev.weft.datatype.Datatype.FLOAT;

import dev.weft.comm.Grid;
import dev.weft.comm.Share;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.Distribution;
import java.util.function.IntFunction;

/// The bytes that each rank writes in a workload's first call, with no data and no header.
final class FilePatterns {
  private static final Distribution WHOLE = Distribution.none();
  private static final Distribution SPLIT = Distribution.block();

  private static final long MOST_DEALT = 5_000_000_000L;

  private FilePatterns() {}

  static IntFunction<Datatype> of(Benchmark benchmark, Scale scale, int ranks) {
    long a = scale.a();
    long b = scale.b();
    long c = scale.c();
    if (benchmark == Benchmark.IRREGULAR && (double) b * c * Math.max(ranks, 64) > MOST_DEALT) {
      throw new IllegalArgumentException(
          "irregular is planned element by element, for b x c x ranks of at most %d, with 64 ranks or more counted"
              .formatted(MOST_DEALT));
    }
    return rank ->
        switch (benchmark) {
          case SLAB -> rows(Share.of(a, ranks, rank), b, c);
          case GHOST -> rows(Share.of(b, ranks, rank), c * c, c);
          case BLOCK, TRANSPOSED -> columns(a, b, c, Share.of(c, ranks, rank));
          case RECORDS -> columns(a, c, c, Share.of(c, ranks, rank));
          case TINY -> columns(1, c, c, Share.of(c, ranks, rank));
          case CYCLIC -> dealt(ranks, rank, Math.multiplyExact(a, b), c, 1, FLOAT);
          case DARRAY -> dealt(ranks, rank, a, b, c, DOUBLE);
          case ORDERED -> rows(new Share(rank * b + rank * (rank - 1L) / 2, b + rank), 1, 1);
          case IRREGULAR ->
              Datatype.contiguous(
                  a,
                  IrregularWorkload.deal(ranks, rank, b, c)
                      .floats()
                      .resized(0, Float.BYTES * b * c));
          case E3SM, FLOOR -> throw none(benchmark);
        };
  }

  static IllegalArgumentException none(Benchmark benchmark) {
    return new IllegalArgumentException(benchmark + " has no pattern to plan");
  }

  /// Floats `[a][b][c]`, split along all three dimensions.
  static IntFunction<Datatype> grid(Scale scale, int ranks) {
    int[] grid = Grid.balance(ranks, 0, 0, 0);
    long[] sizes = {scale.a(), scale.b(), scale.c()};
    return rank ->
        Datatype.darray(ranks, rank, sizes, new Distribution[] {SPLIT, SPLIT, SPLIT}, grid, FLOAT);
  }

  private static Datatype rows(Share share, long b, long c) {
    Datatype row = Datatype.contiguous(b, Datatype.contiguous(c, FLOAT));
    return Datatype.indexedBlock(share.count(), new long[] {share.start()}, row);
  }

  private static Datatype columns(long a, long b, long c, Share share) {
    return Datatype.subarray(
        new long[] {a, b, c},
        new long[] {a, b, share.count()},
        new long[] {0, 0, share.start()},
        FLOAT);
  }

  static Datatype dealt(
      int ranks, int rank, long rows, long columns, long atATime, Datatype element) {
    return Datatype.darray(
        ranks,
        rank,
        new long[] {rows, columns},
        new Distribution[] {WHOLE, Distribution.cyclic(atATime)},
        new int[] {1, ranks},
        element);
  }
}
