package dev.weft.io.transfer;

import java.io.IOException;
import java.util.List;

/// What the parts of a file that were never written stand for, and the book-keeping that follows a
/// write. Each rank has its own, and all of them give the same answers.
public interface Backdrop {
  /// For raw files, whose holes are the file system's business.
  Backdrop NONE = (_, _) -> List.of();

  /// The pieces that show wherever a call with these extents has no data of its own: a write puts
  /// them under its data, and a read sees them in place of what the file holds. Changes nothing.
  List<Piece> behind(Extents extents, boolean writing);

  /// Called on rank 0 before a write moves any byte, which it can still refuse.
  default void admit(Extents extents) throws IOException {}

  /// Called on every rank when a write's data and its backdrop are in the file.
  default void written(Extents extents) {}

  /// Called on rank 0 after [#written], before any rank returns.
  default void publish() throws IOException {}
}
