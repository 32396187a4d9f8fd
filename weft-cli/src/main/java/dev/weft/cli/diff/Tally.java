package dev.weft.cli.diff;

import dev.weft.comm.Comm;
import dev.weft.comm.Op;
import dev.weft.datatype.Buf;
import dev.weft.netcdf.NcType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/// For each variable: how many elements differ, which are the first few, and which differs most.
///
/// Of several that differ equally the earliest counts, so the result does not depend on the ranks.
final class Tally {
  /// How many of a variable's first differences are kept.
  private static final int KEPT = 3;

  private static final long NONE = Long.MAX_VALUE;

  /// After a difference this many elements are compared one by one, before equal bytes are skipped
  /// in bulk again.
  private static final int STRETCH = 1024;

  private final Tolerance tolerance;
  private long[] counts;

  /// Row `n` holds the index of each variable's `n`th difference.
  private final long[][] earliest = new long[KEPT][];

  private double[] largest;
  private long[] largestAt;

  Tally(int variables, Tolerance tolerance) {
    this.tolerance = tolerance;
    counts = new long[variables];
    largest = new double[variables];
    largestAt = new long[variables];
    Arrays.fill(largestAt, NONE);
    Arrays.setAll(earliest, _ -> largestAt.clone());
  }

  /// Compares the elements of `variable` from index `first` on. Calls come in ascending order.
  void compare(int variable, NcType type, long first, MemorySegment a, MemorySegment b) {
    long bytes = a.byteSize();
    long elements = bytes / type.size();
    for (long next = 0; next < elements; next += STRETCH) {
      long offset = next * type.size();
      long equalBytes = MemorySegment.mismatch(a, offset, bytes, b, offset, bytes);
      if (equalBytes < 0) {
        return;
      }
      next += equalBytes / type.size();
      for (long i = next, end = Math.min(elements, next + STRETCH); i < end; i++) {
        long x = Elements.at(a, type, i);
        long y = Elements.at(b, type, i);
        if (x != y) {
          weigh(variable, type, first + i, x, y);
        }
      }
    }
  }

  private void weigh(int variable, NcType type, long index, long x, long y) {
    double distance = Elements.distance(type, x, y);
    if (distance == 0
        || (type != NcType.CHAR
            && tolerance.allows(type.toDouble(x), type.toDouble(y), distance))) {
      return;
    }
    if (counts[variable] < KEPT) {
      earliest[(int) counts[variable]][variable] = index;
    }
    counts[variable]++;
    if (distance > largest[variable]) {
      largest[variable] = distance;
      largestAt[variable] = index;
    }
  }

  /// Gives every rank the findings of all. Collective.
  void combine(Comm comm) {
    var overall = new double[largest.length];
    comm.allreduce(Buf.of(largest), Buf.of(overall), Op.MAX);
    Arrays.setAll(largestAt, i -> largest[i] == overall[i] ? largestAt[i] : NONE);
    largest = overall;
    largestAt = reduce(comm, largestAt, Op.MIN);
    counts = reduce(comm, counts, Op.SUM);
    mergeEarliest(comm);
  }

  /// In each step, every rank offers its earliest difference that has not been taken yet.
  private void mergeEarliest(Comm comm) {
    long[][] mine = earliest.clone();
    var taken = new int[counts.length];
    var offers = new long[counts.length];
    for (int n = 0; n < KEPT; n++) {
      Arrays.setAll(offers, i -> mine[taken[i]][i]);
      earliest[n] = reduce(comm, offers, Op.MIN);
      for (int i = 0; i < offers.length; i++) {
        taken[i] += offers[i] == earliest[n][i] ? 1 : 0;
      }
    }
  }

  private static long[] reduce(Comm comm, long[] mine, Op op) {
    var all = new long[mine.length];
    comm.allreduce(Buf.of(mine), Buf.of(all), op);
    return all;
  }

  long count(int variable) {
    return counts[variable];
  }

  /// The indices of the first few differences.
  long[] earliest(int variable) {
    return Arrays.stream(earliest)
        .mapToLong(row -> row[variable])
        .filter(at -> at != NONE)
        .toArray();
  }

  double largest(int variable) {
    return largest[variable];
  }

  long largestAt(int variable) {
    return largestAt[variable];
  }
}
