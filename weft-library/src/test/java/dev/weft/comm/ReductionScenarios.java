package dev.weft.comm;

import static dev.weft.comm.Fixtures.assertFails;
import static dev.weft.comm.Fixtures.last;
import static dev.weft.datatype.Datatype.LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Weft;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.testing.Scenario;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Reductions and scans, against a plain loop over the ranks.
final class ReductionScenarios {
  private ReductionScenarios() {}

  /// The lengths reach past the points where ranks share out the work and where they cut it up.
  @Scenario
  static void everyFormKeepsLowerRanksOnTheLeft(Comm comm) {
    Op op = Op.ofLongs(ReductionScenarios::compose);
    for (int length : new int[] {0, 1, 4097, comm.size() > 8 ? 8197 : 70_001}) {
      long[] mine = values(comm.rank(), length);
      long[] out = new long[length];
      comm.allreduce(Buf.of(mine), Buf.of(out), op);
      assertThat(out).isEqualTo(fold(comm.size(), length));
      long[] inPlace = mine.clone();
      comm.allreduce(Buf.of(inPlace), Buf.of(inPlace), op);
      assertThat(inPlace).isEqualTo(out);
      long[] spaced = new long[2 * length];
      comm.allreduce(Buf.of(mine), Buf.of(spaced, 0, length, LONG.resized(0, 16)), op);
      assertThat(IntStream.range(0, length).mapToLong(i -> spaced[2 * i]).toArray()).isEqualTo(out);
      for (int root : new int[] {0, last(comm)}) {
        long[] atRoot = new long[comm.rank() == root ? length : 0];
        comm.reduce(Buf.of(mine), Buf.of(atRoot), op, root);
        assertThat(atRoot).isEqualTo(Arrays.copyOf(out, atRoot.length));
      }
      comm.scan(Buf.of(mine), Buf.of(out), op);
      assertThat(out).isEqualTo(fold(comm.rank() + 1, length));
      comm.exscan(Buf.of(mine), Buf.of(mine), op);
      assertThat(mine).isEqualTo(fold(Math.max(1, comm.rank()), length));
    }
  }

  @Scenario(maxRanks = 4)
  static void theOutputMayOverlapTheInput(Comm comm) {
    int length = 65_536;
    long[] shared = Arrays.copyOf(values(comm.rank(), length), length + 1);
    comm.allreduce(
        Buf.of(shared, 0, length),
        Buf.of(shared, 1, length),
        Op.ofLongs(ReductionScenarios::compose));
    assertThat(Arrays.copyOfRange(shared, 1, length + 1)).isEqualTo(fold(comm.size(), length));
  }

  @Scenario
  static void reduceScatterDealsTheResultOut(Comm comm) {
    Op op = Op.ofLongs(ReductionScenarios::compose);
    for (int each : new int[] {2, 40_000 / comm.size() / comm.size()}) {
      long[] all = fold(comm.size(), each * comm.size());
      Buf in = Buf.of(values(comm.rank(), all.length));
      long[] block = new long[each];
      comm.reduceScatter(in, Buf.of(block), op);
      assertThat(block)
          .isEqualTo(Arrays.copyOfRange(all, each * comm.rank(), each * (comm.rank() + 1)));
      long[] counts = new long[comm.size()];
      counts[0]++;
      counts[last(comm)] += all.length - 1;
      long[] uneven = new long[(int) counts[comm.rank()]];
      comm.reduceScatter(in, Buf.of(uneven), counts, op);
      int first = comm.rank() == 0 ? 0 : 1;
      assertThat(uneven).isEqualTo(Arrays.copyOfRange(all, first, first + uneven.length));
    }
  }

  @Scenario
  static void nonblockingFormsGiveTheSameResults(Comm comm) {
    Op op = Op.ofLongs(ReductionScenarios::compose);
    int size = comm.size();
    Buf in = Buf.of(values(comm.rank(), size));
    long[][] rows = new long[4][size];
    long[] cells = new long[2];
    long[] ones = LongStream.range(0, size).map(_ -> 1).toArray();
    Request.awaitAll(
        comm.iallreduce(in, Buf.of(rows[0]), op),
        comm.ireduce(in, Buf.of(rows[1]), op, 0),
        comm.iscan(in, Buf.of(rows[2]), op),
        comm.iexscan(in, Buf.of(rows[3]), op),
        comm.ireduceScatter(in, Buf.of(cells, 0, 1), op),
        comm.ireduceScatter(in, Buf.of(cells, 1, 1), ones, op));
    long[] all = fold(size, size);
    assertThat(rows[0]).isEqualTo(all);
    assertThat(rows[1]).isEqualTo(comm.rank() == 0 ? all : new long[size]);
    assertThat(rows[2]).isEqualTo(fold(comm.rank() + 1, size));
    assertThat(rows[3]).isEqualTo(comm.rank() == 0 ? new long[size] : fold(comm.rank(), size));
    assertThat(cells).containsOnly(all[comm.rank()]);
  }

