package dev.weft.cli.dump;

import java.io.IOException;

/// Turns pieces of one variable into text. Many threads do so at once, each with its own piece.
sealed interface Rows permits NumberRows, StringRows {
  /// The number that a piece leaves for the next.
  interface Carried {
    long await() throws IOException;
  }

  /// The most elements that a piece may have.
  int pieceLength();

  /// Reads the elements that a piece has selected, and makes their text.
  ///
  /// A piece that starts within a row depends on one number that the piece before it leaves.
  ///
  /// @return the number for the next piece
  long print(Piece piece, Carried carried) throws IOException;
}
