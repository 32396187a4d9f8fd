package dev.weft.netcdf;

import dev.weft.io.transfer.Agreement;
import dev.weft.io.transfer.Ballot;
import dev.weft.io.transfer.Extents;
import dev.weft.io.transfer.Piece;
import dev.weft.netcdf.BatchRequest.State;
import dev.weft.netcdf.BatchRequest.Wish;
import dev.weft.netcdf.store.Dataset;
import dev.weft.netcdf.store.Dataset.Withdrawal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One rank's part in flushing a batch.
///
/// All writes go in one pass, and all reads in the next. Only a write that would change what an
/// earlier read sees starts another such stage. Ranks count their stages alone, so the last pass
/// repeats what a later stage may have overwritten, and the highest rank still wins.
final class Flush {
  // What the ranks agree on first: each is the greatest of any rank.
  private static final int WRITE_STAGES = 0;
  private static final int READ_STAGES = 1;
  private static final int RECORDS = 2;
  private static final int RECORDS_READ = 3;

  private final NcFile file;
  private final Dataset dataset;
  private final boolean collective;
  private final List<Outcome> outcomes = new ArrayList<>();
  private final List<List<Piece>> writes = new ArrayList<>();
  private final List<List<Piece>> reads = new ArrayList<>();
  private final Map<Variable, Stage> stages = new HashMap<>();
  private final List<Withdrawal> withdrawals = new ArrayList<>();
  private final List<Piece> repeats = new ArrayList<>();
  private List<BatchRequest> requests = List.of();
  private @Nullable NcRangeException outOfRange;

  /// The stage that a variable has reached, and the part of the file that is read in it.
  private static final class Stage {
    int number;
    long low = Long.MAX_VALUE;
    long high;
  }

  Flush(NcFile file, boolean collective) {
    this.file = file;
    dataset = file.openDataset();
    this.collective = collective || dataset.file().crew().size() == 1;
  }

  void run(Supplier<List<BatchRequest>> chosen) throws IOException {
    try {
      long[] agreed = agree(chosen);
      Extents contested = contested(agreed[WRITE_STAGES]);
      for (int stage = 0; stage < Math.max(agreed[WRITE_STAGES], agreed[READ_STAGES]); stage++) {
        if (stage < agreed[WRITE_STAGES] - 1) {
          keepForRepeat(inStage(writes, stage), contested);
          write(inStage(writes, stage), List.of());
        } else if (stage < agreed[WRITE_STAGES]) {
          write(inStage(writes, stage), repeats);
        }
        if (stage < agreed[READ_STAGES]) {
          pass(false, inStage(reads, stage));
        }
      }
    } catch (IOException | RuntimeException e) {
      requests.forEach(request -> request.finish(State.FAILED, e));
      throw e;
    }
    for (int i = 0; i < requests.size(); i++) {
      Outcome outcome = outcomes.get(i);
      if (outcome.wasOutOfRange()) {
        requests.get(i).finish(State.OUT_OF_RANGE, outcome.outOfRange());
      } else {
        requests.get(i).finish(State.DONE, null);
      }
    }
    if (outOfRange != null) {
      throw outOfRange;
    }
  }

  /// Finds every illegal request, on any rank, before anything moves.
  private long[] agree(Supplier<List<BatchRequest>> chosen) throws IOException {
    if (!collective || dataset.file().crew().size() == 1) {
      long[] mine = plan(chosen.get());
      checkEach(mine[RECORDS]);
      for (int stage = 1; !collective && stage < writes.size(); stage++) {
        dataset.requireSettled(writes.get(stage));
      }
      return mine;
    }
    Agreement agreement = dataset.agreement();
    long[] agreed = agreement.agree("flushAll", () -> plan(chosen.get()), Ballot.MAX, all -> all);
    if (agreed[RECORDS_READ] > agreed[RECORDS]) {
      agreement.together("flushAll", () -> checkEach(agreed[RECORDS]));
    }
    return agreed;
  }

