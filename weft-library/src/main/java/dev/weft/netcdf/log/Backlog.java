package dev.weft.netcdf.log;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/// Keeps a program from opening a file that lacks writes which are still in logs.
public final class Backlog {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration PAUSE = Duration.ofMillis(5);

  private Backlog() {}

  /// Refuses a file whose job has died, and one that two jobs would write. A reader waits until the
  /// writes that a running job has made so far are in the file, if it can see that job's logs.
  public static void requireNone(Path file, boolean writing) throws IOException {
    long awaited = -1;
    long drained = -1;
    long deadline = 0;
    LogSet watched = null;
    for (Manifest.Outstanding found;
        (found = Manifest.find(file)) != null;
        LockSupport.parkNanos(PAUSE.toNanos())) {
      if (!found.inUse()) {
        throw new FileSystemException(
            file.toString(),
            null,
            "a job died with writes to it in a burst buffer; run 'weft recover' on it first,"
                + " with --discard if it has been replaced since");
      }
      if (writing) {
        throw Manifest.inUse(file);
      }
      if (watched != null && !watched.equals(found.logs())) {
        return; // a job starts new logs only once the old ones have drained
      }
      watched = found.logs();
      LogReader log;
      try {
        log = LogReader.scan(found.logs(), 0, false);
      } catch (NoSuchFileException _) {
        continue; // a segment has just drained
      } catch (AccessDeniedException _) {
        return; // logs are private to the job's user
      }
      awaited = awaited < 0 ? last(log, Entry.Kind.WRITE) : awaited;
      long checkpoint = last(log, Entry.Kind.CHECKPOINT);
      if (checkpoint >= awaited) {
        return;
      }
      if (checkpoint > drained) {
        drained = checkpoint;
        deadline = System.nanoTime() + PATIENCE.toNanos();
      } else if (System.nanoTime() - deadline > 0) {
        throw new FileSystemException(
            file.toString(),
            null,
            "a running job has writes to it in a burst buffer that do not drain");
      }
    }
  }

  private static long last(LogReader log, Entry.Kind kind) {
    Entry entry = log.last(kind);
    return entry == null ? 0 : entry.call();
  }
}
