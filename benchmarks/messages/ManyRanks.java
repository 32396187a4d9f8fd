import module dev.weft;

// Shows how the cost of thread ranks grows with their number, as a Markdown table:
//
//   ./weft run benchmarks/messages/ManyRanks.java

static final int ROUNDS = 3;
static final int CALLS = 20;

void main() {
  IO.println("| Case | 64 ranks, ms | 640 ranks, ms | Ratio |\n|---|--:|--:|--:|");
  row("Start and end a job", ranks -> millis(() -> Weft.run(ranks, _ -> {})));
  calls(
      "`sendrecv` around a ring",
      comm -> {
        int next = (comm.rank() + 1) % comm.size();
        comm.sendrecvReplace(Buf.of(new long[1]), next, 0, Comm.ANY_SOURCE, 0);
      });
  calls("`barrier`", Comm::barrier);
  calls("`allreduce` of one value", comm -> comm.allreduce(1L, Op.SUM));
  calls("`dup` and `close`", comm -> comm.dup().close());
}

void calls(String name, Consumer<Comm> call) {
  row(
      name,
      ranks -> {
        double[] each = new double[1];
        Weft.run(
            ranks,
            comm -> {
              comm.barrier();
              double all =
                  millis(() -> {
                    IntStream.range(0, CALLS).forEach(_ -> call.accept(comm));
                    comm.barrier();
                  });
              if (comm.rank() == 0) {
                each[0] = all / CALLS;
              }
            });
        return each[0];
      });
}

/// The best of a few rounds. The larger job goes first and warms the code up.
void row(String name, IntToDoubleFunction time) {
  double[] best =
      IntStream.of(640, 64)
          .mapToDouble(ranks ->
              DoubleStream.generate(() -> time.applyAsDouble(ranks))
                  .limit(ROUNDS)
                  .min()
                  .orElseThrow())
          .toArray();
  IO.println("| %s | %.2f | %.1f | %.0f |".formatted(name, best[1], best[0], best[0] / best[1]));
}

double millis(Runnable work) {
  long start = System.nanoTime();
  work.run();
  return (System.nanoTime() - start) / 1e6;
}
