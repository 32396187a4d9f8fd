package dev.weft.io.plan;

import java.util.List;

/// Quick proofs that footprints leave no hole in a range, which spare a window its fill values and
/// its [Coverage]. Where none applies, there may still be no hole.
public final class Solidity {
  /// Comparing more parts in pairs takes longer than painting a window.
  private static final int MOST_INTERLOCKING = 32;

  private Solidity() {}

  /// The parts, which hold `bytes` in all, must lie within `[low, high)`.
  public static boolean proven(List<? extends Footprint> parts, long bytes, long low, long high) {
    if (bytes < high - low) {
      return false;
    }
    return (bytes == high - low && parts.size() <= MOST_INTERLOCKING && allApart(parts))
        || chained(parts, low, high);
  }

  /// Whether the contiguous parts, taken in order, reach from `low` to `high`.
  private static boolean chained(List<? extends Footprint> parts, long low, long high) {
    long reach = low;
    for (int i = 0; i < parts.size() && reach < high; i++) {
      Footprint part = parts.get(i);
      if (part.low() <= reach && part.contiguous()) {
        reach = Math.max(reach, part.high());
      }
    }
    return reach >= high;
  }

  private static boolean allApart(List<? extends Footprint> parts) {
    for (int i = parts.size() - 1; i > 0; i--) {
      Footprint part = parts.get(i);
      for (int earlier = 0; earlier < i; earlier++) {
        if (!apart(parts.get(earlier), part)) {
          return false;
        }
      }
    }
    return true;
  }

  /// Whether the two lie side by side, or interlock like the teeth of two equal combs.
  private static boolean apart(Footprint one, Footprint other) {
    if (one.high() <= other.low() || other.high() <= one.low()) {
      return true;
    }
    long period = one.layout().evenStride();
    if (period == 0 || period != other.layout().evenStride()) {
      return false;
    }
    long distance = Math.floorMod(firstTooth(other) - firstTooth(one), period);
    return distance >= one.layout().averageRun()
        && period - distance >= other.layout().averageRun();
  }

  private static long firstTooth(Footprint part) {
    return part.base() + part.layout().low();
  }
}
