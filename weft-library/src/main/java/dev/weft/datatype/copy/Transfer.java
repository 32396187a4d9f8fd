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
  private static final int CHUNK = 16 * 1024;

  /// A side whose runs are this long on average is taken one run at a time, as if it were flat.
  private static final int LONG_RUN = 1024;

  final Shuttle shuttle = new Shuttle();
  private final Scratch scratch = new Scratch(CHUNK);
  private final Scratch converted = new Scratch(CHUNK);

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
    Region target = encoding ? stored : memory;
    long from = encoding ? position : storedPosition;
    long to = encoding ? storedPosition : position;
    switch (conversion) {
      case Swap swap -> swap(source, from, target, to, bytes, swap.width());
      case MixedSwap mixed ->
          swapMixed(source, from, target, to, bytes, mixed.signature(), position);
      case Numeric numeric -> {
        return convert(
            source, from, target, to, bytes / numeric.memory().size(), numeric, encoding);
      }
    }
    return 0;
  }

  private void swap(Region source, long from, Region target, long to, long bytes, int width) {
    if (source.flat() && target.flat()) {
      Copier.of(source.kind, target.kind, width, bytes)
          .run(source.memory, source.start() + from, target.memory, target.start() + to, bytes);
    } else if (!cutsNoNumber(source, from, width) || !cutsNoNumber(target, to, width)) {
      swapThroughScratch(source, from, target, to, bytes, width);
    } else if (hasLongerRuns(target, source)) {
      byRuns(target, to, source, from, bytes, true, width);
    } else if (hasLongerRuns(source, target)) {
      byRuns(source, from, target, to, bytes, false, width);
    } else {
      swapThroughScratch(source, from, target, to, bytes, width);
    }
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
    return averageRun(region.layout()) >= Math.max(LONG_RUN, averageRun(other.layout()));
  }

  private static long averageRun(Layout layout) {
    return layout.size() / layout.runCount();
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
      shuttle.move(source, from + done, chunk, scratch.region(), 0, true, 1);
      words(0, chunk, width);
      shuttle.move(target, to + done, chunk, scratch.region(), 0, false, 1);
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
    if (!memory.flat()) {
      swapThroughScratch(memory, 0, memory, 0, bytes, width);
      return;
    }
    for (long done = 0; done < bytes; done += CHUNK) {
      Copier.swapInPlace(memory, memory.start() + done, (int) Math.min(CHUNK, bytes - done), width);
    }
  }

  /// Swaps numbers in the scratch memory.
  @Override
  public void words(long position, long bytes, int width) {
    if (width > 1) {
      Copier.swapInPlace(scratch.region(), position, (int) bytes, width);
    }
  }

  private long convert(
      Region source,
      long from,
      Region target,
      long to,
      long count,
      Numeric numeric,
      boolean encoding) {
    int fromWidth = (encoding ? numeric.memory() : numeric.stored()).size();
    int toWidth = (encoding ? numeric.stored() : numeric.memory()).size();
    Region in = source.flat() ? source : scratch.region();
    Region out = target.flat() ? target : converted.region();
    Converter converter =
        Converter.of(in.kind, out.kind, numeric.memory(), numeric.stored(), encoding);
    int perChunk = CHUNK / Math.max(fromWidth, toWidth);
    long outOfRange = 0;
    for (long done = 0; done < count; done += perChunk) {
      int chunk = (int) Math.min(perChunk, count - done);
      long sourceAt = from + done * fromWidth;
      long targetAt = to + done * toWidth;
      if (!source.flat()) {
        shuttle.move(source, sourceAt, (long) chunk * fromWidth, in, 0, true, 1);
      }
      long inOffset = source.flat() ? source.start() + sourceAt : 0;
      long outOffset = target.flat() ? target.start() + targetAt : 0;
      outOfRange +=
          converter.convert(
              in.memory, inOffset, out.memory, outOffset, chunk, numeric.replacementBits());
      if (!target.flat()) {
        shuttle.move(target, targetAt, (long) chunk * toWidth, out, 0, false, 1);
      }
    }
    return outOfRange;
  }
}
