package dev.weft.cli.dump;

import dev.weft.datatype.Buf;
import dev.weft.netcdf.Selection;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// A run of one variable's elements on its way to the output. One thread at a time works on a
/// piece, and its buffers serve one run after another.
final class Piece {
  static final int MAX_ELEMENTS = 1 << 15;

  private static final int NULS_PER_WRITE = 1 << 14;

  /// The elements, in native byte order.
  final ByteBuffer stored =
      ByteBuffer.allocateDirect(MAX_ELEMENTS * Long.BYTES).order(ByteOrder.nativeOrder());

  /// The text of the values before it is broken into lines, and where each value ends in it.
  final Text tokens = new Text();

  final int[] tokenEnds = new int[MAX_ELEMENTS];

  /// The finished text.
  final Text text = new Text();

  /// NULs to be printed before [#text]. They are counted, as there may be any number of them.
  long leadingNuls;

  long first;
  int count;

  void read(Variable variable, long first, int count) throws IOException {
    this.first = first;
    this.count = count;
    variable.read(
        Selection.run(first, count),
        Buf.of(MemorySegment.ofBuffer(stored), count, variable.type().datatype()));
  }

  void drainTo(OutputStream out) throws IOException {
    while (leadingNuls > 0) {
      int nuls = (int) Math.min(leadingNuls, NULS_PER_WRITE);
      new Text().add("\\000".repeat(nuls)).drainTo(out);
      leadingNuls -= nuls;
    }
    text.drainTo(out);
  }
}
