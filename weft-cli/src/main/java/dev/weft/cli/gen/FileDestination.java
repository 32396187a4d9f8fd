package dev.weft.cli.gen;

import dev.weft.datatype.Buf;
import dev.weft.netcdf.Batch;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Selection;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Writes values to a file, one buffer at a time. Small variables share a buffer and move together.
///
/// The file is made only when the first buffer is full. So a fault in a short text is reported at
/// once, even if the text describes gigabytes of fill values.
final class FileDestination implements Destination, Closeable {
  private static final int BUFFER_BYTES = 8 << 20;

  /// Makes the file.
  interface Creator {
    NcFile create() throws IOException;
  }

  private record Run(String variable, Selection elements, Buf values) {}

  private final Creator creator;
  private final ByteBuffer buffer =
      ByteBuffer.allocateDirect(BUFFER_BYTES).order(ByteOrder.nativeOrder());
  private final List<Run> runs = new ArrayList<>();
  private @Nullable NcFile file;

  private String name = "";
  private NcType type = NcType.BYTE;
  private long fillBits;

  /// The current run's first element, and where it starts in the buffer.
  private long firstElement;

  private int firstByte;

  FileDestination(Creator creator) {
    this.creator = creator;
  }

  @Override
  public void begin(NcVariable variable) {
    name = variable.name();
    type = variable.type();
    fillBits = variable.fillBits();
    firstElement = 0;
    firstByte = Math.ceilDiv(buffer.position(), Long.BYTES) * Long.BYTES;
    buffer.position(firstByte);
  }

  @Override
  public void add(long bits) throws IOException {
    if (!buffer.hasRemaining()) {
      end();
      flush();
    }
    switch (type.size()) {
      case 1 -> buffer.put((byte) bits);
      case 2 -> buffer.putShort((short) bits);
      case 4 -> buffer.putInt((int) bits);
      default -> buffer.putLong(bits);
    }
  }

  @Override
  public void addFill(long count) throws IOException {
    for (long i = 0; i < count; i++) {
      add(fillBits);
    }
  }

  @Override
  public void end() {
    int bytes = buffer.position() - firstByte;
    int count = bytes / type.size();
    if (count > 0) {
      Buf values =
          Buf.of(MemorySegment.ofBuffer(buffer.slice(firstByte, bytes)), count, type.datatype());
      runs.add(new Run(name, Selection.run(firstElement, count), values));
      firstElement += count;
    }
  }

  /// Writes the runs that have ended, and makes the file if there is none yet.
  void flush() throws IOException {
    if (file == null) {
      file = creator.create();
    }
    Batch batch = file.batch();
    for (Run run : runs) {
      batch.write(file.variable(run.variable()), run.elements(), run.values());
    }
    batch.flushAll();
    runs.clear();
    buffer.clear();
    firstByte = 0;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
