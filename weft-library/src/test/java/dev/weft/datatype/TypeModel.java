package dev.weft.datatype;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;

/// A datatype beside its type map, which is written out entry by entry as the MPI standard does.
record TypeModel(Datatype type, List<Entry> entries, List<Long> lowerMarks, List<Long> upperMarks) {
  /// @param word the width of the numbers in the element, which is its alignment too
  record Entry(Datatype basic, long displacement, int width, int word) {}

  private static final List<TypeModel> BASICS =
      List.of(
          basic(Datatype.BYTE, 1, 1),
          basic(Datatype.CHAR, 1, 1),
          basic(Datatype.SHORT, 2, 2),
          basic(Datatype.INT, 4, 4),
          basic(Datatype.FLOAT, 4, 4),
          basic(Datatype.DOUBLE, 8, 8),
          basic(Datatype.ULONG, 8, 8),
          basic(Datatype.FLOAT_COMPLEX, 8, 4),
          basic(Datatype.DOUBLE_COMPLEX, 16, 8),
          of(
              Datatype.SHORT_INT,
              new Entry(Datatype.SHORT, 0, 2, 2),
              new Entry(Datatype.INT, 4, 4, 4)),
          of(
              Datatype.DOUBLE_INT,
              new Entry(Datatype.DOUBLE, 0, 8, 8),
              new Entry(Datatype.INT, 8, 4, 4)));

  private static TypeModel basic(Datatype type, int width, int word) {
    return of(type, new Entry(type, 0, width, word));
  }

  private static TypeModel of(Datatype type, Entry... entries) {
    return new TypeModel(
        type, new ArrayList<>(List.of(entries)), new ArrayList<>(), new ArrayList<>());
  }

  long trueLowerBound() {
    return entries.stream().mapToLong(Entry::displacement).min().orElse(0);
  }

  long trueUpperBound() {
    return entries.stream().mapToLong(e -> e.displacement + e.width).max().orElse(0);
  }

  long lowerBound() {
    return lowerMarks.stream().min(Long::compare).orElseGet(this::trueLowerBound);
  }

  long extent() {
    int alignment = entries.stream().mapToInt(Entry::word).max().orElse(1);
    long padded = Math.ceilDiv(trueUpperBound() - trueLowerBound(), alignment) * alignment;
    return upperMarks.stream().max(Long::compare).map(mark -> mark - lowerBound()).orElse(padded);
  }

  /// The entries of `count` items in a row.
  List<Entry> entries(long count) {
    return of(type).place(this, 0, count).entries;
  }

  private TypeModel place(TypeModel item, long displacement, long count) {
    long extent = item.extent();
    for (long i = 0; i < count; i++) {
      long shift = displacement + i * extent;
      item.entries.forEach(
          e -> entries.add(new Entry(e.basic, e.displacement + shift, e.width, e.word)));
      item.lowerMarks.forEach(mark -> lowerMarks.add(mark + shift));
      item.upperMarks.forEach(mark -> upperMarks.add(mark + shift));
    }
    return this;
  }

  private TypeModel marked(long lowerBound, long extent) {
    return new TypeModel(type, entries, List.of(lowerBound), List.of(lowerBound + extent));
  }

  static TypeModel random(RandomGenerator random, int depth) {
    if (depth == 0) {
      return BASICS.get(random.nextInt(BASICS.size()));
    }
    TypeModel item = random(random, depth - 1);
    if (item.entries.size() > 200) {
      return item;
    }
    return switch (random.nextInt(8)) {
      case 0 -> {
        int count = random.nextInt(6);
        yield of(Datatype.contiguous(count, item.type)).place(item, 0, count);
      }
      case 1 -> vector(random, item);
      case 2 -> indexed(random, item);
      case 3 -> struct(random, depth);
      case 4 -> {
        long lowerBound = random.nextLong(-9, 9);
        long extent = random.nextLong(-9, 40);
        yield of(item.type.resized(lowerBound, extent))
            .place(item, 0, 1)
            .marked(lowerBound, extent);
      }
      case 5 -> strided(random, item);
      case 6 -> subarray(random, item);
      default -> darray(random, item);
    };
  }

  private static TypeModel vector(RandomGenerator random, TypeModel item) {
    int count = random.nextInt(6);
    int length = random.nextInt(4);
    int stride = random.nextInt(-5, 30);
    boolean inBytes = random.nextBoolean();
    var model =
        of(
            inBytes
                ? Datatype.hvector(count, length, stride, item.type)
                : Datatype.vector(count, length, stride, item.type));
    for (long i = 0; i < count; i++) {
      model.place(item, i * stride * (inBytes ? 1 : item.extent()), length);
    }
    return model;
  }

