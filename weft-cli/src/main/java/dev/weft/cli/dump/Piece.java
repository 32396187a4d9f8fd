package dev.weft.cli.dump;

import dev.weft.datatype.Buf;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Selection;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;

/// A run of one variable's elements on its way to the output. One thread at a time works on a
/// piece, and its buffers serve one run after another.
final class Piece {
  static final int MAX_NUMBERS = 1 << 14;
  static final int MAX_CHARACTERS = 1 << 16;

  private static final int NULS_PER_WRITE = 1 << 14;

  /// The elements: those of a char variable as they are, and others in their wide form.
  byte[] characters = {};

  long[] numbers = {};

  /// The text of the numbers before it is broken into lines, and where each starts in it. One more
  /// entry says where the last ends.
  final Text tokens = new Text();

  int[] tokenStarts = {};

  /// The finished text.
  final Text text = new Text();

  /// NULs to be printed before [#text]. They are counted, as there may be any number of them.
  long leadingNuls;

  long first;
  int count;

  void select(long first, int count) {
    this.first = first;
    this.count = count;
  }

  void readCharacters(Variable variable) throws IOException {
    if (characters.length < count) {
      characters = new byte[count];
    }
    variable.read(Selection.run(first, count), Buf.of(characters, 0, count));
  }

  void readNumbers(Variable variable) throws IOException {
    if (numbers.length < count) {
      numbers = new long[count];
      tokenStarts = new int[count + 1];
    }
    if (variable.type() == NcType.CHAR) {
      readCharacters(variable);
      for (int i = 0; i < count; i++) {
        numbers[i] = Byte.toUnsignedLong(characters[i]);
      }
      return;
    }
    Buf wide = Buf.of(MemorySegment.ofArray(numbers), count, Values.wideType(variable.type()));
    variable.read(Selection.run(first, count), wide);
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
