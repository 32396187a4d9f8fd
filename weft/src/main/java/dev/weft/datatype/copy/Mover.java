package dev.weft.datatype.copy;

import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.type.Signature;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Moves data between regions. It owns scratch memory, so each thread needs its own.
public final class Mover {
  private static final int CHUNK = 16384;
  private static final ThreadLocal<Mover> MOVERS = ThreadLocal.withInitial(Mover::new);

  private final MemorySegment first = MemorySegment.ofArray(new long[CHUNK / 8]);
  private final MemorySegment second = MemorySegment.ofArray(new long[CHUNK / 8]);
  private long cursor;

  public static Mover forThisThread() {
    return MOVERS.get();
  }

  public static long bestChunk(Layout memory) {
    return 0;
  }

  public void copy(Region from, long fromPosition, Region to, long toPosition, long bytes) {
    for (long done = 0; done < bytes; done += CHUNK) {
      long n = Math.min(CHUNK, bytes - done);
      move(from, fromPosition + done, n, first, 0, true);
      move(to, toPosition + done, n, first, 0, false);
    }
  }

  public long encode(
      Region memory, long position, Region stored, long storedPosition, long bytes, Conversion c) {
    long bad = 0;
    for (long done = 0; done < bytes; ) {
      long n = Math.min(1024, bytes - done);
      long at = position + done;
      long start;
      if (c instanceof Conversion.Numeric k) {
        int w = k.storedWidth();
        int m = k.memory().size();
        start = at / w * w;
        int count = (int) Math.ceilDiv(at + n - start, w);
        move(memory, at / w * m, (long) count * m, second, 0, true);
        bad +=
            Converter.of(5, 5, k.memory(), k.stored(), true)
                .convert(second, 0, first, 0, count, k.replacementBits());
      } else {
        start = wordStart(c, at);
        long end = wordEnd(c, at + n - 1);
        move(memory, start, end - start, first, 0, true);
        swap(c, start, end);
      }
      move(stored, storedPosition + done, n, first, at - start, false);
      done += n;
    }
    return bad;
  }

  public long decode(
      Region stored, long storedPosition, Region memory, long position, long bytes, Conversion c) {
    long bad = 0;
    for (long done = 0; done < bytes; ) {
      long at = position + done;
      long n = bytes - done <= 1024 ? bytes - done : wordStart(c, at + 1024) - at;
      move(stored, storedPosition + done, n, first, 0, true);
      if (c instanceof Conversion.Numeric k) {
        int w = k.storedWidth();
        int m = k.memory().size();
        bad +=
            Converter.of(5, 5, k.stored(), k.memory(), false)
                .convert(first, 0, second, 0, (int) n / w, k.replacementBits());
        move(memory, at / w * m, n / w * m, second, 0, false);
      } else {
        swap(c, at, at + n);
        move(memory, at, n, first, 0, false);
      }
      done += n;
    }
    return bad;
  }

  public void swapInPlace(Region memory, long bytes, Conversion external32) {
    decode(memory, 0, memory, 0, wordStart(external32, bytes), external32);
  }

  private static long wordStart(Conversion c, long at) {
    return c instanceof Conversion.MixedSwap(Signature s)
        ? s.wordStart(at)
        : c instanceof Conversion.Swap s ? at & -s.width() : at;
  }

  private static long wordEnd(Conversion c, long at) {
    return wordStart(c, at)
        + (c instanceof Conversion.MixedSwap(Signature s)
            ? s.wordWidthAt(at)
            : ((Conversion.Swap) c).width());
  }

  private void swap(Conversion c, long from, long to) {
    Signature.WordSink sink =
        (at, bytes, width) -> {
          for (long i = at; width > 1 && i < at + bytes; i += width) {
            Words.set(first, i, width, true, Words.get(first, i, width, false));
          }
        };
    if (c instanceof Conversion.MixedSwap(Signature s)) {
      s.walk(-from, from, to, sink);
    } else {
      sink.words(0, to - from, ((Conversion.Swap) c).width());
    }
  }

  private void move(
      Region region, long position, long bytes, MemorySegment flat, long start, boolean gather) {
    cursor = start;
    boolean[] booleans = region.booleans;
    region
        .layout()
        .walk(
            region.base(),
            position,
            position + bytes,
            (offset, length, count, stride) -> {
              for (long i = 0; i < count; i++, cursor += length) {
                long at = offset + i * stride;
                if (booleans != null) {
                  for (int j = 0; j < length; j++) {
                    if (gather) {
                      flat.set(ValueLayout.JAVA_BOOLEAN, cursor + j, booleans[(int) at + j]);
                    } else {
                      booleans[(int) at + j] = flat.get(ValueLayout.JAVA_BYTE, cursor + j) != 0;
                    }
                  }
                } else if (gather) {
                  MemorySegment.copy(region.memory, at, flat, cursor, length);
                } else {
                  MemorySegment.copy(flat, cursor, region.memory, at, length);
                }
              }
            });
  }
}
