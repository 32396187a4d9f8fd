package dev.weft.datatype.copy;

import dev.weft.datatype.copy.Conversion.MixedSwap;
import dev.weft.datatype.copy.Conversion.Numeric;
import dev.weft.datatype.copy.Conversion.Swap;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.type.Signature;

/// Moves whole elements between two regions, in order, and converts them.
///
/// Where one side is flat, a copy or a swap is a single pass over the other. All else goes through
/// scratch memory, in chunks that stay in the first-level cache.
final class Transfer implements Signature.WordSink {
  private static final int CHUNK = 16 << 10;

  /// A side whose runs are this long on average is taken one run at a time, as if it were flat.
  private static final int LONG_RUN = 1024;

  /// Memory of at most this size is taken to be in the cache.
  private static final int CACHED_BYTES = 2 << 20;

  private final Prefetcher prefetcher = new Prefetcher();
  final Shuttle shuttle = new Shuttle(prefetcher);
  private final Scratch scratch = new Scratch(CHUNK);
  private final Retyper retyper = new Retyper(this);

  /// Moves the `bytes` of `memory` at `position`, and returns how many were out of range.
  long move(
      Region memory,
      long position,
      Region stored,
      long storedPosition,
      long bytes,
      Conversion conversion,
      boolean encoding) {
    Region source = encoding ? memory : stored;
    if (bytes < Prefetcher.FEWEST_BYTES
        || !prefetchPays(source, encoding ? stored : memory, conversion)) {
      return moveNow(memory, position, stored, storedPosition, bytes, conversion, encoding);
    }
    long outOfRange = 0;
    for (long done = 0; done < bytes; done += Prefetcher.CHUNK) {
      long chunk = Math.min(Prefetcher.CHUNK, bytes - done);
      long storedAt = storedPosition + conversion.storedBytes(done);
      prefetcher.fetch(
          source,
          encoding ? position + done : storedAt,
          encoding ? chunk : conversion.storedBytes(chunk));
      outOfRange += moveNow(memory, position + done, stored, storedAt, chunk, conversion, encoding);
    }
    return outOfRange;
  }

  /// It does not pay for long runs, nor where the writes could overlap with the reads.
  private static boolean prefetchPays(Region source, Region target, Conversion conversion) {
    long run = Math.min(source.layout().averageRun(), target.layout().averageRun());
    return source.capacity() > CACHED_BYTES
        && target.capacity() <= CACHED_BYTES
        && source.layout().ascending()
        && switch (conversion) {
          case Numeric numeric -> run < LONG_RUN || !Retyper.reaches(source, numeric.memory());
          case Swap _ -> run < LONG_RUN;
          case MixedSwap _ -> false;
        };
  }

  private long moveNow(
      Region memory,
      long position,
      Region stored,
      long storedPosition,
      long bytes,
      Conversion conversion,
      boolean encoding) {
    if (conversion instanceof Numeric numeric) {
      return retyper.move(memory, position, stored, storedPosition, bytes, numeric, encoding);
    }
    Region source = encoding ? memory : stored;
    Region target = encoding ? stored : memory;
    long from = encoding ? position : storedPosition;
    long to = encoding ? storedPosition : position;
    if (conversion instanceof MixedSwap mixed) {
      swapMixed(source, from, target, to, bytes, mixed.signature(), position);
    } else {
      swap(source, from, target, to, bytes, ((Swap) conversion).width());
    }
    return 0;
  }

  /// Copies, and reverses the bytes of each number of `width`.
  void swap(Region source, long from, Region target, long to, long bytes, int width) {
    if (source.flat() && target.flat()) {
      Copier.single(source, source.start() + from, target, target.start() + to, bytes, width);
    } else if (!cutsNoNumber(source, from, width) || !cutsNoNumber(target, to, width)) {
      swapThroughScratch(source, from, target, to, bytes, width);
    } else if (width == 1 && inStep(source, from, target, to)) {
      copyInStep(source, from, target, to, bytes);
    } else if (hasLongerRuns(target, source)) {
      byRuns(target, to, source, from, bytes, true, width);
    } else if (hasLongerRuns(source, target)) {
      byRuns(source, from, target, to, bytes, false, width);
    } else {
      swapThroughScratch(source, from, target, to, bytes, width);
    }
  }

