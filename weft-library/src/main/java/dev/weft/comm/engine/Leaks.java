package dev.weft.comm.engine;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/// The things that one rank has begun and not finished, for the report at the end of its program.
public final class Leaks {
  private static final Tracked UNTRACKED = () -> {};
  private static final int MOST_LINES = 20;

  private final int rank;
  private final boolean enabled;
  private final boolean recordsOrigins;
  private final SequencedSet<Entry> open = new LinkedHashSet<>();
  private final Report report = new Report();

  /// What a rank or a job left behind.
  ///
  /// @param faults things that lose data or hide a bug, and so fail the job
  /// @param warnings things that were cleaned up
  /// @param causes what went wrong in cleaning up
  public record Report(List<String> faults, List<String> warnings, List<Throwable> causes) {
    public Report() {
      this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    public void add(Report other) {
      faults.addAll(other.faults);
      warnings.addAll(other.warnings);
      causes.addAll(other.causes);
    }

    /// Prints the warnings to standard error, and throws if there are faults.
    public void publish() {
      if (!warnings.isEmpty()) {
        System.err.println("weft: warning: left over at the end of Weft.run:" + lines(warnings));
      }
      if (!faults.isEmpty()) {
        var failure =
            new CommException(
                ErrorClass.PENDING, "unfinished at the end of Weft.run:" + lines(faults));
        causes.stream().limit(MOST_LINES).forEach(failure::addSuppressed);
        throw failure;
      }
    }

    private static String lines(List<String> all) {
      StringBuilder text = new StringBuilder();
      all.stream().sorted().limit(MOST_LINES).forEach(line -> text.append("\n  ").append(line));
      if (all.size() > MOST_LINES) {
        text.append("\n  and ").append(all.size() - MOST_LINES).append(" more");
      }
      return text.toString();
    }
  }

  Leaks(int rank, boolean enabled, boolean recordsOrigins) {
    this.rank = rank;
    this.enabled = enabled;
    this.recordsOrigins = recordsOrigins;
  }

  /// Tracks something whose leak fails the job.
  ///
  /// @param what turned into text only if it leaks
  public Tracked mustFinish(Object what, @Nullable AutoCloseable cleanUp) {
    return add(what, cleanUp, true);
  }

  /// Tracks something whose leak is a warning, unless `cleanUp` throws.
  public Tracked shouldClose(Object what, AutoCloseable cleanUp) {
    return add(what, cleanUp, false);
  }

  /// Cleans up all that is left, newest first, as nested try-with-resources blocks would.
  public void settle() {
    for (Entry entry = takeNewest(); entry != null; entry = takeNewest()) {
      String line = entry.what + entry.origin;
      try {
        if (entry.cleanUp != null) {
          entry.cleanUp.close();
        }
        note(line, entry.fatal);
      } catch (Exception e) {
        note(line + ": " + (e.getMessage() == null ? e : e.getMessage()), true);
        report.causes.add(e);
      }
    }
  }

  /// Adds a line to the report.
  public synchronized void note(String what, boolean fatal) {
    if (enabled) {
      (fatal ? report.faults : report.warnings).add("rank " + rank + ": " + what);
    }
  }

  /// Publishes the report now if it is already one that fails the job.
  public synchronized void failOnFaults() {
    if (!report.faults.isEmpty()) {
      report.publish();
    }
  }

  /// Complete once every rank of the job has ended.
  public Report report() {
    return report;
  }

  private Tracked add(Object what, @Nullable AutoCloseable cleanUp, boolean fatal) {
    if (!enabled) {
      return UNTRACKED;
    }
    String origin =
        recordsOrigins ? ", made at " + CallSite.of(new Throwable().getStackTrace()) : "";
    Entry entry = new Entry(what, origin, cleanUp, fatal);
    synchronized (this) {
      open.add(entry);
    }
    return entry;
  }

  private synchronized @Nullable Entry takeNewest() {
    return open.isEmpty() ? null : open.removeLast();
  }

  private final class Entry implements Tracked {
    final Object what;
    final String origin;
    final @Nullable AutoCloseable cleanUp;
    final boolean fatal;

    Entry(Object what, String origin, @Nullable AutoCloseable cleanUp, boolean fatal) {
      this.what = what;
      this.origin = origin;
      this.cleanUp = cleanUp;
      this.fatal = fatal;
    }

    @Override
    public void release() {
      synchronized (Leaks.this) {
        open.remove(this);
      }
    }
  }
}
