package dev.weft.io;

import dev.weft.comm.Comm;
import dev.weft.comm.engine.Tracked;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.layout.Checked;
import dev.weft.io.Transfers.Form;
import dev.weft.io.transfer.Disk;
import dev.weft.io.transfer.Opening;
import dev.weft.io.transfer.SharedFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;

/// One rank's handle on a file that many ranks read and write: MPI-IO's `MPI_File`.
///
/// A rank sees the file through its *view*, and offsets and pointers count that view's elements. At
/// first it sees every byte. A transfer returns the bytes that this rank moved, which are fewer
/// than its buffer holds only for a read that meets the end of the file.
///
/// All ranks make the *collective* calls, in the same order. Such a call succeeds on every rank or
/// throws on every rank, and the file stays usable. Where ranks write the same bytes in one call,
/// the highest rank wins. A call that starts with `i` runs in the background.
///
/// Any thread may call [#readAt] and [#writeAt]. The rest is for one thread at a time.
public final class ParallelFile implements Closeable {
  private final SharedFile file;
  private final Background background;
  private final Transfers transfers;
  private final Tracked tracked;

  private ParallelFile(SharedFile file) throws IOException {
    this.file = file;
    background = new Background(file);
    transfers = new Transfers(file, background);
    if (file.mode().has(StandardOpenOption.APPEND)) {
      transfers.seek(transfers.seekShared(0, Whence.END), Whence.START);
    }
    tracked = file.crew().track(file.disk().path() + " was left open", this);
  }

  /// Opens a file. Collective, with the same path and options on all ranks.
  ///
  /// The options are [Hints] and those of `FileChannel.open`; with none, the file is read-only.
  /// `APPEND` only starts both pointers at the end.
  public static ParallelFile open(Comm comm, Path path, OpenOption... options) throws IOException {
    try (var opening = new Opening(comm, path)) {
      opening.settle(() -> List.of(options));
      return opening.handOver(new ParallelFile(opening.open()));
    }
  }

  /// Deletes a file. Collective, with the same path: when it returns, the file is gone for every
  /// rank.
  public static void delete(Comm comm, Path path) throws IOException {
    try (var opening = new Opening(comm, path)) {
      opening.delete();
    }
  }

  /// Makes this rank see `layout`, repeated from byte `displacement` on, and moves both pointers to
  /// 0. Collective, though each rank may have its own view.
  ///
  /// The layout holds a whole number of elements, at displacements that do not decrease. It can be
  /// written through only where it does not overlap itself.
  public void setView(long displacement, Datatype element, Datatype layout) throws IOException {
    setView(displacement, element, layout, Representation.NATIVE);
  }

  /// As [#setView(long, Datatype, Datatype)], with a choice of how numbers are stored.
  public void setView(
      long displacement, Datatype element, Datatype layout, Representation representation)
      throws IOException {
    beforeCollective();
    transfers.setView(() -> new View(displacement, element, layout, representation));
  }

  /// Returns the byte at which the view starts.
  public long viewDisplacement() {
    return transfers.view().displacement;
  }

  /// Returns the type that offsets and pointers count.
  public Datatype viewElement() {
    return transfers.view().element;
  }

  /// Returns the layout that the view repeats.
  public Datatype viewLayout() {
    return transfers.view().layout;
  }

  /// Returns how the view stores numbers.
  public Representation viewRepresentation() {
    return transfers.view().representation;
  }

  /// Reads at an offset in the view.
  public long readAt(long offset, Buf into) throws IOException {
    return transfers.run(Form.AT, false, offset, into);
  }

  /// Writes at an offset in the view.
  public long writeAt(long offset, Buf from) throws IOException {
    return transfers.run(Form.AT, true, offset, from);
  }

  /// Reads at an offset in the view. Collective.
  public long readAtAll(long offset, Buf into) throws IOException {
    return transfers.run(Form.AT_ALL, false, offset, into);
  }

  /// Writes at an offset in the view. Collective.
  public long writeAtAll(long offset, Buf from) throws IOException {
    return transfers.run(Form.AT_ALL, true, offset, from);
  }

  /// Reads at this rank's pointer, and moves it on.
  public long read(Buf into) throws IOException {
    return transfers.run(Form.OWN, false, 0, into);
  }

  /// Writes at this rank's pointer, and moves it on.
  public long write(Buf from) throws IOException {
    return transfers.run(Form.OWN, true, 0, from);
  }

  /// Reads at this rank's pointer, and moves it on. Collective.
  public long readAll(Buf into) throws IOException {
    return transfers.run(Form.OWN_ALL, false, 0, into);
  }

  /// Writes at this rank's pointer, and moves it on. Collective.
  public long writeAll(Buf from) throws IOException {
    return transfers.run(Form.OWN_ALL, true, 0, from);
  }

  /// Reads at the shared pointer, and moves it on in the same step.
  public long readShared(Buf into) throws IOException {
    return transfers.run(Form.SHARED, false, 0, into);
  }

  /// Writes at the shared pointer, and moves it on in the same step.
  public long writeShared(Buf from) throws IOException {
    return transfers.run(Form.SHARED, true, 0, from);
  }

  /// Reads at the shared pointer, one rank after another in rank order. Collective.
  public long readOrdered(Buf into) throws IOException {
    return transfers.runOrdered(false, into);
  }

  /// Writes at the shared pointer, one rank after another in rank order. Collective.
  public long writeOrdered(Buf from) throws IOException {
    return transfers.runOrdered(true, from);
  }

