package dev.weft.cli.dump;

import dev.weft.cli.support.Progress;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/// Prints the values of variables. Worker threads read and format them piece by piece, and the
/// calling thread writes the pieces out in order. A fixed number of pieces exists.
final class DataPrinter {
  /// One thread writes, and it cannot keep up with more workers than this.
  private static final int MAX_WORKERS = 32;

  /// About twice what a worker's pieces take when they are full of long numbers.
  private static final long HEAP_PER_WORKER = 10 << 20;

  private static final int PIECES_PER_WORKER = 3;
  private static final int COMMENT_BYTES_PER_PIECE = 1 << 20;

  private final Style style;
  private final OutputStream out;
  private final Progress progress;
  private final int workerCount = workerCount(Runtime.getRuntime());
  private final Queue<Pending> pending = new ArrayDeque<>();

  /// The variable that a `bounds` attribute names, and the one whose units it therefore shares.
  /// `ncdump` remembers only the file's last such attribute.
  private Map<String, NcVariable> bounded = Map.of();

  private record Pending(Piece piece, NcType type, Future<Long> carried) {}

  DataPrinter(Schema schema, Style style, OutputStream out, Progress progress) {
    this.progress = progress;
    this.style = style;
    this.out = out;
    for (NcVariable variable : schema.variables()) {
      Values.text(variable, "bounds").ifPresent(bounds -> bounded = Map.of(bounds, variable));
    }
  }

  private static int workerCount(Runtime runtime) {
    int most = Math.min(runtime.availableProcessors(), MAX_WORKERS);
    return Math.clamp(runtime.maxMemory() / HEAP_PER_WORKER, 1, most);
  }

  void print(List<Variable> variables) throws IOException {
    // Jobs start in order, so the one that a job waits for is always running or done.
    try (ExecutorService workers = Executors.newFixedThreadPool(workerCount)) {
      for (Variable variable : variables) {
        submit(variable, workers);
      }
      while (!pending.isEmpty()) {
        writeOldest();
      }
    }
  }

  private void submit(Variable variable, ExecutorService workers) throws IOException {
    long elements = variable.elementCount();
    if (elements == 0) {
      return;
    }
    RowFrame frame = new RowFrame(variable, style);
    Rows rows = rows(variable, frame);
    int step = pieceLength(rows, frame);
    Future<Long> carried = CompletableFuture.completedFuture(0L);
    for (long next = 0; next < elements; next += step) {
      Piece piece = pending.size() < workerCount * PIECES_PER_WORKER ? new Piece() : writeOldest();
      piece.select(next, (int) Math.min(step, elements - next));
      Future<Long> before = carried;
      // Not supplyAsync: it needs memory to fail, so with a full heap it would never end.
      carried = workers.submit(() -> rows.print(piece, () -> await(before)));
      pending.add(new Pending(piece, variable.type(), carried));
    }
  }

  /// Whole rows if they fit, since such pieces need not wait for each other.
  private static int pieceLength(Rows rows, RowFrame frame) {
    int most = Math.min(rows.pieceLength(), COMMENT_BYTES_PER_PIECE / (frame.commentBytes() + 1));
    return frame.rowLength() > most ? Math.max(most, 1) : most - (int) (most % frame.rowLength());
  }

  /// Writes the oldest piece when it is ready, and returns it for reuse.
  private Piece writeOldest() throws IOException {
    Pending oldest = pending.remove();
    await(oldest.carried());
    oldest.piece().drainTo(out);
    progress.advance((long) oldest.piece().count * oldest.type().size());
    return oldest.piece();
  }

  private static long await(Future<Long> job) throws IOException {
    try {
      return job.get();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case IOException failure -> throw failure;
        case RuntimeException failure -> throw failure;
        case Error failure -> throw failure;
        case null, default -> throw new IOException(e);
      }
    }
  }

  private Rows rows(Variable variable, RowFrame frame) {
    NcVariable definition = variable.definition();
    NcType type = variable.type();
    Optional<ValueFormat> format =
        Values.text(definition, "C_format")
            .filter(_ -> !style.precision().overrides(type))
            .flatMap(text -> CFormat.parse(text, type));
    if (type == NcType.CHAR && format.isEmpty()) {
      return new StringRows(variable, frame);
    }
    if (style.times() != Style.Times.NUMBERS) {
      Optional<TimeAxis> axis = TimeAxis.of(bounded.getOrDefault(variable.name(), definition));
      if (axis.isPresent()) {
        format = Optional.of(new TimeFormat(axis.get(), type, style.times().separator()));
      }
    }
    return new NumberRows(
        variable, format.orElse(ValueFormat.plain(type, style.precision())), frame, style);
  }
}
