package dev.weft.netcdf.store;

import dev.weft.io.transfer.Agreement;
import dev.weft.io.transfer.Io;
import dev.weft.io.transfer.Piece;
import dev.weft.io.transfer.SharedFile;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.format.Header;
import java.io.IOException;
import java.util.List;

/// One rank's share in an open netCDF file. It moves pieces whose origins have the index of their
/// variable as their key.
public sealed interface Dataset permits DirectDataset, LoggedDataset {
  /// A way to take back part of a write that has returned.
  @FunctionalInterface
  interface Withdrawal {
    Withdrawal TOO_LATE = (_, _) -> false;

    /// Returns whether the write's pieces `[from, to)` will now never reach the file.
    boolean withdraw(int from, int to) throws IOException;
  }

  /// The file itself, without what a burst buffer still holds.
  DirectDataset direct();

  default SharedFile file() {
    return direct().file();
  }

  default Header header() {
    return direct().header();
  }

  default List<Slot> slots() {
    return direct().slots();
  }

  /// Where the ranks' own threads meet.
  Agreement agreement();

  long records();

  /// Collective. What `pieces` throws on one rank is thrown on all.
  void transferAll(String operation, boolean writing, Io.Source<List<Piece>> pieces)
      throws IOException;

  /// Reads or writes with no other rank.
  void transfer(String operation, boolean writing, List<Piece> pieces) throws IOException;

  /// Refuses pieces that one rank of several may not write alone.
  void requireSettled(List<Piece> pieces) throws IOException;

  /// Refuses to read a variable up to a byte that the file has lost, which must not pass for zeros.
  void requirePresent(int variable, long end) throws IOException;

  /// For the latest call of [#transferAll] that wrote.
  Withdrawal lastWrite();

  /// Collective. Fills all that was never written, in at least that many records.
  void settleAll(String operation, long records) throws IOException;

  /// Collective. While it is on, nothing is left to fill, so that any rank may write anywhere.
  void setIndependent(String operation, boolean on) throws IOException;

  /// Collective.
  void syncAll() throws IOException;

  /// Collective. Returns the dataset that takes this one's place, unless it throws.
  Dataset redefineAll(Schema schema) throws IOException;

  /// Local. Rank 0 finishes the file, which needs nothing of the other ranks' programs.
  void close() throws IOException;
}
