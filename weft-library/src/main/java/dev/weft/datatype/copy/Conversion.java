package dev.weft.datatype.copy;

import dev.weft.datatype.Datatype;
import dev.weft.datatype.layout.Checked;
import dev.weft.datatype.type.BasicType;
import dev.weft.datatype.type.Signature;
import dev.weft.datatype.type.Types;
import java.nio.ByteOrder;
import java.util.List;

/// The relation between the elements in memory and their stored form. Immutable.
public abstract sealed class Conversion {
  static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

  /// The bytes are stored as they are.
  @SuppressWarnings("ClassInitializationDeadlock") // No Swap is made but through this class.
  public static final Conversion NONE = new Swap(1, 1, 1);

  /// For numbers of 1, 2, 4 and 8 bytes that are stored as their own type.
  private static final List<Conversion> SAME_TYPE =
      List.of(NONE, sameType(2), sameType(4), sameType(8));

  // Shifts, because a division would be a large part of the cost of a small call.
  private final int memoryShift;
  private final int storedShift;
  private final int storedWidth;

  private Conversion(int memoryWidth, int elementWidth, int storedWidth) {
    this.memoryShift = Integer.numberOfTrailingZeros(memoryWidth);
    this.storedShift = Integer.numberOfTrailingZeros(elementWidth);
    this.storedWidth = storedWidth;
  }

  /// Every number is stored big-endian, at its own size.
  public static Conversion external32(Datatype memoryType) {
    Signature signature = Types.signature(memoryType);
    int width = signature.wordWidth();
    if (width == 1 || !LITTLE_ENDIAN) {
      return NONE;
    }
    return width == 0 ? new MixedSwap(signature) : new Swap(width, width, 1);
  }

  /// Elements of one basic type are stored big-endian as another, with netCDF's range checks.
  ///
  /// An element that is out of range becomes `replacementBits`, which is a value of the stored type
  /// on encoding and of the memory type on decoding. `CHAR` moves bit for bit to and from `BYTE`
  /// and `UBYTE`.
  ///
  /// @throws IllegalArgumentException if there is no conversion between the two
  public static Conversion bigEndian(
      Datatype memoryBasic, Datatype storedBasic, long replacementBits) {
    BasicType memory = Types.basicType(memoryBasic);
    BasicType stored = Types.basicType(storedBasic);
    if (memory != null && stored != null) {
      if (Numbers.isNumber(memory) && Numbers.isNumber(stored)) {
        int width = stored.size();
        if (memory != stored) {
          return new Numeric(memory, stored, replacementBits);
        }
        return SAME_TYPE.get(Integer.numberOfTrailingZeros(width));
      }
      if (holdsText(memory) && holdsText(stored)) {
        return NONE;
      }
    }
    throw new IllegalArgumentException(
        "%s in memory cannot be stored as %s".formatted(memoryBasic, storedBasic));
  }

  private static Conversion sameType(int width) {
    return new Swap(LITTLE_ENDIAN ? width : 1, width, width);
  }

  private static boolean holdsText(BasicType type) {
    return type == BasicType.CHAR || type == BasicType.BYTE || type == BasicType.UBYTE;
  }

  /// The stored size of whole elements that take `memoryBytes` in memory.
  public final long storedBytes(long memoryBytes) {
    return memoryShift == storedShift
        ? memoryBytes
        : Checked.multiply(memoryBytes >> memoryShift, 1L << storedShift);
  }

  /// The size in memory of whole elements that are stored in `storedBytes`.
  public final long memoryBytes(long storedBytes) {
    return memoryShift == storedShift ? storedBytes : storedBytes >> storedShift << memoryShift;
  }

  /// The width of a stored element; 1 for [#NONE] and [#external32].
  public final int storedWidth() {
    return storedWidth;
  }

  /// Where the element starts that holds the stored byte at `position`.
  long elementStart(long position) {
    return position >> storedShift << storedShift;
  }

  /// The stored width of the element that starts at `position`.
  int elementWidth(long position) {
    return 1 << storedShift;
  }

  /// Whether pieces of memory of `bytes` each can be converted alone, and in any order.
  boolean keepsApart(int bytes) {
    return bytes >> memoryShift << memoryShift == bytes;
  }

  /// Reverses the bytes of each number of one width.
  static final class Swap extends Conversion {
    private final int width;

    private Swap(int width, int elementWidth, int storedWidth) {
      super(elementWidth, elementWidth, storedWidth);
      this.width = width;
    }

    /// 1 if the bytes stay as they are.
    int width() {
      return width;
    }
  }

  /// Reverses the bytes of numbers of several widths.
  static final class MixedSwap extends Conversion {
    private final Signature signature;

    private MixedSwap(Signature signature) {
      super(1, 1, 1);
      this.signature = signature;
    }

    Signature signature() {
      return signature;
    }

    @Override
    long elementStart(long position) {
      return signature.wordStart(position);
    }

    @Override
    int elementWidth(long position) {
      return signature.wordWidthAt(position);
    }

    @Override
    boolean keepsApart(int bytes) {
      return false;
    }
  }

  /// Changes the type of each number, and its byte order.
  static final class Numeric extends Conversion {
    private final BasicType memory;
    private final BasicType stored;
    private final long replacementBits;

    private Numeric(BasicType memory, BasicType stored, long replacementBits) {
      super(memory.size(), stored.size(), stored.size());
      this.memory = memory;
      this.stored = stored;
      this.replacementBits = replacementBits;
    }

    BasicType memory() {
      return memory;
    }

    BasicType stored() {
      return stored;
    }

    long replacementBits() {
      return replacementBits;
    }
  }
}
