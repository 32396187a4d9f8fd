package dev.weft.datatype.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/// A layout beside the offset of each of its bytes.
public final class RandomLayout {
  public final Layout layout;
  public final int[] offsets;

  private RandomLayout(Layout layout, IntStream offsets) {
    this.layout = layout;
    this.offsets = offsets.toArray();
  }

  public static RandomLayout run(int offset, int length) {
    return new RandomLayout(Layout.run(offset, length), IntStream.range(offset, offset + length));
  }

  public RandomLayout repeat(int count, int stride) {
    return new RandomLayout(
        layout.repeat(count, stride),
        IntStream.range(0, count * offsets.length)
            .map(i -> offsets[i % offsets.length] + i / offsets.length * stride));
  }

  public RandomLayout shift(int bytes) {
    return new RandomLayout(
        layout.shift(bytes), Arrays.stream(offsets).map(offset -> offset + bytes));
  }

  public int low() {
    return Arrays.stream(offsets).min().orElse(0);
  }

  public int high() {
    return Arrays.stream(offsets).max().orElse(-1) + 1;
  }

  /// No byte appears twice. Runs have a multiple of `grain` bytes, and at most `longest` grains.
  public static RandomLayout of(
      RandomGenerator random, int depth, int grain, int longest, boolean ascending) {
    if (depth == 0) {
      return run(random.nextInt(-20, 20), grain * random.nextInt(1, longest + 1));
    }
    int form = random.nextInt(4);
    if (form == 0) {
      return table(random, random.nextInt(24), grain, longest, ascending);
    }
    if (form == 1) {
      var parts = new ArrayList<RandomLayout>();
      int end = 0;
      for (int i = random.nextInt(5); i > 0; i--) {
        RandomLayout part = of(random, random.nextInt(depth), grain, longest, ascending);
        part = part.shift(end - part.low() + random.nextInt(3));
        end = Math.max(end, part.high());
        parts.add(ascending ? parts.size() : random.nextInt(parts.size() + 1), part);
      }
      return new RandomLayout(
          Layout.concat(parts.stream().map(part -> part.layout).toList()),
          parts.stream().flatMapToInt(part -> Arrays.stream(part.offsets)));
    }
    RandomLayout item = of(random, depth - 1, grain, longest, ascending);
    int stride = item.high() - item.low() + random.nextInt(4);
    return item.repeat(
        random.nextInt(1, item.offsets.length > 500 ? 4 : 24),
        ascending || random.nextBoolean() ? stride : -stride);
  }

  /// Up to `count` runs with small gaps.
  public static RandomLayout table(
      RandomGenerator random, int count, int grain, int longest, boolean ascending) {
    var offsets = new long[count];
    var lengths = new long[count];
    long end = random.nextInt(-20, 20);
    for (int i = 0; i < count; i++) {
      int other = ascending ? i : random.nextInt(i + 1);
      offsets[i] = offsets[other];
      lengths[i] = lengths[other];
      offsets[other] = end + random.nextInt(4);
      lengths[other] = (long) grain * random.nextInt(longest + 1);
      end = offsets[other] + lengths[other];
    }
    return new RandomLayout(
        Layout.runs(offsets, lengths, count),
        IntStream.range(0, count)
            .flatMap(i -> IntStream.range((int) offsets[i], (int) (offsets[i] + lengths[i]))));
  }
}
