package dev.weft.comm;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.weft.comm.collective.Call;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/// The blocking collective calls of a [Comm].
///
/// Every rank makes the same collective calls in the same order, from one thread at a time. Buffers
/// may have any layout and must have exactly the length that the call needs. One that only the root
/// uses is ignored elsewhere: pass [Buf#EMPTY]. The `v` forms take a list with a buffer for each
/// rank, so they are MPI's `w` forms too; [#blocks] cuts such a list from one buffer.
public abstract sealed class Collectives extends PointToPoint permits NonblockingCollectives {
  private final CollectiveCalls calls;

  /// The cell of the one-line forms, kept because wrapping a new one would cost as much as the
  /// call.
  private final long[] cell = new long[1];

  private final MemorySegment cellMemory = MemorySegment.ofArray(cell);
  private final Buf asLong = Buf.of(cell);
  private final Buf asInt = Buf.of(cellMemory, 1, Datatype.INT);
  private final Buf asDouble = Buf.of(cellMemory, 1, Datatype.DOUBLE);

  Collectives(Context context) {
    super(context, 0, context.group.size());
    calls = new CollectiveCalls(context, false);
  }

  /// Cuts a buffer into adjacent blocks with the given numbers of items.
  public static List<Buf> blocks(Buf all, long... counts) {
    List<Buf> blocks = new ArrayList<>(counts.length);
    long first = 0;
    for (long count : counts) {
      blocks.add(all.slice(first, count));
      first += count;
    }
    return blocks;
  }

  /// Returns once every rank has called it.
  public final void barrier() {
    run(calls.barrier());
  }

  /// Copies the root's buffer to every other rank's.
  public final void bcast(Buf buf, int root) {
    run(calls.bcast(buf, root));
  }

  /// The root's value.
  public final int bcast(int value, int root) {
    return (int) bcast((long) value, root);
  }

  /// The root's value.
  public final long bcast(long value, int root) {
    cell[0] = value;
    bcast(asLong, root);
    return cell[0];
  }

  /// The root's value.
  public final double bcast(double value, int root) {
    return Double.longBitsToDouble(bcast(Double.doubleToRawLongBits(value), root));
  }

  /// Collects each rank's `mine` in the root's `all`, in rank order. In place, the root passes its
  /// own slice of `all` as `mine`.
  public final void gather(Buf mine, Buf all, int root) {
    run(calls.gather(mine, all, root));
  }

  /// As [#gather], with a length and a layout for each rank.
  public final void gatherv(Buf mine, List<Buf> all, int root) {
    run(calls.gatherv(mine, all, root));
  }

  /// Deals the root's `all` out to the ranks in equal blocks. In place, the root passes its own
  /// slice of `all` as `mine`.
  public final void scatter(Buf all, Buf mine, int root) {
    run(calls.scatter(all, mine, root));
  }

  /// As [#scatter], with a length and a layout for each rank.
  public final void scatterv(List<Buf> all, Buf mine, int root) {
    run(calls.scatterv(all, mine, root));
  }

  /// Collects each rank's `mine` in every rank's `all`, in rank order.
  public final void allgather(Buf mine, Buf all) {
    run(calls.allgather(mine, all));
  }

  /// In place: each rank's own block of `all` is its contribution.
  public final void allgather(Buf all) {
    allgather(calls.ownBlock(all), all);
  }

  /// Every rank's value, in rank order.
  public final int[] allgather(int value) {
    int[] all = new int[context.group.size()];
    allgather(Buf.of(new int[] {value}), Buf.of(all));
    return all;
  }

  /// Every rank's value, in rank order.
  public final long[] allgather(long value) {
    long[] all = new long[context.group.size()];
    allgather(Buf.of(new long[] {value}), Buf.of(all));
    return all;
  }

  /// Every rank's value, in rank order.
  public final double[] allgather(double value) {
    double[] all = new double[context.group.size()];
    allgather(Buf.of(new double[] {value}), Buf.of(all));
    return all;
  }

