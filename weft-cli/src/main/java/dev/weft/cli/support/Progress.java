package dev.weft.cli.support;

import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/// A progress bar on standard error, for work measured in bytes.
///
/// It shows only on a terminal, only once the work has taken a while, and leaves nothing behind.
/// Any thread may call [#advance].
public final class Progress implements AutoCloseable {
  private static final Duration QUIET_START = Duration.ofMillis(500);
  private static final long FRAME_MILLIS = 100;
  private static final int WIDTH = 30;
  private static final String CLEAR_LINE = "\r\033[K";

  private final String label;
  private final long total;
  private final PrintStream terminal;
  private final LongAdder done = new LongAdder();
  private final CountDownLatch closed = new CountDownLatch(1);
  private boolean drawn;

  Progress(String label, long total, PrintStream terminal) {
    this.label = label;
    this.total = total;
    this.terminal = terminal;
  }

  /// Starts a bar that is full at `totalBytes`.
  public static Progress of(String label, long totalBytes) {
    return of(label, totalBytes, true);
  }

  /// The same, but never shown unless `wanted`: for all ranks but one.
  public static Progress of(String label, long totalBytes, boolean wanted) {
    Progress progress = new Progress(label, totalBytes, System.err);
    // Java cannot tell whether standard error is a terminal, so the launcher script does.
    if (wanted && Boolean.getBoolean("weft.terminal") && Launcher.isFirstProcess()) {
      Thread.ofPlatform().daemon().name("weft-progress").start(progress::animate);
    }
    return progress;
  }

  /// Counts `bytes` more as done.
  public void advance(long bytes) {
    done.add(bytes);
  }

  /// Removes the bar.
  @Override
  public synchronized void close() {
    closed.countDown();
    if (drawn) {
      terminal.print(CLEAR_LINE);
      terminal.flush();
      drawn = false;
    }
  }

  private void animate() {
    try {
      long pause = QUIET_START.toMillis();
      while (!closed.await(pause, TimeUnit.MILLISECONDS)) {
        draw();
        pause = FRAME_MILLIS;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  synchronized void draw() {
    if (closed.getCount() == 0) {
      return;
    }
    double part = total <= 0 ? 1 : Math.clamp((double) done.sum() / total, 0, 1);
    int filled = (int) (part * WIDTH);
    String bar = "#".repeat(filled) + "-".repeat(WIDTH - filled);
    terminal.print(
        CLEAR_LINE
            + "%s [%s] %3d%% of %s".formatted(label, bar, (int) (part * 100), Sizes.format(total)));
    terminal.flush();
    drawn = true;
  }
}