  /// Starts [#readAt] in the background.
  public FileRequest ireadAt(long offset, Buf into) {
    return transfers.start(Form.AT, false, offset, into);
  }

  /// Starts [#writeAt] in the background.
  public FileRequest iwriteAt(long offset, Buf from) {
    return transfers.start(Form.AT, true, offset, from);
  }

  /// Starts [#readAtAll] in the background.
  public FileRequest ireadAtAll(long offset, Buf into) {
    return transfers.start(Form.AT_ALL, false, offset, into);
  }

  /// Starts [#writeAtAll] in the background.
  public FileRequest iwriteAtAll(long offset, Buf from) {
    return transfers.start(Form.AT_ALL, true, offset, from);
  }

  /// Starts [#read] in the background.
  public FileRequest iread(Buf into) {
    return transfers.start(Form.OWN, false, 0, into);
  }

  /// Starts [#write] in the background.
  public FileRequest iwrite(Buf from) {
    return transfers.start(Form.OWN, true, 0, from);
  }

  /// Starts [#readAll] in the background.
  public FileRequest ireadAll(Buf into) {
    return transfers.start(Form.OWN_ALL, false, 0, into);
  }

  /// Starts [#writeAll] in the background.
  public FileRequest iwriteAll(Buf from) {
    return transfers.start(Form.OWN_ALL, true, 0, from);
  }

  /// Starts [#readShared] in the background.
  public FileRequest ireadShared(Buf into) {
    return transfers.start(Form.SHARED, false, 0, into);
  }

  /// Starts [#writeShared] in the background.
  public FileRequest iwriteShared(Buf from) {
    return transfers.start(Form.SHARED, true, 0, from);
  }

  /// Starts [#readOrdered] in the background.
  public FileRequest ireadOrdered(Buf into) {
    return transfers.startOrdered(false, into);
  }

  /// Starts [#writeOrdered] in the background.
  public FileRequest iwriteOrdered(Buf from) {
    return transfers.startOrdered(true, from);
  }

  /// Returns this rank's pointer.
  public long position() {
    return transfers.position();
  }

  /// Moves this rank's pointer to a position in the view.
  public void seek(long position) throws IOException {
    seek(position, Whence.START);
  }

  /// Moves this rank's pointer to `offset` elements from `whence`.
  public void seek(long offset, Whence whence) throws IOException {
    file.requireOpen();
    transfers.seek(offset, whence);
  }

  /// Returns the shared pointer.
  public long sharedPosition() {
    file.requireOpen();
    return transfers.sharedPosition();
  }

  /// Moves the shared pointer. Collective, with the same arguments and views on all ranks.
  public void seekShared(long offset, Whence whence) throws IOException {
    beforeCollective();
    transfers.seekShared(offset, whence);
  }

  /// Returns the byte of the file at which a position of the view lies.
  public long byteOffset(long position) {
    return transfers.view().byteOffset(position);
  }

  /// Returns the file's length in bytes.
  public long size() throws IOException {
    file.requireOpen();
    return file.disk().size();
  }

  /// Cuts the file to `bytes`, or lengthens it with zeros. Collective, with the same size.
  public void resize(long bytes) throws IOException {
    changeSize("resize", bytes, Disk::resize);
  }

  /// Sets disk space aside for the first `bytes`, and lengthens the file to that if it is shorter.
  /// If the space runs out, the file keeps its length. Collective, with the same size.
  public void preallocate(long bytes) throws IOException {
    changeSize("preallocate", bytes, Disk::preallocate);
  }

  /// Puts everything that any rank has written on the disk. Collective.
  public void syncAll() throws IOException {
    beforeCollective();
    file.syncAll();
  }

  /// Chooses whether each transfer is one step, which no other can overlap. Collective.
  public void setAtomic(boolean atomic) throws IOException {
    beforeCollective();
    file.agreement().same("setAtomic", () -> atomic ? 1L : 0L, _ -> {});
    file.setAtomic(atomic);
  }

  /// Returns whether the file is in atomic mode.
  public boolean isAtomic() {
    return file.atomic();
  }

  /// Returns the path that was opened.
  public Path path() {
    return file.disk().path();
  }

  /// Returns the standard options that the file was opened with.
  public Set<StandardOpenOption> options() {
    return file.mode().standardOptions();
  }

  /// Returns the hints in effect, with the defaults that Weft chose.
  public Hints hints() {
    return Hints.of(file.tuning().inEffect());
  }

  /// Returns what this rank has done so far.
  public FileStatistics statistics() {
    return file.meter().statistics();
  }

  /// Closes this rank's handle, without waiting for the others. Closing again does nothing.
  ///
  /// @throws IllegalStateException if a request was not awaited; its transfer still finishes
  @Override
  public void close() throws IOException {
    if (file.beginClosing()) {
      tracked.release();
      background.closeFile();
    }
  }

  private void changeSize(String operation, long bytes, Resizer resizer) throws IOException {
    beforeCollective();
    file.disk().forgetSize();
    file.agreement()
        .same(
            operation,
            () -> {
              file.requireAccess(true);
              return Checked.notNegative("the size", bytes);
            },
            size -> resizer.apply(file.disk(), size));
  }

  private void beforeCollective() {
    file.requireOpen();
    background.finishAll();
  }

  private interface Resizer {
    void apply(Disk disk, long bytes) throws IOException;
  }
}
