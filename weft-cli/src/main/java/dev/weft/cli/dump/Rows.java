package dev.weft.cli.dump;

import java.io.IOException;
import java.util.function.LongSupplier;

/// Turns pieces of one variable into text. Many threads do so at once, each with its own piece.
sealed interface Rows permits NumberRows, StringRows {
  /// The most elements that a piece may have.
  int pieceLength();

  /// Reads the elements that a piece has selected, and makes their text.
  ///
  /// A piece that starts within a row depends on one number that the piece before it leaves.
  ///
  /// @param carried waits for that number
  /// @return the number for the next piece
  long print(Piece piece, LongSupplier carried) throws IOException;
}
