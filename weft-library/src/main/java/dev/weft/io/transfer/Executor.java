package dev.weft.io.transfer;

import dev.weft.comm.engine.Crew;
import dev.weft.comm.engine.Regions;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.io.plan.Footprint;
import dev.weft.io.plan.Realms;
import dev.weft.io.plan.Schedule;
import dev.weft.io.plan.Schedule.Step;
import dev.weft.io.plan.Span;
import dev.weft.io.storage.Locks;
import dev.weft.io.transfer.Meter.Count;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Does one rank's share of one transfer, in either direction.
///
/// An aggregator copies straight between its window and the pieces whose memory it can reach; the
/// bytes of other clients travel as messages. After a failure it stops touching the file but goes
/// on with its messages, so that no other rank waits for it.
final class Executor {
  private final SharedFile file;
  private final boolean writing;
  private final Scratch scratch = Scratch.forThisThread();
  private final Mover mover = scratch.mover;
  private final Window window;
  private final Meter meter;
  private @Nullable RuntimeException outOfRange;
  private @Nullable Exception failure;

  Executor(SharedFile file, boolean writing, Locks locks) {
    this.file = file;
    this.writing = writing;
    window = new Window(file, locks, scratch);
    meter = file.meter();
  }

  /// The complaint about the first values that were out of range, or null.
  @Nullable RuntimeException outOfRange() {
    return outOfRange;
  }

  /// Moves pieces that this thread can reach, with no other rank's help. `span` is all that is to
  /// be read or written.
  void alone(List<Piece> backdrop, List<Piece> pieces, Span span) throws IOException {
    long wish = span.bytes() > Tally.SMALL ? Piece.windowWish(pieces) : 0;
    long windowBytes = file.tuning().independentWindow(writing, wish);
    if (span.length() > windowBytes) {
      serve(Realms.WHOLE_FILE, 0, backdrop, pieces, windowBytes);
    } else if (span.bytes() > 0) {
      transferWindow(backdrop, pieces);
    }
  }

  /// Moves what lies in one realm of pieces that this thread can reach.
  void serve(Realms realms, int realm, List<Piece> backdrop, List<Piece> pieces, long windowBytes)
      throws IOException {
    var schedule = new Schedule(realms, windowBytes, !writing);
    schedule.add(0, realm, pieces);
    if (writing) {
      schedule.add(Schedule.BACKDROP, realm, backdrop);
    }
    for (List<Step> round; (round = next(schedule)) != null; ) {
      Step last = round.getLast();
      List<Piece> data = last.client() == Schedule.BACKDROP ? List.of() : pieces(last);
      transferWindow(writing ? backdropOf(round) : backdrop, data);
    }
  }

  /// Follows a schedule in which this rank is a client, an aggregator or both. A write's backdrop
  /// is in the schedule; a read's is `overlay`.
  void exchange(Schedule schedule, List<Piece> overlay, long windowBytes) throws IOException {
    var pipeline = new Pipeline(file, scratch.messages, windowBytes);
    int myRealm = file.tuning().realmOf(file.crew().rank());
    for (List<Step> round; (round = next(schedule)) != null; ) {
      List<Footprint> served = new ArrayList<>();
      for (Step step : round) {
        if (step.realm() == myRealm && step.client() != Schedule.BACKDROP) {
          served.addAll(step.parts());
        }
      }
      if (file.crew().checking() && writing) {
        file.overlapCheck().check(round, myRealm);
      }
      if (writing) {
        writeRound(round, myRealm, served, pipeline);
      } else {
        readRound(round, myRealm, served, overlay, pipeline);
      }
    }
    pipeline.finish();
    meter.atLeast(Count.BUFFER_BYTES, pipeline.capacity() + (myRealm < 0 ? 0 : windowBytes));
    if (failure instanceof IOException checked) {
      throw checked;
    }
    if (failure instanceof RuntimeException unchecked) {
      throw unchecked;
    }
  }

  private void writeRound(
      List<Step> round, int myRealm, List<Footprint> served, Pipeline pipeline) {
    Crew crew = file.crew();
    List<Piece> backdrop = backdropOf(round);
    boolean serving = !backdrop.isEmpty() || !served.isEmpty();
    if (serving) {
      pipeline.later(() -> attempt(Count.COPY_TIME, () -> window.begin(backdrop, served)));
    }
    for (Step step : round) {
      if (step.client() == Schedule.BACKDROP) {
        continue;
      }
      if (step.realm() != myRealm) {
        send(step, file.tuning().aggregator(step.realm()), pipeline);
      } else if (step.client() != crew.rank()) {
        receive(step, step.client(), pipeline);
      } else {
        pipeline.later(() -> attempt(Count.COPY_TIME, () -> copy(pieces(step))));
      }
    }
    if (serving) {
      pipeline.later(() -> attempt(Count.IO_TIME, () -> window.store(backdrop, served)));
    }
  }