  @Scenario
  static void singleValuesTakeOneLine(Comm comm) {
    int rank = comm.rank();
    int size = comm.size();
    assertThat(comm.allreduce(rank, Op.MAX)).isEqualTo(size - 1);
    assertThat(comm.allreduce(1L << 40, Op.SUM)).isEqualTo((long) size << 40);
    assertThat(comm.allreduce(rank - 0.5, Op.MIN)).isEqualTo(-0.5);
    assertThat(comm.allreduce(rank == size - 1, Op.LOR)).isTrue();
    assertThat(comm.allreduce(rank != size - 1, Op.LAND)).isFalse();
    assertThat(comm.scan(2L, Op.SUM)).isEqualTo(2L * (rank + 1));
    assertThat(comm.scan(0.5, Op.SUM)).isEqualTo(0.5 * (rank + 1));
    assertThat(comm.exscan(3L, Op.SUM)).isEqualTo(3L * rank);
  }

  @Scenario
  static void inputAndOutputMayHaveAnyLayout(Comm comm) {
    for (int length : new int[] {6, 10_000}) {
      for (int variant = 0; variant < 4; variant++) {
        try (Arena arena = Arena.ofConfined()) {
          Sample in = Sample.room(comm.rank() + variant, length, arena).fill(comm.rank());
          Sample out = Sample.room(comm.rank() + 4 * variant, length, arena);
          comm.allreduce(in.buf(), out.buf(), Op.MAX);
          in.assertHolds(comm.rank());
          out.assertHolds(last(comm));
          comm.allreduce(in.buf(), Op.MIN);
          in.assertHolds(0);
        }
      }
    }
  }

  @Scenario
  static void locationsPreferTheLeastIndex(Comm comm) {
    double[] pairs = {comm.rank() % 2, comm.rank(), -comm.rank(), comm.rank()};
    double[] out = new double[4];
    Datatype type = Datatype.DOUBLE_DOUBLE;
    comm.allreduce(Buf.of(pairs, 0, 2, type), Buf.of(out, 0, 2, type), Op.MINLOC);
    assertThat(out).containsExactly(0, 0, -last(comm), last(comm));
    comm.allreduce(Buf.of(pairs, 0, 2, type), Buf.of(out, 0, 2, type), Op.MAXLOC);
    int odd = Math.min(1, last(comm));
    assertThat(out).containsExactly(odd, odd, 0, 0);
  }

  @Scenario
  static void aUserOperatorSeesWholePackedItems(Comm comm) {
    Op span =
        Op.of((left, right, count) -> {
          for (long at = 0; at < 16 * count; at += 16) {
            right.set(JAVA_LONG_UNALIGNED, at, left.get(JAVA_LONG_UNALIGNED, at));
          }
        });
    long[] firstAndLast = {comm.rank(), -1, comm.rank()};
    comm.allreduce(Buf.of(firstAndLast, 0, 1, Datatype.vector(2, 1, 2, LONG)), span);
    assertThat(firstAndLast).containsExactly(0, -1, last(comm));
  }

  /// A nested run of as many threads must round in the same way.
  @Scenario(maxRanks = 8)
  static void floatingPointSumsHaveTheBitsOfThreadRanks(Comm comm) {
    double[] here = roundedSums(comm);
    if (comm.rank() == last(comm)) {
      Weft.run(comm.size(), threads -> assertThat(roundedSums(threads)).isEqualTo(here));
    }
  }

  @Scenario
  static void anOperatorMustSuitItsData(Comm comm) {
    assertFails(
        ErrorClass.COUNT,
        () -> comm.reduceScatter(Buf.of(new long[1]), Buf.EMPTY, new long[comm.size()], Op.SUM));
    assertFails(ErrorClass.OP, () -> comm.allreduce(1.0, Op.BAND));
    assertFails(ErrorClass.OP, () -> comm.allreduce(1, Op.MINLOC));
    assertFails(ErrorClass.OP, () -> comm.allreduce(1, Op.REPLACE));
    assertFails(ErrorClass.OP, () -> comm.allreduce(1, Op.ofLongs(Long::sum)));
    assertFails(
        ErrorClass.TYPE, () -> comm.allreduce(Buf.of(new int[1]), Buf.of(new float[1]), Op.SUM));
  }

  private static double[] roundedSums(Comm comm) {
    double[] values = new Random(comm.rank()).doubles(5000).map(x -> Math.tan(3 * x)).toArray();
    comm.allreduce(Buf.of(values), Op.SUM);
    values[0] = comm.allreduce(Math.tan(comm.rank() + 0.1), Op.SUM);
    return values;
  }

  /// Composes maps `x -> ax + b`, with `a` in the high half: associative, and far from commutative.
  private static long compose(long f, long g) {
    int a = (int) (f >> 32) * (int) (g >> 32);
    int b = (int) f * (int) (g >> 32) + (int) g;
    return (long) a << 32 | Integer.toUnsignedLong(b);
  }

  private static long value(int rank, int index) {
    return (rank * 0x9E3779B97F4A7C15L + index * 0xC2B2AE3D27D4EB4FL) | 1L << 32;
  }

  private static long[] values(int rank, int length) {
    return IntStream.range(0, length).mapToLong(i -> value(rank, i)).toArray();
  }

  private static long[] fold(int ranks, int length) {
    long[] result = values(0, length);
    for (int rank = 1; rank < ranks; rank++) {
      for (int i = 0; i < length; i++) {
        result[i] = compose(result[i], value(rank, i));
      }
    }
    return result;
  }
}
