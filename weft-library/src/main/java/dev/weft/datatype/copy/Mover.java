package dev.weft.datatype.copy;

import dev.weft.datatype.copy.Conversion.MixedSwap;
import dev.weft.datatype.copy.Conversion.Numeric;
import dev.weft.datatype.copy.Conversion.Swap;
import dev.weft.datatype.layout.Lanes;
import dev.weft.datatype.layout.Layout;
import java.util.Objects;

/// Moves data between regions. It owns scratch memory, so each thread needs its own.
///
/// The bytes that a call reads must not overlap those that it writes. Where the target's layout
/// names a byte twice, either value may stay.
public final class Mover {
  private static final ThreadLocal<Mover> MOVERS = new ThreadLocal<>();

  private final Transfer transfer = new Transfer();
  private final Transposer transposer = new Transposer(transfer);

  /// The stored form of one element that a range cuts in two.
  private final Scratch element = new Scratch(Long.BYTES);

  public static Mover forThisThread() {
    Mover mover = MOVERS.get();
    if (mover == null) {
      mover = new Mover();
      MOVERS.set(mover);
    }
    return mover;
  }

  /// The data bytes of `memory` that one call should cover to run at full speed: 0 for most
  /// layouts, and at most 8 MiB for those that transpose.
  public static long bestChunk(Layout memory) {
    Lanes lanes = memory.lanes();
    return lanes == null ? 0 : Transposer.bestChunk(lanes);
  }

  public void copy(Region from, long fromPosition, Region to, long toPosition, long bytes) {
    Objects.checkFromIndexSize(fromPosition, bytes, from.size());
    Objects.checkFromIndexSize(toPosition, bytes, to.size());
    if (to.layout().lanes() == null) {
      moveElements(from, fromPosition, to, toPosition, bytes, Conversion.NONE, true);
    } else {
      moveElements(to, toPosition, from, fromPosition, bytes, Conversion.NONE, false);
    }
  }

  /// Puts `bytes` of the stored form of `memory`, from `position` in that form, at `storedPosition`
  /// in `stored`. The range may cut elements in two. `memory` is never changed.
  ///
  /// @return how many of the elements that the range touches were out of range
  public long encode(
      Region memory,
      long position,
      Region stored,
      long storedPosition,
      long bytes,
      Conversion conversion) {
    return move(memory, position, stored, storedPosition, bytes, conversion, true);
  }

  /// The reverse of [#encode]. If the conversion changes the type, the range must hold whole
  /// elements. `stored` is never changed.
  public long decode(
      Region stored,
      long storedPosition,
      Region memory,
      long position,
      long bytes,
      Conversion conversion) {
    return move(memory, position, stored, storedPosition, bytes, conversion, false);
  }

  /// Reverses the bytes of each whole number in the first `bytes` of `memory`.
  public void swapInPlace(Region memory, long bytes, Conversion external32) {
    Objects.checkFromIndexSize(0, bytes, memory.size());
    long whole = external32.elementStart(bytes);
    switch (external32) {
      case Swap swap when swap.width() == 1 -> {}
      case Swap swap -> transfer.swapInPlace(memory, whole, swap.width());
      case MixedSwap mixed -> transfer.swapMixed(memory, 0, memory, 0, whole, mixed.signature(), 0);
      case Numeric _ -> throw new IllegalArgumentException("cannot change types in place");
    }
  }

  private long move(
      Region memory,
      long position,
      Region stored,
      long storedPosition,
      long bytes,
      Conversion conversion,
      boolean encoding) {
    Objects.checkFromIndexSize(position, bytes, conversion.storedBytes(memory.size()));
    Objects.checkFromIndexSize(storedPosition, bytes, stored.size());
    long end = position + bytes;
    long first = conversion.elementStart(position);
    long last = conversion.elementStart(end);
    long outOfRange = 0;
    if (bytes > 0 && (first < position || last < end)) {
      if (!encoding && conversion instanceof Numeric) {
        throw new IllegalArgumentException(
            "cannot convert part of an element: %d bytes at %d".formatted(bytes, position));
      }
      if (first < position) {
        first = Math.min(first + conversion.elementWidth(first), end);
        outOfRange +=
            movePart(
                memory, position, stored, storedPosition, first - position, conversion, encoding);
      }
      if (first <= last && last < end) {
        outOfRange +=
            movePart(
                memory,
                last,
                stored,
                storedPosition + (last - position),
                end - last,
                conversion,
                encoding);
      }
    }
    if (first < last) {
      long storedAt = storedPosition + (first - position);
      outOfRange +=
          moveElements(
              memory,
              conversion.memoryBytes(first),
              stored,
              storedAt,
              conversion.memoryBytes(last - first),
              conversion,
              encoding);
    }
    return outOfRange;
  }

  /// Here `position` and `bytes` count the memory's own bytes.
  private long moveElements(
      Region memory,
      long position,
      Region stored,
      long storedPosition,
      long bytes,
      Conversion conversion,
      boolean encoding) {
    if (bytes == 0) {
      return 0;
    }

    Lanes lanes = memory.layout().lanes();
    if (lanes != null && bytes >= 2 * lanes.lane().size() && conversion.keepsApart(lanes.cell())) {
      return transposer.move(
          memory, lanes, position, stored, storedPosition, bytes, conversion, encoding);
    }
    return transfer.move(memory, position, stored, storedPosition, bytes, conversion, encoding);
  }

  /// Moves some of the stored bytes of one element, and touches no others on the target's side.
  private long movePart(
      Region memory,
      long position,
      Region stored,
      long storedPosition,
      long bytes,
      Conversion conversion,
      boolean encoding) {
    long start = conversion.elementStart(position);
    int width = conversion.elementWidth(start);
    if (conversion instanceof Numeric) {
      long outOfRange = encode(memory, start, element.region(), 0, width, conversion);
      copy(element.region(), position - start, stored, storedPosition, bytes);
      return outOfRange;
    }
    for (int i = 0; i < bytes; i++) {
      long mirrored = start + width - 1 - (position + i - start);
      transfer.move(memory, mirrored, stored, storedPosition + i, 1, Conversion.NONE, encoding);
    }
    return 0;
  }
}
