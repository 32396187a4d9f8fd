package dev.weft.io.transfer;

import dev.weft.comm.engine.Crew;
import dev.weft.io.plan.Realms;
import dev.weft.io.plan.Span;
import dev.weft.io.storage.FileSystemKind;
import dev.weft.io.storage.Locks;
import dev.weft.io.storage.Storage;
import dev.weft.io.tuning.Tuning;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/// One rank's share in a file that a group of ranks has open: the data path under `ParallelFile`
/// and `NcFile`. One thread at a time makes its collective calls, and any thread the others.
public final class SharedFile {
  /// Reserving space first makes a write a third faster, but not one shorter than this.
  private static final long WORTH_RESERVING = 1 << 20;

  private final Agreement agreement;
  private final Disk disk;
  private final AccessMode mode;
  private final Tuning tuning;
  private final boolean mayRewriteHoles;
  private final OverlapCheck overlapCheck;
  private final AtomicBoolean closing = new AtomicBoolean();
  private volatile Locks locks = Locks.NONE;
  private volatile boolean atomic;
  private @Nullable Realms persistentRealms;
  private @Nullable SharedRings sharedRings;

  /// Collective. If any rank cannot open its storage, none keeps its own.
  static SharedFile open(
      Agreement agreement, Path path, AccessMode mode, Tuning tuning, Io.Source<Storage> opener)
      throws IOException {
    List<Storage> opened = new ArrayList<>(1);
    try {
      agreement.together("open", () -> opened.add(opener.get()));
      var disk = new Disk(path, opened.getFirst(), agreement.meter());
      return new SharedFile(agreement, disk, mode, tuning);
    } catch (IOException | RuntimeException e) {
      for (Storage storage : opened) {
        storage.close();
      }
      throw e;
    }
  }

  private SharedFile(Agreement agreement, Disk disk, AccessMode mode, Tuning tuning)
      throws IOException {
    this.agreement = agreement;
    this.disk = disk;
    this.mode = mode;
    this.tuning = tuning;
    overlapCheck = new OverlapCheck(disk.path());
    agreement.follow(tuning);
    mayRewriteHoles = mode.writable() && tuning.rewritesHoles() && findLocks();
  }

  /// Reads or writes with all ranks. What `pieces` throws on one rank is thrown on all of them.
  ///
  /// @return this rank's pieces
  public List<Piece> transferAll(
      String operation, boolean writing, Io.Source<List<Piece>> pieces, Backdrop backdrop)
      throws IOException {
    var call = new Collective(this, writing, backdrop);
    return recording()
        ? TransferEvent.record(this, operation, () -> call.run(operation, pieces))
        : call.run(operation, pieces);
  }

  /// Reads or writes with no other rank.
  public void transfer(String operation, boolean writing, List<Piece> pieces, List<Piece> backdrop)
      throws IOException {
    if (recording()) {
      TransferEvent.record(this, operation, () -> independent(writing, pieces, backdrop));
    } else {
      independent(writing, pieces, backdrop);
    }
  }

  /// Whether a run of the file may go straight to the [#disk], since nothing locks or records it.
  public boolean isPlain() {
    return locks.equals(Locks.NONE) && !recording();
  }

  /// Collective. In atomic mode each access holds a lock from its first byte to its last.
  public void setAtomic(boolean wanted) throws IOException {
    if (wanted && mode.writable() && !findLocks()) {
      throw new IOException(
          disk.path() + ": atomic mode needs locks, and the system gives none for this file");
    }
    atomic = wanted;
  }

  public boolean atomic() {
    return atomic;
  }

  /// In atomic mode, waits for the writes in progress. Others wait until the result is closed.
  public Closeable keepWritersOut() throws IOException {
    return locks.hold(0, Long.MAX_VALUE, false);
  }

  public Agreement agreement() {
    return agreement;
  }

  public Crew crew() {
    return agreement.crew();
  }

  public Meter meter() {
    return agreement.meter();
  }

  public Disk disk() {
    return disk;
  }

  public Tuning tuning() {
    return tuning;
  }

  public AccessMode mode() {
    return mode;
  }

  /// Collective. Returns when all that any rank has written is on the disk.
  public void syncAll() throws IOException {
    boolean shared = crew().sharesMemory();
    Io.Action sync = mode.writable() ? disk::sync : () -> {};
    agreement.together("syncAll", shared ? () -> {} : sync, shared ? sync : () -> {});
    disk.forgetSize();
  }

  /// Collective. Opens another file for the same ranks in the same mode. Only one of the two may be
  /// closed; the other is left with [#abandon].
  public SharedFile another(Path path) throws IOException {
    return open(agreement, path, mode, tuning, () -> mode.open(path, false));
  }

