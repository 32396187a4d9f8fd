package dev.weft.netcdf;

import dev.weft.comm.Comm;
import dev.weft.comm.engine.Tracked;
import dev.weft.io.FileStatistics;
import dev.weft.io.Hints;
import dev.weft.io.transfer.SharedFile;
import dev.weft.netcdf.store.Dataset;
import dev.weft.netcdf.store.Datasets;
import dev.weft.netcdf.store.Slot;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/// One rank's handle on a classic netCDF file: CDF-1, CDF-2 or CDF-5.
///
/// ```java
/// try (NcFile file = NcFile.open(Path.of("heat.nc"))) {
///   float[] values = file.variable("temperature").readFloats();
/// }
/// ```
///
/// All ranks make the *collective* calls, in the same order: `create`, `open` and those that end in
/// `All`. Such a call succeeds on every rank or throws on every rank, and the file stays usable.
/// Elements that nobody has written read as their variable's fill value.
///
/// Any number of threads may inquire and read at once. The rest is for one thread at a time.
public final class NcFile implements Closeable {
  private static final int MOST_NAMES_SHOWN = 12;

  private final AtomicInteger unflushedBatches = new AtomicInteger();
  private final Tracked tracked;
  private volatile Dataset dataset;
  private volatile List<Variable> variables;

  private NcFile(Dataset dataset) {
    this.dataset = dataset;
    variables = dataset.slots().stream().map(slot -> new Variable(this, slot)).toList();
    tracked = shared().crew().track(path() + " was left open", this);
  }

  /// Creates a file. Collective, with the same arguments on all ranks.
  ///
  /// It is CDF-5 unless the options hold another [NcFormat]. They may also hold [NcOption]s and
  /// [Hints]. A file that exists is refused, unless they hold `TRUNCATE_EXISTING`.
  public static NcFile create(Comm comm, Path path, Schema schema, OpenOption... options)
      throws IOException {
    return new NcFile(
        Datasets.create(
            comm,
            path,
            () -> NcOptions.forCreating(options),
            alignment -> NcOptions.lay(schema, options, alignment)));
  }

  /// Creates a file for this thread alone, as [#create(Comm, Path, Schema, OpenOption...)] does.
  public static NcFile create(Path path, Schema schema, OpenOption... options) throws IOException {
    return create(Comm.self(), path, schema, options);
  }

  /// Opens a file, read-only unless the options hold `WRITE`. Collective, with the same arguments.
  ///
  /// @throws NcFormatException if it is not classic netCDF, or is damaged
  public static NcFile open(Comm comm, Path path, OpenOption... options) throws IOException {
    return new NcFile(Datasets.open(comm, path, () -> NcOptions.forOpening(options)));
  }

  /// Opens a file with no other ranks, as [#open(Comm, Path, OpenOption...)] does.
  public static NcFile open(Path path, OpenOption... options) throws IOException {
    return open(Comm.self(), path, options);
  }

  /// Returns the variable called `name`.
  ///
  /// @throws IllegalArgumentException if there is none
  public Variable variable(String name) {
    int index = schema().variableIndex(name);
    if (index < 0) {
      String names =
          variables.stream()
              .limit(MOST_NAMES_SHOWN)
              .map(Variable::name)
              .collect(Collectors.joining(", "));
      String more = variables.size() > MOST_NAMES_SHOWN ? " and more" : "";
      throw new IllegalArgumentException(
          "%s has no variable '%s'; it has %s"
              .formatted(path(), name, names.isEmpty() ? "none" : names + more));
    }
    return variables.get(index);
  }

  /// Returns the variable called `name`, if there is one.
  public Optional<Variable> findVariable(String name) {
    int index = schema().variableIndex(name);
    return index < 0 ? Optional.empty() : Optional.of(variables.get(index));
  }

  /// Returns the variables, in definition order.
  public List<Variable> variables() {
    return variables;
  }

  /// Returns the dimensions, variables and attributes.
  public Schema schema() {
    return dataset.header().schema();
  }

  /// Returns the length of the unlimited dimension, or 0 if there is none.
  public long recordCount() {
    return dataset.records();
  }

  /// Returns a new, empty batch.
  public Batch batch() {
    return new Batch(this);
  }

