package dev.weft.datatype.copy;

import dev.weft.datatype.copy.Conversion.Numeric;
import dev.weft.datatype.layout.RunSink;
import dev.weft.datatype.type.BasicType;
import java.util.EnumMap;
import java.util.Map;

/// Moves numbers whose type changes, in chunks that stay in the first-level cache.
///
/// A [Converter] needs arrays. The stored side passes through a [Stage], where its bytes are
/// swapped. So does the memory, unless it is a regular part of an array of its own type.
final class Retyper {
  private static final int CHUNK = 2048;

  private final Transfer transfer;
  private final Map<BasicType, Stage> stages = new EnumMap<>(BasicType.class);

  Retyper(Transfer transfer) {
    this.transfer = transfer;
  }

  /// Whether converters work on the memory itself.
  static boolean reaches(Region memory, BasicType type) {
    int width = type.size();
    return Stage.holds(memory, type)
        && memory.layout().regularIn(width)
        && (memory.memory.address() + memory.base()) % width == 0;
  }

  /// As [Transfer#move].
  long move(
      Region memory,
      long position,
      Region stored,
      long storedPosition,
      long bytes,
      Numeric numeric,
      boolean encoding) {
    long width = numeric.memory().size();
    long storedWidth = numeric.storedWidth();
    int swap = Conversion.LITTLE_ENDIAN ? numeric.storedWidth() : 1;
    Stage stage = stage(numeric.stored());
    boolean direct = reaches(memory, numeric.memory());
    Region near = direct ? memory : stage(numeric.memory()).region();
    var rows = new Rows(near, stage, numeric, encoding);
    for (long done = 0, count = bytes / width; done < count; done += CHUNK) {
      long chunk = Math.min(CHUNK, count - done);
      long at = position + done * width;
      long storedAt = storedPosition + done * storedWidth;
      if (!encoding) {
        transfer.swap(stored, storedAt, stage.region(), 0, chunk * storedWidth, swap);
      } else if (!direct) {
        transfer.swap(memory, at, near, 0, chunk * width, 1);
      }
      rows.convert(direct ? at : 0, chunk * width);
      if (encoding) {
        transfer.swap(stage.region(), 0, stored, storedAt, chunk * storedWidth, swap);
      } else if (!direct) {
        transfer.swap(near, 0, memory, at, chunk * width, 1);
      }
    }
    return rows.outOfRange;
  }

  private Stage stage(BasicType type) {
    Stage stage = stages.get(type);
    if (stage == null) {
      stage = Stage.of(type, CHUNK);
      stages.put(type, stage);
    }
    return stage;
  }

  /// Converts between the runs of an array and the start of the stored side's stage.
  private static final class Rows implements RunSink {
    private final Region region;
    private final Object array;
    private final Object staged;
    private final int shift;
    private final boolean encoding;
    private final Converter converter;
    private final long replacement;
    private int cursor;
    long outOfRange;

    Rows(Region region, Stage stage, Numeric numeric, boolean encoding) {
      this.region = region;
      this.encoding = encoding;
      array = region.memory.heapBase().orElseThrow();
      staged = stage.array();
      shift = Integer.numberOfTrailingZeros(numeric.memory().size());
      converter =
          encoding
              ? Converter.of(numeric.memory(), numeric.stored())
              : Converter.of(numeric.stored(), numeric.memory());
      replacement = numeric.replacementBits();
    }

    void convert(long position, long bytes) {
      cursor = 0;
      region
          .layout()
          .walk(region.memory.address() + region.base(), position, position + bytes, this);
    }

    @Override
    public void strided(long offset, long bytes, long count, long stride) {
      int index = (int) (offset >> shift);
      int step = (int) (stride >> shift);
      int length = (int) (bytes >> shift);
      int rows = (int) count;
      outOfRange +=
          encoding
              ? converter.convert(
                  array, index, step, staged, cursor, length, length, rows, replacement)
              : converter.convert(
                  staged, cursor, length, array, index, step, length, rows, replacement);
      cursor += length * rows;
    }
  }
}