  /// Lets go of the file, but not of the ranks.
  public void abandon() throws IOException {
    disk.close();
  }

  public void requireOpen() {
    if (closing.get()) {
      throw new IllegalStateException(disk.path() + " is closed");
    }
  }

  public void requireAccess(boolean writing) {
    if (writing ? !mode.writable() : !mode.readable()) {
      throw new IllegalStateException(
          "%s was opened without %s".formatted(disk.path(), writing ? "WRITE" : "READ"));
    }
  }

  /// Makes [#requireOpen] fail from now on. Returns false if it did so already.
  public boolean beginClosing() {
    return !closing.getAndSet(true);
  }

  /// Local; waits for no other rank.
  public void close() throws IOException {
    boolean deleting =
        mode.has(StandardOpenOption.DELETE_ON_CLOSE) && crew().rank() == 0 && !disk.replaced();
    crew().close();
    disk.close();
    if (deleting) {
      Files.deleteIfExists(disk.path());
    }
  }

  boolean mayRewriteHoles() {
    return mayRewriteHoles;
  }

  OverlapCheck overlapCheck() {
    return overlapCheck;
  }

  /// The locks that each window must take.
  Locks windowLocks() {
    return mayRewriteHoles && !atomic ? locks : Locks.NONE;
  }

  Realms realms(long low, long high, long fileSize, long window) {
    if (persistentRealms != null) {
      return persistentRealms;
    }
    Realms realms = tuning.realms(low, high, fileSize, window);
    persistentRealms = tuning.persistentRealms() ? realms : null;
    return realms;
  }

  /// Collective. Rings for messages of up to a window, or null if they must go by MPI.
  @Nullable SharedRings sharedRings(long window) throws IOException {
    long bytes = Pipeline.ringFor(Pipeline.longestMessage(window), window);
    if (tuning.mapsMemory() && (sharedRings == null || sharedRings.ring().byteSize() < bytes)) {
      sharedRings = SharedRings.open(agreement, bytes);
    }
    return sharedRings;
  }

  /// Sets space aside for a write, unless it would leave holes.
  void reserve(Span span) {
    if (span.bytes() >= WORTH_RESERVING
        && span.bytes() >= span.length()
        && tuning.fileSystem() == FileSystemKind.LOCAL_EXTENTS) {
      disk.reserve(span.low(), span.high());
    }
  }

  /// Moves pieces that this thread can reach. Returns the complaint if values were out of range.
  @Nullable RuntimeException alone(boolean writing, List<Piece> backdrop, List<Piece> pieces)
      throws IOException {
    return alone(writing, backdrop, pieces, span(writing, backdrop, pieces));
  }

  /// As above, for a caller that knows the span of all that is to move.
  @Nullable RuntimeException alone(
      boolean writing, List<Piece> backdrop, List<Piece> pieces, Span span) throws IOException {
    var executor = new Executor(this, writing, windowLocks());
    if (atomic && span.bytes() > 0) {
      try (var _ = locks.hold(span.low(), span.high(), writing)) {
        executor.alone(backdrop, pieces, span);
      }
    } else {
      executor.alone(backdrop, pieces, span);
    }
    return executor.outOfRange();
  }

  /// The first test spares a program that never records from loading the event's classes.
  private static boolean recording() {
    return FlightRecorder.isInitialized() && new TransferEvent().isEnabled();
  }

  private static Span span(boolean writing, List<Piece> backdrop, List<Piece> pieces) {
    return writing ? Span.of(pieces).over(Span.of(backdrop)) : Span.of(pieces);
  }

  private List<Piece> independent(boolean writing, List<Piece> pieces, List<Piece> backdrop)
      throws IOException {
    Span span = span(writing, backdrop, pieces);
    if (writing) {
      reserve(span);
    }
    RuntimeException outOfRange = alone(writing, backdrop, pieces, span);
    if (outOfRange != null) {
      throw outOfRange;
    }
    return pieces;
  }

  /// Collective. Takes the system's locks if every rank has them, else a lock among threads.
  private boolean findLocks() throws IOException {
    if (!locks.equals(Locks.NONE)) {
      return true;
    }
    Locks system = disk.storage().locks();
    if (!agreement.any("finding locks", () -> system == null) && system != null) {
      locks = system;
    } else if (crew().sharesMemory()) {
      locks =
          crew().meeting().convene(crew().rank(), "finding locks", true, _ -> Locks.amongThreads());
    }
    return !locks.equals(Locks.NONE);
  }
}