  private long[] plan(List<BatchRequest> chosen) {
    requests = chosen;
    long records = dataset.records();
    long recordsRead = 0;
    for (BatchRequest request : requests) {
      Wish wish = request.wish();
      try {
        if (wish.variable().file() != file) {
          throw new IllegalArgumentException(wish.variable() + " is not of " + file.path());
        }
        var access =
            new Access(wish.variable(), wish.writing(), wish.selection(), wish.buffer(), records);
        Outcome outcome = access.outcome();
        if (wish.writing()) {
          outcome.requireRecords(records);
          records = Math.max(records, outcome.endRecord);
        } else {
          recordsRead = Math.max(recordsRead, outcome.endRecord);
        }
        outcomes.add(outcome);
        schedule(request, access);
      } catch (RuntimeException e) {
        request.finish(State.FAILED, e);
        throw e;
      }
    }
    return new long[] {writes.size(), reads.size(), records, recordsRead};
  }

  private void schedule(BatchRequest request, Access access) {
    Wish wish = request.wish();
    boolean mixed = dataset.file().mode().writable() && !(wish.writing() && reads.isEmpty());
    Stage stage = mixed ? stages.computeIfAbsent(wish.variable(), _ -> new Stage()) : null;
    if (stage != null && !wish.writing()) {
      stage.low = Math.min(stage.low, access.low());
      stage.high = Math.max(stage.high, access.high());
    } else if (stage != null && access.low() < stage.high && stage.low < access.high()) {
      stage.number++;
      stage.low = Long.MAX_VALUE;
      stage.high = 0;
    }
    int number = stage == null ? 0 : stage.number;
    List<Piece> pass = inStage(wish.writing() ? writes : reads, number);
    int first = pass.size();
    access.addPieces(pass);
    if (wish.writing()) {
      request.placeIn(withdrawals, number, first, pass.size());
    }
  }

  private void checkEach(long records) {
    for (int i = 0; i < outcomes.size(); i++) {
      try {
        outcomes.get(i).requireRecords(records);
      } catch (RuntimeException e) {
        requests.get(i).finish(State.FAILED, e);
        throw e;
      }
    }
  }

  /// What any rank writes after the first stage.
  private Extents contested(long writeStages) throws IOException {
    if (writeStages < 2 || !collective || dataset.file().crew().size() == 1) {
      return Extents.NONE;
    }
    List<Piece> late = writes.stream().skip(1).flatMap(List::stream).toList();
    return dataset
        .agreement()
        .agree("flushAll", () -> Extents.of(late), Extents.BALLOT, all -> all);
  }

  /// A read of this batch may change a write's buffer, so the repeat needs a copy.
  private void keepForRepeat(List<Piece> pieces, Extents contested) throws IOException {
    if (contested.count() > 0) {
      dataset
          .agreement()
          .together(
              "flushAll",
              () ->
                  pieces.stream()
                      .map(contested::clip)
                      .filter(Objects::nonNull)
                      .forEach(piece -> repeats.add(piece.snapshot())));
    }
  }

  private void write(List<Piece> pieces, List<Piece> before) throws IOException {
    int skipped = before.size();
    pass(true, skipped == 0 ? pieces : Stream.concat(before.stream(), pieces.stream()).toList());
    Withdrawal whole = collective ? dataset.lastWrite() : Withdrawal.TOO_LATE;
    withdrawals.add((from, to) -> whole.withdraw(skipped + from, skipped + to));
  }

  private void pass(boolean writing, List<Piece> pieces) throws IOException {
    try {
      if (collective) {
        dataset.transferAll("flushAll", writing, () -> pieces);
      } else {
        dataset.transfer("flush", writing, pieces);
      }
    } catch (NcRangeException e) {
      outOfRange = outOfRange == null ? e : outOfRange;
    }
  }

  private static List<Piece> inStage(List<List<Piece>> passes, int stage) {
    while (passes.size() <= stage) {
      passes.add(new ArrayList<>());
    }
    return passes.get(stage);
  }
}
