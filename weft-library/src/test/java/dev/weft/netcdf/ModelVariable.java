package dev.weft.netcdf;

import dev.weft.datatype.Datatype;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;

/// A variable as a map from row-major index to value, and random selections of it.
final class ModelVariable {
  /// A selection, and the indices that it stands for, in order.
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Pick(Selection selection, long[] indices) {}

  final Map<Long, Byte> values = new HashMap<>();
  final NcType type;
  final boolean record;
  final long perRecord;
  final long fillBits;
  String name;
  private final long[] lengths;

  ModelVariable(NcVariable definition) {
    name = definition.name();
    type = definition.type();
    record = definition.isRecord();
    fillBits =
        definition.attribute("_FillValue").isPresent() ? bits((byte) 111) : type.defaultFillBits();
    lengths = definition.dimensions().stream().mapToLong(NcDimension::length).toArray();
    perRecord = Arrays.stream(lengths).filter(length -> length > 0).reduce(1, (a, b) -> a * b);
  }

  /// The stored bits of an element.
  long bitsAt(long index) {
    Byte value = values.get(index);
    return value == null ? fillBits : bits(value);
  }

  long bits(byte value) {
    return bits(type, value);
  }

  static long bits(NcType type, byte value) {
    return switch (type) {
      case FLOAT -> Float.floatToIntBits(value);
      case DOUBLE -> Double.doubleToLongBits(value);
      default -> value;
    };
  }

  /// Puts the variable's bytes, with their padding, where the format says.
  void paint(ByteBuffer image, long begin, long recordSize, long records) {
    int width = type.size();
    long data = perRecord * width;
    long padded = record && recordSize == data ? data : (data + 3) / 4 * 4;
    for (long r = 0; r < (record ? records : 1); r++) {
      for (long i = 0; i < padded / width; i++) {
        long bits = i < perRecord ? bitsAt(r * perRecord + i) : fillBits;
        for (int b = 0; b < width; b++) {
          image.put(
              (int) (begin + r * recordSize + i * width + b),
              (byte) (bits >> (8 * (width - 1 - b))));
        }
      }
    }
  }

  /// A selection within the first `records`. The file has `present` records now.
  Pick pick(Random random, long records, long present, long recordSize) {
    long total = record ? records * perRecord : perRecord;
    if (total == 0 || random.nextInt(8) == 0) {
      return new Pick(Selection.none(), new long[0]);
    }
    long[] shape = Arrays.stream(lengths).map(length -> length == 0 ? records : length).toArray();
    return switch (random.nextInt(9)) {
      case 0 ->
          new Pick(
              Selection.all(), LongStream.range(0, record ? present * perRecord : total).toArray());
      case 1 -> list(random, shape);
      case 2 -> runs(random, total);
      case 3 -> {
        long[] indices = random.longs(random.nextInt(12), 0, total).toArray();
        yield new Pick(Selection.indices(indices), indices);
      }
      case 4 -> {
        long[] indices = random.longs(random.nextInt(6), 0, total).toArray();
        long[] offsets =
            Arrays.stream(indices)
                .map(i -> i / perRecord * recordSize + i % perRecord * type.size())
                .toArray();
        yield new Pick(Selection.of(Datatype.hindexedBlock(1, offsets, type.datatype())), indices);
      }
      case 5 -> record ? inRecord(random, shape) : box(random, shape);
      default -> box(random, shape);
    };
  }

  /// One of `ranks` parts of a record, or of a fixed variable, that together cover it.
  Pick share(int rank, int ranks, long inRecord, boolean cyclic) {
    long first = record ? inRecord * perRecord : 0;
    long[] indices =
        LongStream.range(0, perRecord)
            .filter(i -> (cyclic ? i % ranks : i * ranks / perRecord) == rank)
            .map(i -> first + i)
            .toArray();
    return new Pick(Selection.indices(indices), indices);
  }

  private Pick inRecord(Random random, long[] shape) {
    long r = random.nextLong(shape[0]);
    Pick inner =
        random.nextBoolean()
            ? runs(random, perRecord)
            : box(random, Arrays.copyOfRange(shape, 1, shape.length));
    return new Pick(
        inner.selection.inRecord(r),
        Arrays.stream(inner.indices).map(i -> i + r * perRecord).toArray());
  }

  private static Pick runs(Random random, long total) {
    long[] firsts = random.longs(1 + random.nextInt(4), 0, total).toArray();
    long[] counts =
        Arrays.stream(firsts).map(first -> random.nextLong(total - first + 1)).toArray();
    var indices = LongStream.builder();
    for (int i = 0; i < firsts.length; i++) {
      LongStream.range(firsts[i], firsts[i] + counts[i]).forEach(indices);
    }
    return new Pick(Selection.runs(firsts, counts), indices.build().toArray());
  }

  private static Pick list(Random random, long[] shape) {
    List<Pick> parts = new ArrayList<>();
    for (int left = random.nextInt(4); left >= 0; left--) {
      parts.add(box(random, shape));
    }
    return new Pick(
        Selection.of(parts.stream().map(Pick::selection).toList()),
        parts.stream().flatMapToLong(part -> Arrays.stream(part.indices)).toArray());
  }

  private static Pick box(Random random, long[] shape) {
    long[] start = new long[shape.length];
    long[] count = new long[shape.length];
    long[] stride = new long[shape.length];
    long[] indices = {0};
    for (int d = 0; d < shape.length; d++) {
      boolean whole = random.nextInt(3) == 0;
      long first = whole ? 0 : random.nextLong(shape[d]);
      long apart = whole || random.nextBoolean() ? 1 : 1 + random.nextInt(3);
      long many = whole ? shape[d] : 1 + random.nextLong((shape[d] - 1 - first) / apart + 1);
      long length = shape[d];
      start[d] = first;
      count[d] = many;
      stride[d] = apart;
      indices =
          Arrays.stream(indices)
              .flatMap(
                  outer -> LongStream.range(0, many).map(i -> outer * length + first + i * apart))
              .toArray();
    }
    return new Pick(Selection.at(start).count(count).stride(stride), indices);
  }
}