  /// As [#allgather(Buf, Buf)], with a length and a layout for each rank.
  public final void allgatherv(Buf mine, List<Buf> all) {
    run(calls.allgatherv(mine, all));
  }

  /// Sends block `j` of each rank `i`'s `in` to block `i` of rank `j`'s `out`.
  public final void alltoall(Buf in, Buf out) {
    run(calls.alltoall(in, out));
  }

  /// In place.
  public final void alltoall(Buf inOut) {
    alltoall(inOut, inOut);
  }

  /// As [#alltoall(Buf, Buf)], with a length and a layout for each rank. In place, pass the same
  /// blocks twice.
  public final void alltoallv(List<Buf> in, List<Buf> out) {
    run(calls.alltoallv(in, out));
  }

  /// Combines all ranks' `in`, element by element, into the root's `out`, which may be `in`.
  public final void reduce(Buf in, Buf out, Op op, int root) {
    run(calls.reduce(in, out, op, root));
  }

  /// Combines all ranks' `in`, element by element, into every rank's `out`, which may be `in`.
  public final void allreduce(Buf in, Buf out, Op op) {
    run(calls.allreduce(in, out, op));
  }

  /// In place.
  public final void allreduce(Buf inOut, Op op) {
    allreduce(inOut, inOut, op);
  }

  /// All ranks' values, combined.
  public final int allreduce(int value, Op op) {
    cellMemory.set(JAVA_INT, 0, value);
    allreduce(asInt, op);
    return cellMemory.get(JAVA_INT, 0);
  }

  /// All ranks' values, combined.
  public final long allreduce(long value, Op op) {
    cell[0] = value;
    allreduce(asLong, op);
    return cell[0];
  }

  /// All ranks' values, combined.
  public final double allreduce(double value, Op op) {
    cell[0] = Double.doubleToRawLongBits(value);
    allreduce(asDouble, op);
    return Double.longBitsToDouble(cell[0]);
  }

  /// All ranks' values, combined by a logical operator.
  public final boolean allreduce(boolean value, Op op) {
    boolean[] truth = {value};
    allreduce(Buf.of(truth), op);
    return truth[0];
  }

  /// Combines all ranks' `in` and gives each rank an equal block of the result. In place, `out` is
  /// the first or the rank's own block of `in`.
  public final void reduceScatter(Buf in, Buf out, Op op) {
    run(calls.reduceScatterBlock(in, out, op));
  }

  /// As [#reduceScatter(Buf, Buf, Op)], where rank `i` gets `counts[i]` items.
  public final void reduceScatter(Buf in, Buf out, long[] counts, Op op) {
    run(calls.reduceScatter(in, out, counts, op));
  }

  /// Combines the `in` of ranks 0 to this one into `out`, which may be `in`.
  public final void scan(Buf in, Buf out, Op op) {
    run(calls.scan(in, out, op, true));
  }

  /// The values of ranks 0 to this one, combined.
  public final long scan(long value, Op op) {
    cell[0] = value;
    scan(asLong, asLong, op);
    return cell[0];
  }

  /// The values of ranks 0 to this one, combined.
  public final double scan(double value, Op op) {
    cell[0] = Double.doubleToRawLongBits(value);
    scan(asDouble, asDouble, op);
    return Double.longBitsToDouble(cell[0]);
  }

  /// Combines the `in` of the ranks before this one into `out`. Rank 0's `out` is left as it is.
  public final void exscan(Buf in, Buf out, Op op) {
    run(calls.scan(in, out, op, false));
  }

  /// The values of the ranks before this one, combined; 0 on rank 0. With [Op#SUM], it turns each
  /// rank's count into its offset.
  public final long exscan(long value, Op op) {
    cell[0] = value;
    exscan(asLong, asLong, op);
    return context.channel.rank() == 0 ? 0 : cell[0];
  }

  private void run(Call call) {
    context.wire().run(call);
  }
}
