package dev.weft.io.transfer;

import dev.weft.comm.engine.Crew;
import dev.weft.io.plan.Footprint;
import dev.weft.io.plan.Realms;
import dev.weft.io.plan.Schedule;
import dev.weft.io.plan.Span;
import dev.weft.io.transfer.Meter.Count;
import dev.weft.io.tuning.Tuning;
import dev.weft.io.tuning.Tuning.Choice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One rank's part in one collective read or write.
///
/// The ranks first agree on what the call spans, which also finds bad arguments before any byte is
/// written. A small call ends there: rank 0 does a write while the others wait, and each rank has
/// done its own read beforehand. Otherwise all do their shares and agree again, on the outcome.
final class Collective {
  private static final int TURN_TAG = 5;

  /// A rank reads by itself on a local disk if it wants at least this share of what it spans,
  private static final int DENSE = 4;

  /// or if its runs are at least this long.
  private static final int LONG_RUN = 16 << 10;

  private final SharedFile file;
  private final Tuning tuning;
  private final Crew crew;
  private final boolean writing;
  private final Backdrop backdrop;
  private final Choice aggregation;
  private List<Piece> given = List.of();

  /// Those of the given pieces that have yet to move.
  private List<Piece> mine = List.of();

  /// The backdrop's pieces, once this rank has needed them.
  private @Nullable List<Piece> fills;

  Collective(SharedFile file, boolean writing, Backdrop backdrop) {
    this.file = file;
    this.writing = writing;
    this.backdrop = backdrop;
    tuning = file.tuning();
    crew = file.crew();
    aggregation = file.atomic() ? Choice.DISABLE : tuning.aggregation(writing);
  }

  /// Returns this rank's pieces.
  List<Piece> run(String operation, Io.Source<List<Piece>> pieces) throws IOException {
    Agreement agreement = file.agreement();
    if (!writing && file.mode().writable()) {
      // Ranks may read before they agree, and must not overtake what others wrote on their own.
      agreement.together(operation, () -> {});
    }
    Tally plan =
        agreement.agree(operation, () -> propose(pieces.get()), Tally.BALLOT, this::decide);
    Tally outcome =
        plan.done
            ? plan
            : agreement.agree(
                operation, () -> execute(plan), Tally.BALLOT, all -> finish(plan.extents, all));
    if (writing && crew.rank() != 0) {
      backdrop.written(plan.extents);
    }
    if (outcome.afterwards != null) {
      throw outcome.afterwards.raise(crew.size());
    }
    return given;
  }

  /// Whether rank 0 does a write of that many bytes by itself, provided that it can reach them.
  static boolean suitsRankZero(long bytes, Choice aggregation) {
    return bytes <= Tally.SMALL && (aggregation == Choice.AUTOMATIC || bytes == 0);
  }

  /// Whether ranks move their own bytes, all at once. Where aggregators can reach all memory there
  /// is no exchange to save, and they share the work more evenly.
  static boolean skipsExchange(boolean apart, Choice aggregation, boolean direct) {
    return apart && (aggregation == Choice.DISABLE || (aggregation == Choice.AUTOMATIC && !direct));
  }

  private Tally propose(List<Piece> pieces) throws IOException {
    given = pieces;
    boolean direct = !tuning.messages() && Piece.reachable(pieces);
    Span span = Span.of(pieces);
    if (!writing && readsAlone(pieces, span, direct)) {
      return readAlone(pieces, span);
    }
    Tally tally = Tally.of(pieces, span);
    mine = pieces;
    if (writing && crew.checking() && crew.size() > 1) {
      return tally; // aggregators check for overlaps in the messages that they get
    }
    if (direct) {
      tally.pieces = pieces;
    } else if (writing && tally.bytes > 0 && tally.bytes <= Tally.CARRIED) {
      mine = tally.carry(pieces);
    }
    return tally;
  }

  private boolean readsAlone(List<Piece> pieces, Span span, boolean direct) {
    if (aggregation != Choice.AUTOMATIC || crew.size() == 1) {
      return aggregation != Choice.ENABLE;
    }
    if (!tuning.cheapReads() || span.length() <= Tally.SMALL) {
      return tuning.cheapReads();
    }
    return !direct
        && (span.length() / DENSE <= span.bytes()
            || span.bytes() / LONG_RUN >= Footprint.runs(pieces));
  }