  private static TypeModel indexed(RandomGenerator random, TypeModel item) {
    int blocks = random.nextInt(14);
    long[] lengths = random.longs(blocks, 0, 4).toArray();
    long[] displacements = random.longs(blocks, -8, 30).toArray();
    int form = random.nextInt(4);
    int common = random.nextInt(3);
    if (form >= 2) {
      Arrays.fill(lengths, common);
    }
    var model =
        of(
            switch (form) {
              case 0 -> Datatype.indexed(lengths, displacements, item.type);
              case 1 -> Datatype.hindexed(lengths, displacements, item.type);
              case 2 -> Datatype.indexedBlock(common, displacements, item.type);
              default -> Datatype.hindexedBlock(common, displacements, item.type);
            });
    for (int i = 0; i < blocks; i++) {
      model.place(item, displacements[i] * (form % 2 == 0 ? item.extent() : 1), lengths[i]);
    }
    return model;
  }

  private static TypeModel struct(RandomGenerator random, int depth) {
    int count = random.nextInt(5);
    long[] lengths = random.longs(count, 0, 4).toArray();
    long[] displacements = random.longs(count, -20, 200).toArray();
    var members = new TypeModel[count];
    Arrays.setAll(members, _ -> random(random, random.nextInt(depth)));
    var model =
        of(
            Datatype.struct(
                lengths,
                displacements,
                Arrays.stream(members).map(TypeModel::type).toArray(Datatype[]::new)));
    for (int i = 0; i < count; i++) {
      model.place(members[i], displacements[i], lengths[i]);
    }
    return model;
  }

  private static TypeModel strided(RandomGenerator random, TypeModel item) {
    long[] counts = random.longs(random.nextInt(4), 0, 5).toArray();
    long[] strides = random.longs(counts.length, -4, 9).toArray();
    var model = of(Datatype.strided(counts, strides, item.type));
    for (long[] index : indices(counts, ArrayOrder.ROW_MAJOR)) {
      long elements = 0;
      for (int d = 0; d < index.length; d++) {
        elements += index[d] * strides[d];
      }
      model.place(item, elements * item.extent(), 1);
    }
    return model;
  }

  private static TypeModel subarray(RandomGenerator random, TypeModel item) {
    long[] sizes = random.longs(random.nextInt(1, 4), 1, 6).toArray();
    long[] subsizes =
        Arrays.stream(sizes).map(size -> Math.min(size, random.nextLong(6))).toArray();
    var starts = new long[sizes.length];
    Arrays.setAll(starts, d -> random.nextLong(sizes[d] - subsizes[d] + 1));
    ArrayOrder order = random.nextInt(2) == 0 ? ArrayOrder.ROW_MAJOR : ArrayOrder.COLUMN_MAJOR;
    return picked(
        Datatype.subarray(sizes, subsizes, starts, order, item.type),
        item,
        sizes,
        order,
        (d, i) -> i >= starts[d] && i < starts[d] + subsizes[d]);
  }

  private static TypeModel darray(RandomGenerator random, TypeModel item) {
    long[] sizes = random.longs(random.nextInt(1, 4), 0, 9).toArray();
    int[] grid = random.ints(sizes.length, 1, 4).toArray();
    var place = new int[sizes.length];
    var blocks = new long[sizes.length];
    var distributions = new Distribution[sizes.length];
    int ranks = 1;
    int rank = 0;
    for (int d = 0; d < sizes.length; d++) {
      int form = random.nextInt(grid[d] == 1 ? 4 : 3);
      long even = Math.max(1, Math.ceilDiv(sizes[d], grid[d]));
      blocks[d] = form == 1 ? even + random.nextInt(3) : form == 2 ? random.nextInt(1, 4) : even;
      distributions[d] =
          List.of(
                  Distribution.block(),
                  Distribution.block(blocks[d]),
                  Distribution.cyclic(blocks[d]),
                  Distribution.none())
              .get(form);
      place[d] = random.nextInt(grid[d]);
      ranks *= grid[d];
      rank = rank * grid[d] + place[d];
    }
    ArrayOrder order = random.nextInt(2) == 0 ? ArrayOrder.ROW_MAJOR : ArrayOrder.COLUMN_MAJOR;
    return picked(
        Datatype.darray(ranks, rank, sizes, distributions, grid, order, item.type),
        item,
        sizes,
        order,
        (d, i) -> i / blocks[d] % grid[d] == place[d]);
  }

  private interface Choice {
    boolean takes(int dimension, long index);
  }

  private static TypeModel picked(
      Datatype type, TypeModel item, long[] sizes, ArrayOrder order, Choice choice) {
    var model = of(type);
    long extent = item.extent();
    long displacement = 0;
    for (long[] index : indices(sizes, order)) {
      boolean taken = true;
      for (int d = 0; d < index.length; d++) {
        taken &= choice.takes(d, index[d]);
      }
      model.place(item, displacement, taken ? 1 : 0);
      displacement += extent;
    }
    return model.marked(0, displacement);
  }

  private static List<long[]> indices(long[] sizes, ArrayOrder order) {
    var all = new ArrayList<long[]>();
    for (long flat = 0; flat < Arrays.stream(sizes).reduce(1, (a, b) -> a * b); flat++) {
      var index = new long[sizes.length];
      long rest = flat;
      for (int i = 0; i < sizes.length; i++) {
        int d = order == ArrayOrder.COLUMN_MAJOR ? i : sizes.length - 1 - i;
        index[d] = rest % sizes[d];
        rest /= sizes[d];
      }
      all.add(index);
    }
    return all;
  }
}
