package dev.weft.comm;

import dev.weft.comm.check.CheckedTransfer;
import dev.weft.comm.collective.Blocks;
import dev.weft.comm.collective.Builtin;
import dev.weft.comm.collective.Call;
import dev.weft.comm.collective.Kind;
import dev.weft.comm.collective.Movements;
import dev.weft.comm.collective.Reducer;
import dev.weft.comm.collective.Reduction;
import dev.weft.comm.engine.Regions;
import dev.weft.datatype.Buf;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.type.Types;
import java.util.Arrays;
import java.util.List;

/// Checks the arguments of a collective and returns the work, to run now or in the background.
///
/// @param background whether another thread will do the work
record CollectiveCalls(Context context, boolean background) {
  static final Call BARRIER = new Call(Kind.BARRIER, 0, null, null, Movements::barrier);
  private static final Blocks NO_BLOCKS = _ -> Region.of(Buf.EMPTY);

  Call barrier() {
    return BARRIER;
  }

  Call bcast(Buf buf, int root) {
    Region data = isRoot(root) ? source(buf) : target(buf);
    return new Call(Kind.BCAST, root, null, buf, wire -> Movements.bcast(wire, data, root));
  }

  Call gather(Buf mine, Buf all, int root) {
    Region data = source(mine);
    Blocks blocks = isRoot(root) ? even(target(all), all, mine) : NO_BLOCKS;
    return new Call(Kind.GATHER, root, null, mine, w -> Movements.gather(w, data, blocks, root));
  }

  Call gatherv(Buf mine, List<Buf> all, int root) {
    Region data = source(mine);
    Blocks blocks = isRoot(root) ? own(all, true, mine) : NO_BLOCKS;
    return new Call(Kind.GATHERV, root, null, null, w -> Movements.gather(w, data, blocks, root));
  }

  Call scatter(Buf all, Buf mine, int root) {
    Region room = target(mine);
    Blocks blocks = isRoot(root) ? even(source(all), all, mine) : NO_BLOCKS;
    return new Call(Kind.SCATTER, root, null, mine, w -> Movements.scatter(w, blocks, room, root));
  }

  Call scatterv(List<Buf> all, Buf mine, int root) {
    Region room = target(mine);
    Blocks blocks = isRoot(root) ? own(all, false, mine) : NO_BLOCKS;
    return new Call(Kind.SCATTERV, root, null, null, w -> Movements.scatter(w, blocks, room, root));
  }

  Call allgather(Buf mine, Buf all) {
    Region data = source(mine);
    Blocks blocks = even(target(all), all, mine);
    return new Call(Kind.ALLGATHER, 0, null, mine, w -> Movements.allgather(w, data, blocks));
  }

  Call allgatherv(Buf mine, List<Buf> all) {
    Region data = source(mine);
    Blocks blocks = own(all, true, mine);
    return new Call(Kind.ALLGATHERV, 0, null, null, w -> Movements.allgather(w, data, blocks));
  }

  Call alltoall(Buf in, Buf out) {
    Buf sample = ownBlock(in);
    Blocks sent = even(source(in), in, sample);
    Blocks received = even(target(out), out, sample);
    return new Call(Kind.ALLTOALL, 0, null, sample, w -> Movements.alltoall(w, sent, received));
  }

  Call alltoallv(List<Buf> in, List<Buf> out) {
    Blocks sent = listed(in, false);
    Blocks received = own(out, true, in.get(rank()));
    return new Call(Kind.ALLTOALLV, 0, null, null, w -> Movements.alltoall(w, sent, received));
  }

  Call reduce(Buf in, Buf out, Op op, int root) {
    Reduction work = isRoot(root) ? whole(in, out, op) : reduction(in, Buf.EMPTY, 0, op);
    return new Call(Kind.REDUCE, root, op.builtin, in, wire -> work.reduce(wire, root));
  }

  Call allreduce(Buf in, Buf out, Op op) {
    return new Call(Kind.ALLREDUCE, 0, op.builtin, in, whole(in, out, op)::allreduce);
  }

  Call reduceScatter(Buf in, Buf out, long[] counts, Op op) {
    checkLength("counts", counts.length);
    long total = Arrays.stream(counts).reduce(0, Math::addExact);
    if (total != in.count()) {
      throw context.error(
          ErrorClass.COUNT, "the counts add up to %d, but the input is %s".formatted(total, in));
    }
    List<Buf> blocks = Collectives.blocks(in, counts);
    checkBytes(out, blocks.get(rank()).byteSize(), "this rank's block");
    long skipped = blocks.stream().limit(rank()).mapToLong(Buf::byteSize).sum();
    return new Call(
        Kind.REDUCE_SCATTER, 0, op.builtin, in, reduction(in, out, skipped, op)::allreduce);
  }

