package dev.weft.cli.diff;

import dev.weft.cli.support.ChunkReader;
import dev.weft.cli.support.Mirror;
import dev.weft.cli.support.Mirror.Stretch;
import dev.weft.cli.support.Progress;
import dev.weft.comm.Comm;
import dev.weft.comm.Op;
import dev.weft.datatype.Buf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/// Finds how far two files that are laid out alike hold the same bytes. That needs no decoding, and
/// for equal files it is all the work.
final class CommonPrefix {
  /// Says that all data is the same.
  static final long EVERYTHING = Long.MAX_VALUE;

  /// Two such chunks fit a core's cache.
  private static final int CHUNK = 256 << 10;

  private static final int STEP = 16 << 10;

  /// After this many chunks each, the ranks ask whether one has found a difference.
  private static final long CHUNKS_PER_ROUND = 256;

  private CommonPrefix() {}

  /// An offset in `first` below which all data equals that of `second`. Collective.
  static long end(Comm comm, Mirror mirror, Path first, Path second) throws IOException {
    long chunks = mirror.chunks(CHUNK);
    long round = CHUNKS_PER_ROUND * comm.size();
    long[] end = {EVERYTHING};
    try (var a = new ChunkReader(first, CHUNK);
        var b = new ChunkReader(second, CHUNK);
        Progress progress = Progress.of("diff", mirror.bytes(), comm.rank() == 0)) {

      for (long done = 0; done < chunks && end[0] == EVERYTHING; done += round) {
        long[] mine = {EVERYTHING};
        long stop = Math.min(chunks, done + round);
        for (long i = done + comm.rank(); i < stop && mine[0] == EVERYTHING; i += comm.size()) {
          Stretch chunk = mirror.chunk(i, CHUNK);
          boolean same =
              equal(a.read(chunk.inA(), chunk.bytes()), b.read(chunk.inB(), chunk.bytes()));
          mine[0] = same ? EVERYTHING : chunk.inA();
          progress.advance(chunk.bytes() * comm.size());
        }
        comm.allreduce(Buf.of(mine), Buf.of(end), Op.MIN);
      }
    }
    return end[0];
  }

  /// The JVM has vector code for this only in compiled callers, and many calls get them compiled.
  private static boolean equal(ByteBuffer a, ByteBuffer b) {
    for (int at = 0, end = a.limit(); at < end; at += STEP) {
      int stop = Math.min(end, at + STEP);
      if (a.limit(stop).position(at).mismatch(b.limit(stop).position(at)) >= 0) {
        return false;
      }
    }
    return true;
  }
}
