package dev.weft.cli.gen;

import dev.weft.datatype.Buf;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Selection;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Writes values to a file, one buffer at a time.
final class FileDestination implements Destination {
  private static final int BUFFER_BYTES = 1 << 20;

  private final NcFile file;
  private final ByteBuffer buffer =
      ByteBuffer.allocateDirect(BUFFER_BYTES).order(ByteOrder.nativeOrder());
  private String name = "";
  private int width;
  private long fillBits;
  private long written;

  FileDestination(NcFile file) {
    this.file = file;
  }

  @Override
  public void begin(NcVariable variable) {
    name = variable.name();
    width = variable.type().size();
    fillBits = variable.fillBits();
    written = 0;
  }

  @Override
  public void add(long bits) throws IOException {
    if (!buffer.hasRemaining()) {
      flush();
    }
    switch (width) {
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
  public void end() throws IOException {
    flush();
  }

  private void flush() throws IOException {
    int count = buffer.position() / width;
    if (count == 0) {
      return;
    }
    Variable variable = file.variable(name);
    MemorySegment values = MemorySegment.ofBuffer(buffer.clear());
    variable.writeAll(
        Selection.run(written, count), Buf.of(values, count, variable.type().datatype()));
    written += count;
  }
}
