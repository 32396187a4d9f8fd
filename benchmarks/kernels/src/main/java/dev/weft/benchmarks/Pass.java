package dev.weft.benchmarks;

import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.type.Types;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/// Moves a buffer to or from its place in a file, one window at a time, without the system calls.
public final class Pass {
  private static final int WINDOW = 256 << 10;

  private final Region memory;
  private final Layout file;
  private final Conversion conversion;
  private final MemorySegment window;

  Pass(Buf buf, Layout file, Datatype stored) {
    this(buf, file, Conversion.bigEndian(Types.basic(buf.datatype()), stored, 0));
  }

  Pass(Buf buf, Layout file, Conversion conversion) {
    this.memory = Region.of(buf);
    this.file = file;
    this.conversion = conversion;
    long spread = Math.ceilDiv(file.high(), file.size());
    long wish = spread * conversion.storedBytes(Mover.bestChunk(memory.layout()));
    window = Arena.ofAuto().allocate(Math.max(WINDOW, wish), 64);
  }

  /// The bytes that go to or come from the file.
  public long bytes() {
    return file.size();
  }

  /// Returns how many values were out of range.
  public long run(boolean writing) {
    Mover mover = Mover.forThisThread();
    long outOfRange = 0;
    for (long low = 0, from = 0, to; from < file.size(); low += window.byteSize(), from = to) {
      to = file.positionAt(low + window.byteSize());
      Region stored = Region.of(window, -low, file);
      outOfRange +=
          writing
              ? mover.encode(memory, from, stored, from, to - from, conversion)
              : mover.decode(stored, from, memory, from, to - from, conversion);
    }
    return outOfRange;
  }
}
