import module dev.weft;

// The Weft side of benchmarks/messages/run. It times the same cases as ../peers/messages.c, in the
// same way but for a longer warm-up.

static final int MOST_BYTES = 64 << 20;
static final int[] LENGTHS = {8, 1 << 10, 16 << 10, 256 << 10, 4 << 20, MOST_BYTES};
static final int BATCHES = 15;
static final double BATCH_SECONDS = 0.004;
static final double WARM_SECONDS = 1;

/// The compiler shares the cores with the ranks, and has most to do in the first case.
static final double FIRST_WARM_SECONDS = 5;

void main() {
  Weft.run(comm -> {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment in = arena.allocate(MOST_BYTES, 4096).fill((byte) 1);
      MemorySegment out = arena.allocate(MOST_BYTES, 4096).fill((byte) 1);
      new Cases(comm, in, out).run();
    }
  });
}

record Cases(Comm comm, MemorySegment in, MemorySegment out) {
  void run() {
    for (int bytes : LENGTHS) {
      pingPong("ping-pong", bytes, Datatype.BYTE);
    }
    measure("barrier", 0, comm::barrier, 1);
    Buf word = Buf.of(in, 8, Datatype.BYTE);
    measure("bcast", 8, () -> comm.bcast(word, 0), 1);
    for (int i = 0; i < 5; i += 2) {
      Buf mine = Buf.of(in, LENGTHS[i] / 8, Datatype.DOUBLE);
      Buf sums = Buf.of(out, LENGTHS[i] / 8, Datatype.DOUBLE);
      measure("allreduce", LENGTHS[i], () -> comm.allreduce(mine, sums, Op.SUM), 1);
    }
    for (int i = 0; i < 5 && (long) LENGTHS[i] * comm.size() <= MOST_BYTES; i += 2) {
      Buf sent = Buf.of(in, (long) LENGTHS[i] * comm.size(), Datatype.BYTE);
      Buf received = Buf.of(out, sent.count(), Datatype.BYTE);
      measure("alltoall", LENGTHS[i], () -> comm.alltoall(sent, received), 1);
    }
    strided("strided, 8 B blocks", 1);
    strided("strided, 512 B blocks", 64);
  }

  /// Every other block of `doubles` doubles, 16 MiB in all.
  void strided(String name, int doubles) {
    pingPong(
        name, 1, Datatype.vector((16 << 20) / 8 / doubles, doubles, 2 * doubles, Datatype.DOUBLE));
  }

  void pingPong(String name, long count, Datatype type) {
    Buf sent = Buf.of(in, count, type);
    Buf received = Buf.of(out, count, type);
    Runnable step =
        () -> {
          if (comm.rank() == 0) {
            comm.send(sent, 1, 0);
            comm.recv(received, 1, 0);
          } else if (comm.rank() == 1) {
            comm.recv(received, 0, 0);
            comm.send(sent, 0, 0);
          }
        };
    measure(name, sent.byteSize(), step, 2);
  }

  /// Prints the median seconds of a step, divided by the number of messages in it.
  void measure(String name, long bytes, Runnable step, int parts) {
    boolean first = name.equals("ping-pong") && bytes == LENGTHS[0];
    long steps = 1;
    for (double warm = 0; warm < (first ? FIRST_WARM_SECONDS : WARM_SECONDS); ) {
      double seconds = batch(step, steps);
      warm += seconds;
      steps *= seconds < BATCH_SECONDS ? 2 : 1;
    }
    double[] times = new double[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
      times[i] = batch(step, steps) / steps / parts;
    }
    Arrays.sort(times);
    if (comm.rank() == 0) {
      IO.println(name + "\t" + bytes + "\t" + times[BATCHES / 2]);
    }
  }

  /// The seconds that rank 0 saw.
  double batch(Runnable step, long steps) {
    comm.barrier();
    double start = Comm.time();
    for (long i = 0; i < steps; i++) {
      step.run();
    }
    return comm.bcast(Comm.time() - start, 0);
  }
}
