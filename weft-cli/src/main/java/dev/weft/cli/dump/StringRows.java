package dev.weft.cli.dump;

import dev.weft.netcdf.Variable;
import java.io.IOException;

/// Prints each row of a char variable as a string, without its trailing NULs. What a piece carries
/// over is the number of NULs that it held back, not knowing whether anything follows them.
record StringRows(Variable variable, RowFrame frame) implements Rows {
  @Override
  public int pieceLength() {
    return Piece.MAX_CHARACTERS;
  }

  @Override
  public long print(Piece piece, Carried carried) throws IOException {
    piece.readCharacters(variable);
    long inRow = piece.first % frame.rowLength();
    boolean continuesRow = inRow != 0;
    boolean carriedNulsShow = false;
    int heldBack = 0;
    for (int from = 0, to; from < piece.count; from = to, inRow = 0) {
      to = from + (int) Math.min(piece.count - from, frame.rowLength() - inRow);
      if (inRow == 0) {
        frame.open(piece.text, piece.first + from);
        piece.text.add('"');
      }
      int end = Escapes.IN_DATA.write(piece.text, piece.characters, from, to);
      carriedNulsShow |= inRow != 0 && end > from;
      heldBack = to - end;
      if (inRow + (to - from) == frame.rowLength()) {
        frame.close(piece.text.add('"'), piece.first + to - 1);
      }
    }
    piece.leadingNuls = carriedNulsShow ? carried.await() : 0;
    return continuesRow && heldBack == piece.count ? carried.await() + heldBack : heldBack;
  }
}