  Call reduceScatterBlock(Buf in, Buf out, Op op) {
    long bytes = ownBlock(in).byteSize();
    checkBytes(out, bytes, "this rank's block");
    return new Call(
        Kind.REDUCE_SCATTER, 0, op.builtin, in, reduction(in, out, rank() * bytes, op)::allreduce);
  }

  Call scan(Buf in, Buf out, Op op, boolean inclusive) {
    Reduction work = whole(in, out, op);
    Kind kind = inclusive ? Kind.SCAN : Kind.EXSCAN;
    return new Call(kind, 0, op.builtin, in, wire -> work.scan(wire, inclusive));
  }

  /// This rank's block of a buffer that has an equal one for each rank.
  Buf ownBlock(Buf all) {
    if (all.count() % size() != 0) {
      throw context.error(
          ErrorClass.COUNT,
          "a buffer of %d items cannot be split evenly among %d ranks"
              .formatted(all.count(), size()));
    }
    long count = all.count() / size();
    return all.slice(rank() * count, count);
  }

  private Reduction whole(Buf in, Buf out, Op op) {
    checkBytes(out, in.byteSize(), "the input");
    return reduction(in, out, 0, op);
  }

  private Reduction reduction(Buf in, Buf out, long skipped, Op op) {
    if (op.builtin == Builtin.REPLACE || op.builtin == Builtin.NO_OP) {
      throw context.error(ErrorClass.OP, op + " is only for windows");
    }
    if (out.byteSize() > 0 && Types.basicType(in.datatype()) != Types.basicType(out.datatype())) {
      throw context.error(
          ErrorClass.TYPE, "cannot reduce %s into %s".formatted(in.datatype(), out.datatype()));
    }
    Reducer reducer = op.reducer(in.datatype());
    Region from = source(in);
    Region to = target(out);
    // Results are stored chunk by chunk, and could otherwise land on input that is yet to be read.
    boolean askew = from.mayOverlap(to) && !from.coincides(to);
    return new Reduction(askew ? Regions.copyOf(from) : from, to, skipped, reducer);
  }

  /// Cuts `all` into one block for each rank, each as long as `mine`.
  private Blocks even(Region memory, Buf all, Buf mine) {
    checkBytes(all, Math.multiplyExact(mine.byteSize(), size()), "a block for each rank");
    checkSignatures(mine, all);
    if (all.byteSize() == 0) {
      return NO_BLOCKS;
    }
    long count = ownBlock(all).count();
    var layout = Types.layout(all.datatype(), count);
    long stride = count * all.datatype().extent();
    return rank -> memory.moved(rank * stride, layout);
  }

  private Blocks listed(List<Buf> all, boolean written) {
    checkLength("buffers", all.size());
    return all.stream().map(buf -> written ? target(buf) : source(buf)).toList()::get;
  }

  private Blocks own(List<Buf> all, boolean written, Buf mine) {
    Blocks blocks = listed(all, written);
    checkBytes(mine, blocks.of(rank()).size(), "this rank's block");
    checkSignatures(mine, all.get(rank()));
    return blocks;
  }

  /// One of the costly checks: a rank's own block must be of one type on both sides.
  private void checkSignatures(Buf mine, Buf all) {
    long bytes = mine.byteSize();
    if (context.owner.checking()
        && !CheckedTransfer.compatible(
            CheckedTransfer.fingerprint(mine.datatype(), bytes),
            CheckedTransfer.fingerprint(all.datatype(), bytes))) {
      throw context.error(
          ErrorClass.TYPE,
          "type signatures differ: this rank's block is both %s and %s"
              .formatted(mine.datatype(), all.datatype()));
    }
  }

  private Region source(Buf buf) {
    Region memory = Region.of(buf);
    if (background) {
      context.checkShared(memory, "a nonblocking collective");
    }
    return memory;
  }

  private Region target(Buf buf) {
    context.writable(buf);
    return source(buf);
  }

  private boolean isRoot(int root) {
    if (root < 0 || root >= size()) {
      throw context.error(
          ErrorClass.ROOT, "there is no root %d among %d ranks".formatted(root, size()));
    }
    return root == rank();
  }

  private void checkLength(String what, int length) {
    if (length != size()) {
      throw context.error(
          ErrorClass.COUNT, "%d %s were given for %d ranks".formatted(length, what, size()));
    }
  }

  private void checkBytes(Buf buf, long needed, String purpose) {
    if (buf.byteSize() != needed) {
      throw context.error(
          ErrorClass.COUNT,
          "a buffer holds %d bytes, but %s takes %d".formatted(buf.byteSize(), purpose, needed));
    }
  }

  private int rank() {
    return context.channel.rank();
  }

  private int size() {
    return context.group.size();
  }
}
