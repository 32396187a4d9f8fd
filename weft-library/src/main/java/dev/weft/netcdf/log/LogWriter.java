package dev.weft.netcdf.log;

import dev.weft.comm.engine.Regions;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.io.plan.Footprint;
import dev.weft.io.transfer.Disk;
import dev.weft.io.transfer.Meter;
import dev.weft.io.transfer.Piece;
import dev.weft.io.transfer.Wire;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// One rank's log. It only ever appends, so a kill can tear nothing but the last entry. Safe for
/// the rank and its worker at once.
final class LogWriter implements Closeable {
  /// Space is given back a segment at a time.
  private static final long SEGMENT_BYTES = 16 << 20;

  /// A segment that holds nothing of use is kept until it is this long: making one takes time.
  private static final long WORTH_REPLACING = 1 << 20;

  private static final int BUFFER_BYTES = 256 << 10;

  private record Full(Path path, long lastCall) {}

  private final LogSet logs;
  private final int rank;
  private final Meter meter;
  private final Deque<Full> full = new ArrayDeque<>();
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private final Region bufferRegion = Regions.of(MemorySegment.ofBuffer(buffer));
  private final CRC32C checksum = new CRC32C();
  private Disk segment;
  private long segments;
  private long end;
  private long lastCall;

  /// Set if a failed entry could not be cut off again, so that no other may follow it.
  private @Nullable IOException torn;

  /// Where the buffer goes, and how much of it the checksum has seen.
  private long bufferOffset;

  private int summed;

  LogWriter(LogSet logs, int rank, Meter meter) throws IOException {
    this.logs = logs;
    this.rank = rank;
    this.meter = meter;
    Files.createDirectories(logs.folder());
    segment = newSegment();
  }

  Entry append(Entry.Kind kind, long call, Wire description) throws IOException {
    return append(kind, call, description, List.of(), _ -> {});
  }

  /// Appends an entry with the pieces' bytes as the file would store them, or throws and appends
  /// nothing. `outOfRange` hears of values that did not fit.
  synchronized Entry append(
      Entry.Kind kind,
      long call,
      Wire description,
      List<Piece> pieces,
      Consumer<RuntimeException> outOfRange)
      throws IOException {
    if (torn != null) {
      throw new IOException(torn.getMessage(), torn);
    }
    if (end >= SEGMENT_BYTES) {
      roll();
    }
    var entry =
        new Entry(kind, call, segment.path(), end, description.length(), Footprint.bytes(pieces));
    try {
      write(entry, description, pieces, outOfRange);
    } catch (IOException | RuntimeException e) {
      cutOff(e);
      throw e;
    }
    meter.add(Meter.Count.BYTES_LOGGED, entry.end() - end);
    end = entry.end();
    lastCall = Math.max(lastCall, call);
    return entry;
  }

  /// Starts a new segment if that lets [#dropUpTo] give back the present one.
  synchronized void prepareToDrop(long call) throws IOException {
    if (lastCall <= call && end >= WORTH_REPLACING && torn == null) {
      roll();
    }
  }

  /// Deletes the full segments that a checkpoint for `call` has made needless, but not the one with
  /// that checkpoint.
  synchronized void dropUpTo(long call, @Nullable Entry checkpoint) throws IOException {
    while (!full.isEmpty()
        && full.getFirst().lastCall <= call
        && (checkpoint == null || !checkpoint.segment().equals(full.getFirst().path))) {
      Files.deleteIfExists(full.removeFirst().path);
    }
  }

  synchronized void delete() throws IOException {
    dropUpTo(Long.MAX_VALUE, null);
    Files.deleteIfExists(segment.path());
  }

  @Override
  public synchronized void close() throws IOException {
    segment.close();
  }

  private void write(
      Entry entry, Wire description, List<Piece> pieces, Consumer<RuntimeException> outOfRange)
      throws IOException {
    bufferOffset = entry.offset();
    buffer.clear().put(entry.head());
    summed = buffer.position();
    checksum.reset();
    put(
        Piece.of(0, MemorySegment.ofArray(description.array()).asSlice(0, description.length())),
        outOfRange);
    for (Piece piece : pieces) {
      put(piece, outOfRange);
    }
    if (buffer.remaining() < Entry.CHECKSUM_BYTES) {
      flush();
    }
    sum();
    buffer.putInt((int) checksum.getValue());
    flush();
  }

  private void put(Piece piece, Consumer<RuntimeException> outOfRange) throws IOException {
    for (long from = piece.from(); from < piece.to(); ) {
      if (!buffer.hasRemaining()) {
        flush();
      }
      int bytes = (int) Math.min(buffer.remaining(), piece.to() - from);
      Piece part = bytes == piece.bytes() ? piece : piece.slice(from, from + bytes);
      RuntimeException complaint =
          part.encode(Mover.forThisThread(), bufferRegion, buffer.position());
      if (complaint != null) {
        outOfRange.accept(complaint);
      }
      buffer.position(buffer.position() + bytes);
      from += bytes;
    }
  }

  private void sum() {
    checksum.update(buffer.slice(summed, buffer.position() - summed));
    summed = buffer.position();
  }

  private void flush() throws IOException {
    sum();
    segment.write(bufferOffset, buffer.flip());
    bufferOffset += buffer.limit();
    buffer.clear();
    summed = 0;
  }

  private void cutOff(Exception cause) {
    try {
      segment.resize(end);
    } catch (IOException e) {
      torn = e;
      cause.addSuppressed(e);
    }
  }

  private void roll() throws IOException {
    Disk old = segment;
    segment = newSegment();
    full.add(new Full(old.path(), lastCall));
    old.close();
  }

  private Disk newSegment() throws IOException {
    Disk next = Disk.createPrivate(logs.segment(rank, segments));
    try {
      next.write(0, Entry.segmentHead());
    } catch (IOException e) {
      next.close();
      Files.deleteIfExists(next.path());
      throw e;
    }
    segments++;
    end = Entry.SEGMENT_HEAD_BYTES;
    return next;
  }
}
