package dev.weft.datatype.copy;

import dev.weft.datatype.copy.CopyLoops.Variant;
import org.jspecify.annotations.Nullable;

/// One variant of the [CopyLoops], and whether it is ready for work.
///
/// Making a loop takes milliseconds, and until the JIT compiler has finished with it, it is a
/// hundred times slower than afterwards. So the JDK's plain copy does the first work, and a short
/// run of a program never makes the loop. Then the loop gets small, timed trials. They have it
/// compiled, which takes some hundred calls but 60,000 turns within one, and they show when it is.
///
/// Threads race on the counts, so the same question may get another answer a moment later.
final class Kernel {
  /// Set by tests, so that little data reaches the loops too.
  static boolean alwaysReady;

  // In bytes of plain copying. A call that is not yet compiled costs as much as thousands.
  private static final int COST_OF_RUN = 4 << 10;
  private static final int BEFORE_TRIALS = 16 << 20;
  private static final int BETWEEN_TRIALS = 32 << 10;

  private static final int INTERPRETED_TRIALS = 128;

  /// With fewer calls the loop cannot have been compiled in full.
  private static final int FEWEST_TRIALS = 768;

  /// Cache misses or a slow clock can hide that a loop is ready.
  private static final int MOST_TRIALS = 16 << 10;

  private static final int TURNS_OF_INTERPRETED_TRIAL = 16;

  /// The compiler unrolls a loop only as far as it has seen it turn. But above 66 turns to a call
  /// it compiles the loop twice, first for the call that is running.
  private static final int TURNS_OF_TRIAL = 60;

  private static final int NANOS_OF_READY_TURN = 10;
  private static final int NANOS_OF_CALL = 100;

  final Variant variant;
  private @Nullable CopyLoops loops;
  private long bytesUntilTrial = BEFORE_TRIALS;
  private int trials;
  private boolean ready;

  Kernel(Variant variant) {
    this.variant = variant;
  }

  boolean ready() {
    return ready || alwaysReady;
  }

  CopyLoops loops() {
    CopyLoops known = loops;
    return known != null ? known : makeLoops();
  }

  private synchronized CopyLoops makeLoops() {
    if (loops == null) {
      loops = Specializer.copyOf(CopyTemplate.class, CopyLoops.class, variant);
    }
    return loops;
  }

  /// Notes that some of this kernel's work was done without it.
  void bypassed(long runs, long bytes) {
    bytesUntilTrial -= runs * COST_OF_RUN + bytes;
  }

  /// How many of the `left` runs of `turns` each the loop should get now as a trial, if any.
  int trialRuns(long left, int turns) {
    if (bytesUntilTrial > 0) {
      return 0;
    }
    int wanted = trials < INTERPRETED_TRIALS ? TURNS_OF_INTERPRETED_TRIAL : TURNS_OF_TRIAL;
    return (int) Math.min(left, Math.ceilDiv(wanted, turns));
  }

  void tried(long turns, long nanos) {
    boolean quick = nanos < NANOS_OF_CALL + turns * NANOS_OF_READY_TURN;
    if (++trials >= (quick ? FEWEST_TRIALS : MOST_TRIALS)) {
      ready = true;
    }
  }

  /// Puts off the next trial, for work that is done well enough without the loop.
  void rest() {
    bytesUntilTrial = BETWEEN_TRIALS;
  }
}