  /// Lengthens the unlimited dimension to at least `records`, and fills all that was never written,
  /// so that independent writes can follow. Collective, with the same number.
  public void growRecordsAll(long records) throws IOException {
    Dataset open = openDataset();
    open.agreement()
        .same(
            "growRecordsAll",
            () -> {
              if (records > 0 && schema().unlimitedDimension().isEmpty()) {
                throw new IllegalArgumentException(path() + " has no unlimited dimension");
              }
              return open.header().withRecordCount(records).recordCount();
            },
            _ -> {});
    open.settleAll("growRecordsAll", records);
  }

  /// Fills all that was never written, so that each rank may call [Variable#write] when it likes.
  /// Collective calls still work. Collective.
  public void beginIndependentAll() throws IOException {
    openDataset().setIndependent("beginIndependentAll", true);
  }

  /// Waits until all ranks have finished their independent writes, and lets new records wait for
  /// their fill values again. Collective.
  public void endIndependentAll() throws IOException {
    openDataset().setIndependent("endIndependentAll", false);
  }

  /// Changes the file's schema to one that was made with `schema().toBuilder()`. Collective, with
  /// equal schemas. Variables keep their data and their handles, and new ones are filled. A schema
  /// that lacks a variable is refused, unless that was removed from it.
  ///
  /// A kill at any moment leaves the old file or the new one. If data has to move, or the header
  /// changes in more than one 4 KiB page, that needs room for a second copy in the same folder.
  public void redefineAll(Schema schema) throws IOException {
    Schema before = schema();
    Dataset changed = openDataset().redefineAll(schema);
    int[] origins = schema.originsIn(before);
    List<Variable> next = new ArrayList<>();
    variables.forEach(variable -> variable.moveTo(null));
    for (Slot slot : changed.slots()) {
      int origin = origins[slot.index()];
      next.add(origin < 0 ? new Variable(this, slot) : variables.get(origin));
      next.getLast().moveTo(slot);
    }
    variables = List.copyOf(next);
    dataset = changed;
  }

  /// Fills all that was never written, and puts the whole file on the disk. Collective.
  public void syncAll() throws IOException {
    openDataset().syncAll();
  }

  /// Picks up the records that another program has appended, on this rank. In a file that is open
  /// for writing it does nothing. If that program has a burst buffer, it waits for the writes so
  /// far to drain.
  ///
  /// @throws IOException if the other program has replaced the file or moved its data, or has died
  ///   with writes in a burst buffer
  public void refresh() throws IOException {
    openDataset().direct().refresh();
  }

  /// Returns the path that was opened.
  public Path path() {
    return shared().disk().path();
  }

  /// Returns the file's format.
  public NcFormat format() {
    return dataset.header().format();
  }

  /// Returns the bytes in the header.
  public long headerSize() {
    return dataset.header().size();
  }

  /// Returns the bytes before the first variable: the header and its room to grow.
  public long headerExtent() {
    return dataset.header().dataStart();
  }

  /// Returns the bytes from one record to the next, or 0 without record variables.
  public long recordSize() {
    return dataset.header().recordSize();
  }

  /// Returns the hints in effect, with the defaults that Weft chose.
  public Hints hints() {
    return Hints.of(shared().tuning().inEffect());
  }

  /// Returns what this rank has done so far.
  public FileStatistics statistics() {
    return shared().meter().statistics();
  }

  /// Closes this rank's handle, without waiting for the others. When rank 0's call returns, the
  /// file is finished. Closing again does nothing.
  ///
  /// @throws IllegalStateException if a batch has requests that were neither flushed nor cancelled
  @Override
  public void close() throws IOException {
    if (shared().beginClosing()) {
      tracked.release();
      dataset.close();
      if (unflushedBatches.get() > 0) {
        throw new IllegalStateException(
            "%s was closed with a batch that was never flushed (rank %d)"
                .formatted(path(), shared().crew().rank()));
      }
    }
  }

  @Override
  public String toString() {
    return "NcFile[" + path() + "]";
  }

  Dataset openDataset() {
    requireOpen();
    return dataset;
  }

  void requireOpen() {
    shared().requireOpen();
  }

  void unflushed(int change) {
    unflushedBatches.addAndGet(change);
  }

  private SharedFile shared() {
    return dataset.file();
  }
}
