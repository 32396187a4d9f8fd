package dev.weft.comm;

import dev.weft.comm.collective.Call;
import dev.weft.datatype.Buf;
import java.util.List;
import java.util.concurrent.Executors;

/// The nonblocking collective calls of a [Comm].
///
/// A background thread runs them in the order of their calls, so they go on while the rank
/// computes. Every rank starts them in the same order, and they do not match the blocking forms.
/// Their buffers cannot come from a confined arena.
public abstract sealed class NonblockingCollectives extends Collectives permits Comm {
  private final CollectiveCalls calls;

  NonblockingCollectives(Context context) {
    super(context);
    calls = new CollectiveCalls(context, true);
  }

  /// Starts [#barrier()].
  public final Request ibarrier() {
    return start(calls.barrier());
  }

  /// Starts [#bcast(Buf, int)].
  public final Request ibcast(Buf buf, int root) {
    return start(calls.bcast(buf, root));
  }

  /// Starts [#gather(Buf, Buf, int)].
  public final Request igather(Buf mine, Buf all, int root) {
    return start(calls.gather(mine, all, root));
  }

  /// Starts [#gatherv(Buf, List, int)].
  public final Request igatherv(Buf mine, List<Buf> all, int root) {
    return start(calls.gatherv(mine, all, root));
  }

  /// Starts [#scatter(Buf, Buf, int)].
  public final Request iscatter(Buf all, Buf mine, int root) {
    return start(calls.scatter(all, mine, root));
  }

  /// Starts [#scatterv(List, Buf, int)].
  public final Request iscatterv(List<Buf> all, Buf mine, int root) {
    return start(calls.scatterv(all, mine, root));
  }

  /// Starts [#allgather(Buf, Buf)].
  public final Request iallgather(Buf mine, Buf all) {
    return start(calls.allgather(mine, all));
  }

  /// Starts [#allgatherv(Buf, List)].
  public final Request iallgatherv(Buf mine, List<Buf> all) {
    return start(calls.allgatherv(mine, all));
  }

  /// Starts [#alltoall(Buf, Buf)].
  public final Request ialltoall(Buf in, Buf out) {
    return start(calls.alltoall(in, out));
  }

  /// Starts [#alltoallv(List, List)].
  public final Request ialltoallv(List<Buf> in, List<Buf> out) {
    return start(calls.alltoallv(in, out));
  }

  /// Starts [#reduce(Buf, Buf, Op, int)].
  public final Request ireduce(Buf in, Buf out, Op op, int root) {
    return start(calls.reduce(in, out, op, root));
  }

  /// Starts [#allreduce(Buf, Buf, Op)].
  public final Request iallreduce(Buf in, Buf out, Op op) {
    return start(calls.allreduce(in, out, op));
  }

  /// Starts [#reduceScatter(Buf, Buf, Op)].
  public final Request ireduceScatter(Buf in, Buf out, Op op) {
    return start(calls.reduceScatterBlock(in, out, op));
  }

  /// Starts [#reduceScatter(Buf, Buf, long\[\], Op)].
  public final Request ireduceScatter(Buf in, Buf out, long[] counts, Op op) {
    return start(calls.reduceScatter(in, out, counts, op));
  }

  /// Starts [#scan(Buf, Buf, Op)].
  public final Request iscan(Buf in, Buf out, Op op) {
    return start(calls.scan(in, out, op, true));
  }

  /// Starts [#exscan(Buf, Buf, Op)].
  public final Request iexscan(Buf in, Buf out, Op op) {
    return start(calls.scan(in, out, op, false));
  }

  private Request start(Call call) {
    Context.Background background = context.background();
    String name = "i" + call.kind();
    Runnable work =
        () -> {
          try {
            background.wire().run(call);
          } catch (RuntimeException e) {
            if (e instanceof CommException || context.channel.size() == 1) {
              throw e;
            }
            // An operator has thrown. The others wait for this rank, which may be waiting for them.
            throw context.engine.abort(e, 1);
          }
        };
    var job = background.lane().submitUntracked("its " + name, Executors.callable(work));
    return new Request(context, name).begin(new Operation.InBackground(job));
  }
}
