package dev.weft.cli.dump;

import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import java.util.function.LongSupplier;

/// Prints rows as lists of values. What a piece carries over is the column that it ends in.
final class NumberRows implements Rows {
  private static final int CONTINUATION_INDENT = 4;

  /// A value with its comma is never moved to a new line unless it is longer than this.
  private static final int ALWAYS_FITS = 2;

  private final NcType type;
  private final ValueFormat format;
  private final RowFrame frame;
  private final Style style;
  private final boolean hasFill;
  private final long fill;
  private final double realFill;

  NumberRows(NcVariable variable, ValueFormat format, RowFrame frame, Style style) {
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
    fill = type.toLong(variable.fillBits());
    realFill = type.toDouble(variable.fillBits());
  }

  @Override
  public long print(Piece piece, LongSupplier carried) {
    formatValues(piece);
    long inRow = piece.first % frame.rowLength();
    long column = inRow == 0 ? 0 : carried.getAsLong();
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
  private void formatValues(Piece piece) {
    Text tokens = piece.tokens;
    tokens.setLength(0);
    for (int i = 0; i < piece.count; i++) {
      long bits = Values.at(type, piece.stored, i);
      if (hasFill && isFill(bits)) {
        tokens.add('_');
      } else {
        format.write(tokens, bits);
      }
      piece.tokenEnds[i] = tokens.add(',', ' ').length();
    }
  }

  /// Floats and doubles count as fill within one machine epsilon, in their own arithmetic.
  private boolean isFill(long bits) {
    if (!type.isFloating()) {
      return type.toLong(bits) == fill;
    }
    double real = type.toDouble(bits);
    if (!Double.isFinite(real) || !Double.isFinite(realFill)) {
      return Double.compare(real, realFill) == 0;
    }
    return type == NcType.FLOAT
        ? Math.abs((float) realFill - (float) real) <= Math.abs(0x1p-23f * (float) real)
        : Math.abs(realFill - real) <= Math.abs(0x1p-52 * real);
  }

  private long fillLines(Piece piece, int from, int to, boolean endsRow, long column) {
    int lastColumn = style.lineLength() - 2;
    int lineStart = tokenStart(piece, from);
    int start = lineStart;
    for (int i = from; i < to; i++) {
      int end = tokenEnd(piece, i, endsRow && i == to - 1);
      if (column + end - start > lastColumn && end - start > ALWAYS_FITS) {
        piece.text.add(piece.tokens, lineStart, start).add('\n').add(' ', ' ').add(' ', ' ');
        lineStart = start;
        column = CONTINUATION_INDENT;
      }
      column += end - start;
      start = end;
    }
    piece.text.add(piece.tokens, lineStart, start);
    return column;
  }

  private void onePerLine(Piece piece, int from, int to, boolean endsRow) {
    for (int i = from; i < to; i++) {
      boolean lastInRow = endsRow && i == to - 1;
      piece.text.add(piece.tokens, tokenStart(piece, i), tokenEnd(piece, i, lastInRow));
      if (!lastInRow) {
        frame.valueComment(piece.text, piece.first + i);
      }
    }
  }

  private static int tokenStart(Piece piece, int index) {
    return index == 0 ? 0 : piece.tokenEnds[index - 1];
  }

  private static int tokenEnd(Piece piece, int index, boolean withoutComma) {
    return piece.tokenEnds[index] - (withoutComma ? 2 : 0);
  }
}