  /// Whether both sides have evenly spaced runs that begin and end together, as the two ends of a
  /// strided message often do.
  private static boolean inStep(Region source, long from, Region target, long to) {
    if (source.layout().evenStride() == 0 || target.layout().evenStride() == 0) {
      return false;
    }
    long run = source.layout().averageRun();
    return run == target.layout().averageRun()
        && (from - to) % run == 0
        && source.booleans == null
        && target.booleans == null;
  }

  /// Whole runs go straight across, in one pass.
  private void copyInStep(Region source, long from, Region target, long to, long bytes) {
    long run = source.layout().averageRun();
    long head = Math.min(bytes, Math.floorMod(-from, run));
    long count = (bytes - head) / run;
    long tail = head + count * run;
    swapThroughScratch(source, from, target, to, head, 1);
    if (count > 0) {
      Copier.of(source, target, 1)
          .rows(
              source.memory,
              source.base() + source.layout().offsetAt(from + head),
              source.layout().evenStride(),
              target.memory,
              target.base() + target.layout().offsetAt(to + head),
              target.layout().evenStride(),
              run,
              count);
    }
    swapThroughScratch(source, from + tail, target, to + tail, bytes - tail, 1);
  }

  private static boolean cutsNoNumber(Region region, long position, int width) {
    return region.flat()
        || (region.booleans == null && ((position | region.layout().grain()) & (width - 1)) == 0);
  }

  /// Whether the runs of `region` are long, and no shorter than those of `other`.
  private static boolean hasLongerRuns(Region region, Region other) {
    if (region.flat() || other.flat()) {
      return region.flat();
    }
    return region.layout().averageRun() >= Math.max(LONG_RUN, other.layout().averageRun());
  }

  private void byRuns(
      Region coarse,
      long position,
      Region fine,
      long finePosition,
      long bytes,
      boolean gathering,
      int width) {
    Layout layout = coarse.layout();
    for (long done = 0, run; done < bytes; done += run) {
      run = Math.min(layout.adjacentFrom(position + done), bytes - done);
      long offset = coarse.base() + layout.offsetAt(position + done);
      shuttle.move(fine, finePosition + done, run, coarse, offset, gathering, width);
    }
  }

  private void swapThroughScratch(
      Region source, long from, Region target, long to, long bytes, int width) {
    for (long done = 0; done < bytes; done += CHUNK) {
      long chunk = Math.min(CHUNK, bytes - done);
      int early = source.flat() ? width : 1;
      int late = target.flat() && !source.flat() ? width : 1;
      shuttle.move(source, from + done, chunk, scratch.region(), 0, true, early);
      words(0, chunk, width / early / late, 1, 0);
      shuttle.move(target, to + done, chunk, scratch.region(), 0, false, late);
    }
  }

  /// `position` is where the bytes start in `signature`. The source may be the target.
  void swapMixed(
      Region source,
      long from,
      Region target,
      long to,
      long bytes,
      Signature signature,
      long position) {
    for (long done = 0, chunk; done < bytes; done += chunk) {
      long start = position + done;
      chunk = bytes - done <= CHUNK ? bytes - done : signature.wordStart(start + CHUNK) - start;
      shuttle.move(source, from + done, chunk, scratch.region(), 0, true, 1);
      signature.walk(-start, start, start + chunk, this);
      shuttle.move(target, to + done, chunk, scratch.region(), 0, false, 1);
    }
  }

  void swapInPlace(Region memory, long bytes, int width) {
    if (memory.flat()) {
      Copier.of(memory, memory, width).swapInPlace(memory.memory, memory.start(), bytes, 1, 0);
    } else {
      swapThroughScratch(memory, 0, memory, 0, bytes, width);
    }
  }

  /// Swaps numbers in the scratch memory.
  @Override
  public void words(long position, long bytes, int width, long count, long stride) {
    if (width > 1) {
      Region region = scratch.region();
      Copier.of(region, region, width).swapInPlace(region.memory, position, bytes, count, stride);
    }
  }
}