  private Tally readAlone(List<Piece> pieces, Span span) throws IOException {
    List<Piece> overlay =
        backdrop.equals(Backdrop.NONE) ? List.of() : backdrop.behind(Extents.of(pieces), false);
    RuntimeException outOfRange = file.alone(false, overlay, pieces, span);
    return outOfRange == null ? Tally.FINISHED : new Tally().complain(outOfRange);
  }

  /// On rank 0.
  private Tally decide(Tally all) throws IOException {
    if (all.done) {
      return all;
    }
    if (!writing && all.bytes == 0) {
      return finish(all.extents, all);
    }
    if (writing) {
      backdrop.admit(all.extents);
    }
    List<Piece> behind = writing ? behind(all) : List.of();
    Span span = all.span().over(Span.of(behind));
    if (writing && all.pieces != null && suitsRankZero(span.bytes(), aggregation)) {
      all.complain(file.alone(true, behind, all.pieces, span));
      return finish(all.extents, all);
    }
    if (writing) {
      file.reserve(span);
    }
    all.fileSize = tuning.realmsNeedFileSize() ? file.disk().size() : 0;
    all.pieces = tuning.messages() ? null : all.pieces;
    return all;
  }

  private List<Piece> behind(Tally all) {
    if (fills == null) {
      fills = backdrop.behind(all.extents, writing);
    }
    return fills;
  }

  /// On rank 0, once all bytes have moved.
  private Tally finish(Extents extents, Tally all) {
    all.done = true;
    all.pieces = null;
    if (writing) {
      backdrop.written(extents);
      try {
        backdrop.publish();
      } catch (IOException e) {
        all.afterwards = new Failure(0, e); // the data is written, and all ranks must know that
      }
    }
    return all;
  }

  private Tally execute(Tally plan) throws IOException {
    var outcome = new Tally();
    outcome.afterwards = plan.afterwards;
    List<Piece> behind = behind(plan);
    boolean apart =
        !plan.interleaved && plan.bytes > 0 && (!writing || !plan.gaps || behind.isEmpty());
    if (skipsExchange(apart, aggregation, plan.pieces != null)) {
      return outcome.complain(file.alone(writing, writing ? shareOf(behind, plan) : behind, mine));
    }
    if (aggregation == Choice.DISABLE) {
      return outcome.complain(writeInTurn(behind));
    }
    return outcome.complain(aggregate(plan, behind));
  }

  /// Ranks that lie side by side each take the backdrop in their own span, and the outer two also
  /// what lies beyond them.
  private List<Piece> shareOf(List<Piece> behind, Tally plan) {
    List<Piece> share = new ArrayList<>();
    Span own = Span.of(mine);
    long low = own.low() == plan.low ? 0 : own.low();
    long high = own.high() == plan.high ? Long.MAX_VALUE : own.high();
    for (Piece fill : behind) {
      Piece inside = fill.within(low, high);
      if (inside != null) {
        share.add(inside);
      }
    }
    return share;
  }

  /// With no aggregators, going in rank order is what lets the highest rank win.
  private @Nullable RuntimeException writeInTurn(List<Piece> behind) throws IOException {
    int rank = crew.rank();
    if (rank > 0) {
      long start = System.nanoTime();
      crew.receive(rank - 1, TURN_TAG);
      file.meter().lap(Count.WAIT_TIME, start);
    }
    try {
      return file.alone(true, rank == 0 ? behind : List.of(), mine);
    } finally {
      if (rank + 1 < crew.size()) {
        crew.send(new byte[0], 0, rank + 1, TURN_TAG);
      }
    }
  }

  private @Nullable RuntimeException aggregate(Tally plan, List<Piece> behind) throws IOException {
    Span span = writing ? plan.span().over(Span.of(behind)) : plan.span();
    if (span.bytes() == 0) {
      return null;
    }
    long window = tuning.collectiveWindow(plan.windowWish);
    Realms realms = file.realms(span.low(), span.high(), plan.fileSize, window);
    int myRealm = tuning.realmOf(crew.rank());
    var executor = new Executor(file, writing, file.windowLocks());
    if (plan.pieces == null) {
      var schedule = new Schedule(realms, window, !writing);
      boolean merges =
          writing && plan.largest <= Tally.CARRIED && tuning.spansNodes() && !crew.checking();
      new LayoutExchange(file).fill(schedule, realms, merges ? NodeMerge.merge(file, mine) : mine);
      if (writing && myRealm >= 0) {
        schedule.add(Schedule.BACKDROP, myRealm, behind);
      }
      executor.exchange(schedule, behind, window);
    } else if (myRealm >= 0) {
      executor.serve(realms, myRealm, behind, plan.pieces, window);
    }
    return executor.outOfRange();
  }
}