  private void readRound(
      List<Step> round,
      int myRealm,
      List<Footprint> served,
      List<Piece> overlay,
      Pipeline pipeline) {
    if (!served.isEmpty()) {
      attempt(Count.IO_TIME, () -> window.load(overlay, served));
    }
    for (Step step : round) {
      if (step.realm() != myRealm) {
        receive(step, file.tuning().aggregator(step.realm()), pipeline);
      } else if (step.client() != file.crew().rank()) {
        send(step, step.client(), pipeline);
      } else {
        attempt(Count.COPY_TIME, () -> copy(pieces(step)));
      }
    }
  }

  private void send(Step step, int to, Pipeline pipeline) {
    for (List<Footprint> parts : pipeline.messagesOf(step.parts())) {
      pipeline.send(Footprint.bytes(parts), to, copier(parts));
    }
  }

  private void receive(Step step, int from, Pipeline pipeline) {
    for (List<Footprint> parts : pipeline.messagesOf(step.parts())) {
      pipeline.receive(Footprint.bytes(parts), from, copier(parts));
    }
  }

  private Consumer<MemorySegment> copier(List<Footprint> parts) {
    return message -> attempt(Count.COPY_TIME, () -> copy(parts, Regions.of(message)));
  }

  /// One window whose pieces are all in reach.
  private void transferWindow(List<Piece> backdrop, List<Piece> pieces) throws IOException {
    long time = System.nanoTime();
    MemorySegment asIs = pieces.size() == 1 && backdrop.isEmpty() ? pieces.getFirst().asIs() : null;
    if (asIs != null && writing) {
      window.store(pieces.getFirst().low(), asIs);
      meter.lap(Count.IO_TIME, time);
    } else if (asIs != null) {
      window.load(pieces.getFirst().low(), asIs);
      meter.lap(Count.IO_TIME, time);
    } else if (writing) {
      window.begin(backdrop, pieces);
      copy(pieces);
      time = meter.lap(Count.COPY_TIME, time);
      window.store(backdrop, pieces);
      meter.lap(Count.IO_TIME, time);
    } else {
      window.load(backdrop, pieces);
      time = meter.lap(Count.IO_TIME, time);
      copy(pieces);
      meter.lap(Count.COPY_TIME, time);
    }
  }

  /// Between the pieces' memory and the window.
  private void copy(List<Piece> pieces) {
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      convert(piece, window.region(piece), piece.from());
    }
  }

  /// Between a message and the memory of this rank's pieces, or for another's, the window.
  private void copy(List<Footprint> parts, Region message) {
    long position = 0;
    for (Footprint part : parts) {
      if (part instanceof Piece piece) {
        convert(piece, message, position);
      } else if (writing) {
        mover.copy(message, position, window.region(part), part.from(), part.bytes());
      } else {
        mover.copy(window.region(part), part.from(), message, position, part.bytes());
      }
      position += part.bytes();
    }
  }

  private void convert(Piece piece, Region stored, long position) {
    RuntimeException complaint =
        writing ? piece.encode(mover, stored, position) : piece.decode(mover, stored, position);
    if (outOfRange == null) {
      outOfRange = complaint;
    }
  }

  private void attempt(Count phase, Io.Action action) {
    long start = System.nanoTime();
    try {
      if (failure == null) {
        action.run();
      }
    } catch (IOException | RuntimeException e) {
      failure = e;
    }
    meter.lap(phase, start);
  }

  private @Nullable List<Step> next(Schedule schedule) {
    long start = System.nanoTime();
    List<Step> round = schedule.nextRound();
    meter.lap(Count.PLAN_TIME, start);
    return round;
  }

  private static List<Piece> backdropOf(List<Step> round) {
    return round.getFirst().client() == Schedule.BACKDROP ? pieces(round.getFirst()) : List.of();
  }

  /// Slices of pieces are pieces.
  @SuppressWarnings("unchecked")
  private static List<Piece> pieces(Step step) {
    return (List<Piece>) (List<? extends Footprint>) step.parts();
  }
}
