package dev.weft.netcdf.log;

import dev.weft.io.transfer.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// Finds the entries of one rank's log, up to its end or its first damage.
final class LogReader {
  private final List<Entry> entries = new ArrayList<>();
  private final ByteBuffer buffer = ByteBuffer.allocate(64 << 10);
  private final boolean verify;
  private boolean present;
  private boolean torn;
  private @Nullable FileSystemException damage;

  private LogReader(boolean verify) {
    this.verify = verify;
  }

  /// Without `verify` it reads only the heads.
  static LogReader scan(LogSet logs, int rank, boolean verify) throws IOException {
    var reader = new LogReader(verify);
    List<Path> segments = logs.segments(rank);
    reader.present = !segments.isEmpty();
    for (int i = 0; i < segments.size() && reader.damage == null; i++) {
      try (Disk segment = Disk.openToRead(segments.get(i))) {
        reader.scan(segment, i == segments.size() - 1);
      }
    }
    return reader;
  }

  static ByteBuffer description(Entry entry) throws IOException {
    ByteBuffer description = ByteBuffer.allocate(entry.descriptionBytes());
    try (Disk segment = Disk.openToRead(entry.segment())) {
      segment.read(entry.offset() + Entry.HEAD_BYTES, description);
    }
    return description.flip();
  }

  static FileSystemException damaged(Path segment, long offset, String problem) {
    return new FileSystemException(
        segment.toString(), null, "the log is damaged at byte " + offset + ": " + problem);
  }

  List<Entry> entries() {
    return entries;
  }

  @Nullable Entry last(Entry.Kind kind) {
    return entries.reversed().stream()
        .filter(entry -> entry.kind() == kind)
        .findFirst()
        .orElse(null);
  }

  /// Whether the rank has any segment here.
  boolean present() {
    return present;
  }

  /// Whether the log ends in the middle of an entry, whose call cannot have returned.
  boolean torn() {
    return torn;
  }

  @Nullable FileSystemException damage() {
    return damage;
  }

  private void scan(Disk segment, boolean last) throws IOException {
    long size = segment.size();
    long offset = 0;
    String problem = null;
    if (size >= Entry.SEGMENT_HEAD_BYTES
        && read(segment, 0, Entry.SEGMENT_HEAD_BYTES).equals(Entry.segmentHead())) {
      offset = Entry.SEGMENT_HEAD_BYTES;
    } else if (size >= Entry.SEGMENT_HEAD_BYTES) {
      problem = "it does not start as a log of version " + LogSet.VERSION + " does";
    }
    while (problem == null && offset > 0 && size - offset >= Entry.HEAD_BYTES) {
      Entry entry = parseHead(segment, offset);
      if (entry == null) {
        problem = "the head of an entry does not match its checksum";
      } else if (entry.dataBytes() > size || entry.end() > size) {
        break;
      } else if (verify && !intact(segment, entry)) {
        problem = "the entry for call " + entry.call() + " does not match its checksum";
      } else {
        entries.add(entry);
        offset = entry.end();
      }
    }
    if (offset < size && last && (problem == null || onlyZeros(segment, offset, size))) {
      torn = true;
    } else if (offset < size) {
      damage = damaged(segment.path(), offset, problem == null ? "it is cut short" : problem);
    }
  }

  private @Nullable Entry parseHead(Disk segment, long offset) throws IOException {
    ByteBuffer head = read(segment, offset, Entry.HEAD_BYTES);
    for (Entry.Kind kind : Entry.Kind.values()) {
      if (head.remaining() == Entry.HEAD_BYTES && head.get(0) == kind.code) {
        var entry =
            new Entry(
                kind, head.getLong(1), segment.path(), offset, head.getInt(9), head.getLong(13));
        boolean sane = entry.call() >= 0 && entry.descriptionBytes() >= 0 && entry.dataBytes() >= 0;
        return sane && entry.head().equals(head) ? entry : null;
      }
    }
    return null;
  }

  private boolean intact(Disk segment, Entry entry) throws IOException {
    var checksum = new CRC32C();
    long end = entry.end() - Entry.CHECKSUM_BYTES;
    for (long at = entry.offset() + Entry.HEAD_BYTES; at < end; at += buffer.capacity()) {
      checksum.update(read(segment, at, end - at));
    }
    return read(segment, end, Entry.CHECKSUM_BYTES).getInt() == (int) checksum.getValue();
  }

  /// A machine that loses power may have lengthened a file and not yet written there.
  private boolean onlyZeros(Disk segment, long from, long to) throws IOException {
    ByteBuffer zeros = ByteBuffer.allocate(buffer.capacity());
    for (long at = from; at < to; at += buffer.capacity()) {
      ByteBuffer found = read(segment, at, to - at);
      if (!found.equals(zeros.slice(0, found.remaining()))) {
        return false;
      }
    }
    return true;
  }

  private ByteBuffer read(Disk segment, long offset, long most) throws IOException {
    segment.read(offset, buffer.clear().limit((int) Math.min(most, buffer.capacity())));
    return buffer.flip();
  }
}
