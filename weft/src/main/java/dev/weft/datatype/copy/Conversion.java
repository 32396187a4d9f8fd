package dev.weft.datatype.copy;

import dev.weft.datatype.Datatype;
import dev.weft.datatype.layout.Checked;
import dev.weft.datatype.type.BasicType;
import dev.weft.datatype.type.Signature;
import dev.weft.datatype.type.Types;
import java.nio.ByteOrder;

/// The relation between the elements in memory and their stored form. Immutable.
public sealed interface Conversion {
  /// The bytes are stored as they are.
  Conversion NONE = new Swap(1, 1);

  /// Every number is stored big-endian, at its own size.
  static Conversion external32(Datatype memoryType) {
    Signature signature = Types.signature(memoryType);
    if (signature.wordWidth() > 0 || !Swap.NEEDED) {
      return Swap.of(signature.wordWidth(), 1);
    }
    return new MixedSwap(signature);
  }

  /// Elements of one basic type are stored big-endian as another, with netCDF's range checks.
  ///
  /// An element that is out of range becomes `replacementBits`, which is a value of the stored type
  /// on encoding and of the memory type on decoding. `CHAR` moves bit for bit to and from `BYTE`
  /// and `UBYTE`.
  ///
  /// @throws IllegalArgumentException if there is no conversion between the two
  static Conversion bigEndian(Datatype memoryBasic, Datatype storedBasic, long replacementBits) {
    BasicType memory = Types.basicType(memoryBasic);
    BasicType stored = Types.basicType(storedBasic);
    if (memory != null && stored != null) {
      int wordWidth = Types.signature(stored.datatype()).wordWidth();
      boolean text = memory == BasicType.CHAR || stored == BasicType.CHAR;
      boolean bothBytes =
          memory.size() == 1
              && stored.size() == 1
              && memory != BasicType.BOOLEAN
              && stored != BasicType.BOOLEAN;
      if ((memory == stored && wordWidth == stored.size()) || (text && bothBytes)) {
        return Swap.of(wordWidth, wordWidth);
      }
      if (Numbers.isNumber(memory) && Numbers.isNumber(stored)) {
        return new Numeric(memory, stored, replacementBits);
      }
    }
    throw new IllegalArgumentException(
        "%s in memory cannot be stored as %s".formatted(memoryBasic, storedBasic));
  }

  /// The stored size of whole elements that take `memoryBytes` in memory.
  long storedBytes(long memoryBytes);

  /// The width of a stored element; 1 for [#NONE] and [#external32].
  int storedWidth();

  /// Reverses the bytes of each number of `width` bytes.
  record Swap(int width, int storedWidth) implements Conversion {
    static final boolean NEEDED = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

    private static Conversion of(int width, int storedWidth) {
      return storedWidth == 1 && (width == 1 || !NEEDED)
          ? NONE
          : new Swap(NEEDED ? width : 1, storedWidth);
    }

    @Override
    public long storedBytes(long memoryBytes) {
      return memoryBytes;
    }
  }

  /// Reverses the bytes of numbers of several widths.
  record MixedSwap(Signature signature) implements Conversion {
    @Override
    public long storedBytes(long memoryBytes) {
      return memoryBytes;
    }

    @Override
    public int storedWidth() {
      return 1;
    }
  }

  /// Changes the type of each number, and its byte order.
  record Numeric(BasicType memory, BasicType stored, long replacementBits) implements Conversion {
    @Override
    public long storedBytes(long memoryBytes) {
      return Checked.multiply(memoryBytes / memory.size(), stored.size());
    }

    @Override
    public int storedWidth() {
      return stored.size();
    }
  }
}
