package dev.weft.cli.dump;

import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.Selection;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.LongUnaryOperator;

/// Makes netCDF files with awkward names, text, values and shapes.
public final class RandomFiles {
  private static final List<String> KEYWORDS =
      List.of(
          "data",
          "dimensions",
          "variables",
          "types",
          "group",
          "float",
          "int",
          "string",
          "NaN",
          "Infinity",
          "UNLIMITED",
          "netcdf",
          "_",
          "nil");
  private static final String NAME_STARTS = "abZ_079éκ温";
  private static final String NAME_PARTS = "abc019_.@+-% !\"#$&'()*,:;<=>?[\\]^`{|}~é温";
  private static final byte[] AWKWARD_BYTES = {0, 0, '\n', '\n', '"', '\\', '\'', '\r', '1', 'a'};
  private static final double[] AWKWARD_REALS = {
    0,
    1,
    0.5,
    0.1,
    1e-4,
    9.9999999e-5,
    1e-5,
    9_999_999.5,
    1e7,
    1e15,
    999_999_999_999_999.9,
    7.038531e-26,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.MAX_VALUE,
    Double.MIN_VALUE,
    Float.MAX_VALUE,
    Float.MIN_VALUE
  };

  private final Random random;
  private final NcFormat format;
  private final boolean lossless;

  private RandomFiles(long seed, boolean lossless) {
    random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
    format = List.of(NcFormat.values()).get((int) (seed % 3));
    this.lossless = lossless;
  }

  /// Any file.
  public static Path any(Path path, long seed) throws IOException {
    return new RandomFiles(seed, false).write(path);
  }

  /// A file without what CDL cannot show: empty attributes, NULs at the end of an attribute, fill
  /// values for text, values next to the fill value, and records that only NULs make up.
  public static Path expressible(Path path, long seed) throws IOException {
    return new RandomFiles(seed, true).write(path);
  }

  /// Writes the first `count` elements of a variable, given the bits of each.
  public static void fill(Variable variable, int count, LongUnaryOperator bits) throws IOException {
    NcType type = variable.type();
    byte[] values = encode(type, count, bits, ByteOrder.nativeOrder());
    MemorySegment memory = MemorySegment.ofBuffer(ByteBuffer.allocateDirect(values.length));
    MemorySegment.copy(values, 0, memory, ValueLayout.JAVA_BYTE, 0, values.length);
    variable.writeAll(Selection.run(0, count), Buf.of(memory, count, type.datatype()));
  }

  private Path write(Path path) throws IOException {
    int records = random.nextInt(4);
    try (NcFile file = NcFile.create(Comm.self(), path, schema(), format)) {
      for (Variable variable : file.variables()) {
        NcVariable definition = variable.definition();
        long count =
            definition.dimensions().stream()
                .mapToLong(dimension -> dimension.unlimited() ? records : dimension.length())
                .reduce(1, Math::multiplyExact);
        if (count > 0) {
          fill(variable, (int) count, _ -> element(definition));
        }
      }
    }
    return path;
  }

  private Schema schema() {
    Schema.Builder schema = Schema.builder();
    List<String> dimensions = names(2 + random.nextInt(3));
    String time = dimensions.removeFirst();
    schema.unlimited(time);
    dimensions.forEach(name -> schema.dimension(name, 1 + random.nextInt(pick(List.of(2, 5, 24)))));
    for (String name : names(random.nextInt(12))) {
      List<String> shape = new ArrayList<>(random.nextInt(3) == 0 ? List.of(time) : List.of());
      for (int rank = random.nextInt(4); shape.size() < rank; ) {
        shape.add(pick(dimensions));
      }
      NcType type = type();
      schema.variable(name, type, shape.toArray(String[]::new));
      names(random.nextInt(3)).forEach(each -> schema.attribute(name, attribute(each)));
      if (random.nextInt(3) == 0 && !(lossless && type == NcType.CHAR)) {
        schema.attribute(name, attribute("_FillValue", type, 1));
      }
    }
    if (lossless) {
      schema.variable("witness", NcType.INT, time);
    }
    names(random.nextInt(4)).forEach(each -> schema.globalAttribute(attribute(each)));
    return schema.build();
  }

  private List<String> names(int count) {
    Set<String> names = new LinkedHashSet<>();
    while (names.size() < count) {
      StringBuilder name = new StringBuilder().append(pick(NAME_STARTS));
      for (int left = random.nextInt(pick(List.of(3, 10, 80))); left > 0; left--) {
        name.append(pick(NAME_PARTS));
      }
      names.add(random.nextInt(3) == 0 ? pick(KEYWORDS) : name.toString().strip());
    }
    return new ArrayList<>(names);
  }

  private NcType type() {
    List<NcType> types = Arrays.stream(NcType.values()).filter(format::supports).toList();
    return random.nextInt(5) == 0 ? NcType.CHAR : pick(types);
  }

  private NcAttribute attribute(String name) {
    return attribute(name, type(), random.nextInt(lossless ? 1 : 0, 12));
  }

  private NcAttribute attribute(String name, NcType type, int length) {
    boolean endsInLetter = lossless && type == NcType.CHAR;
    LongUnaryOperator bits = i -> endsInLetter && i == length - 1 ? 'z' : value(type);
    return NcAttribute.ofBytes(name, type, encode(type, length, bits, ByteOrder.BIG_ENDIAN));
  }

  private long element(NcVariable variable) {
    NcType type = variable.type();
    long fill = variable.fillBits();
    if (random.nextInt(8) == 0) {
      return lossless ? fill : fill + random.nextInt(-3, 4);
    }
    long value = value(type);
    boolean nearFill = type.isFloating() && type.toDouble(value) == type.toDouble(fill);
    return lossless && nearFill ? fill : value;
  }

  private long value(NcType type) {
    return switch (type) {
      case CHAR -> random.nextBoolean() ? random.nextInt(256) : AWKWARD_BYTES[random.nextInt(10)];
      case FLOAT -> Float.floatToIntBits((float) real());
      case DOUBLE -> Double.doubleToLongBits(real());
      default ->
          random.nextInt(8) == 0
              ? (1L << (type.size() * 8 - 1)) - random.nextInt(2)
              : random.nextLong() >> random.nextInt(64);
    };
  }

  private double real() {
    double size =
        switch (random.nextInt(5)) {
          case 0 -> AWKWARD_REALS[random.nextInt(AWKWARD_REALS.length)];
          case 1 -> Double.longBitsToDouble(random.nextLong());
          case 2 -> Float.intBitsToFloat(random.nextInt());
          case 3 -> random.nextInt(1 << 22) / 16.0;
          default -> random.nextDouble() * Math.pow(10, random.nextInt(-7, 18));
        };
    return random.nextBoolean() ? size : -size;
  }

  private static byte[] encode(NcType type, int count, LongUnaryOperator bits, ByteOrder order) {
    byte[] bytes = new byte[count * type.size()];
    for (int i = 0; i < count; i++) {
      long value = bits.applyAsLong(i);
      for (int b = 0; b < type.size(); b++) {
        int place = order == ByteOrder.BIG_ENDIAN ? type.size() - 1 - b : b;
        bytes[i * type.size() + place] = (byte) (value >>> (8 * b));
      }
    }
    return bytes;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private char pick(String choices) {
    return choices.charAt(random.nextInt(choices.length()));
  }
}
