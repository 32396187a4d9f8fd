package dev.weft.cli.dump;

import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Variable;
import java.io.IOException;

/// Prints rows as lists of values. What a piece carries over is the column that it ends in.
final class NumberRows implements Rows {
  private static final byte[] NEW_LINE = {'\n', ' ', ' ', ' ', ' '};

  /// The length of the comma and space after a value.
  private static final int SEPARATOR = 2;

  /// A value with its comma is never moved to a new line unless it is longer than this.
  private static final int ALWAYS_FITS = 2;

  /// Values are formatted so many at a time. A short loop is compiled sooner, and only once.
  private static final int BLOCK = 32;

  private final Variable variable;
  private final NcType type;
  private final ValueFormat format;
  private final RowFrame frame;
  private final Style style;
  private final boolean floating;
  private final boolean hasFill;
  private final long fill;

  NumberRows(Variable variable, ValueFormat format, RowFrame frame, Style style) {
    this.variable = variable;
    this.type = variable.type();
    this.format = format;
    this.frame = frame;
    this.style = style;
    // Bytes have so few values that their default fill is taken to be data.
    hasFill =
        (type != NcType.BYTE && type != NcType.UBYTE)
            || variable
                .attribute("_FillValue")
                .filter(own -> own.type() == type && own.length() == 1)
                .isPresent();
    fill = Values.widen(type, variable.definition().fillBits());
    floating = type.isFloating();
  }

  @Override
  public int pieceLength() {
    return Piece.MAX_NUMBERS;
  }

  @Override
  public long print(Piece piece, Carried carried) throws IOException {
    piece.readNumbers(variable);
    piece.tokens.setLength(0);
    for (int from = 0; from < piece.count; from += BLOCK) {
      formatValues(piece, from, Math.min(from + BLOCK, piece.count));
    }
    long inRow = piece.first % frame.rowLength();
    long column = inRow == 0 ? 0 : carried.await();
    for (int from = 0, to; from < piece.count; from = to, inRow = 0) {
      to = from + (int) Math.min(piece.count - from, frame.rowLength() - inRow);
      boolean endsRow = inRow + (to - from) == frame.rowLength();
      if (inRow == 0) {
        column = frame.open(piece.text, piece.first + from);
      }
      if (style.valueComments()) {
        onePerLine(piece, from, to, endsRow);
      } else {
        column = fillLines(piece, from, to, endsRow, column);
      }
      if (endsRow) {
        frame.close(piece.text, piece.first + to - 1);
      }
    }
    return column;
  }

  /// The costly part, which needs nothing from other pieces. Each value gets a comma and a space.
  private void formatValues(Piece piece, int from, int to) {
    byte[] out = piece.tokens.reserve(BLOCK * ValueFormat.ROOM);
    int at = piece.tokens.length();
    for (int i = from; i < to; i++) {
      long wide = piece.numbers[i];
      if (isFill(wide)) {
        out[at++] = '_';
      } else {
        at = format.write(out, at, wide);
      }
      out[at] = ',';
      out[at + 1] = ' ';
      at += SEPARATOR;
      piece.tokenStarts[i + 1] = at;
    }
    piece.tokens.setLength(at);
  }

  /// Floats and doubles count as fill within one machine epsilon, in their own arithmetic.
  private boolean isFill(long wide) {
    if (!floating) {
      return wide == fill && hasFill;
    }
    double real = Double.longBitsToDouble(wide);
    double realFill = Double.longBitsToDouble(fill);
    if (!Double.isFinite(real) || !Double.isFinite(realFill)) {
      return Double.compare(real, realFill) == 0;
    }
    return type == NcType.FLOAT
        ? Math.abs((float) realFill - (float) real) <= Math.abs(0x1p-23f * (float) real)
        : Math.abs(realFill - real) <= Math.abs(0x1p-52 * real);
  }

  /// Copies the values `from` to `to` line by line, and returns the column after them.
  private long fillLines(Piece piece, int from, int to, boolean endsRow, long column) {
    int[] starts = piece.tokenStarts;
    int end = starts[to] - (endsRow ? SEPARATOR : 0);
    int start = starts[from];
    int next = firstMoved(starts, from, to, end, start - column);
    for (; next < to; next = firstMoved(starts, next + 1, to, end, start - column)) {
      piece.text.add(piece.tokens, start, starts[next]).add(NEW_LINE, 0, NEW_LINE.length);
      start = starts[next];
      column = NEW_LINE.length - 1L;
    }
    piece.text.add(piece.tokens, start, end);
    return column + end - start;
  }

  /// The first of the values `from` to `to` that does not fit on a line, or else `to`.
  ///
  /// @param end where the last of them ends
  /// @param origin where in the values' text the line's column 0 would be
  private int firstMoved(int[] starts, int from, int to, int end, long origin) {
    long limit = origin + style.lineLength() - 2;
    for (int i = from; i < to; i++) {
      int valueEnd = Math.min(starts[i + 1], end);
      if (valueEnd > limit && valueEnd - starts[i] > ALWAYS_FITS) {
        return i;
      }
    }
    return to;
  }

  private void onePerLine(Piece piece, int from, int to, boolean endsRow) {
    for (int i = from; i < to; i++) {
      boolean lastInRow = endsRow && i == to - 1;
      int end = piece.tokenStarts[i + 1] - (lastInRow ? SEPARATOR : 0);
      piece.text.add(piece.tokens, piece.tokenStarts[i], end);
      if (!lastInRow) {
        frame.valueComment(piece.text, piece.first + i);
      }
    }
  }
}
