package dev.weft.datatype.layout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LayoutTest {
  private static void forRandomLayouts(BiConsumer<RandomLayout, Random> check) {
    var random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      check.accept(
          RandomLayout.of(random, i % 5, 1 << random.nextInt(3), 4, random.nextBoolean()), random);
    }
  }

  private static int[] walked(Layout layout, long from, long to) {
    var offsets = IntStream.builder();
    layout.walk(
        0,
        from,
        to,
        (offset, length, count, stride) -> {
          assertTrue(length > 0 && count > 0);
          for (long i = 0; i < count * length; i++) {
            offsets.add((int) (offset + i / length * stride + i % length));
          }
        });
    return offsets.build().toArray();
  }

  @Test
  void measuresMatchTheListOfBytes() {
    forRandomLayouts((model, _) -> {
      int[] offsets = model.offsets;
      assertEquals(offsets.length, model.layout.size());
      assertEquals(model.low(), model.layout.low());
      assertEquals(model.high(), model.layout.high());
      assertEquals(
          IntStream.range(1, offsets.length).allMatch(i -> offsets[i] > offsets[i - 1]),
          model.layout.ascending());
      int[] runStarts =
          IntStream.range(0, offsets.length)
              .filter(i -> i == 0 || offsets[i] != offsets[i - 1] + 1)
              .toArray();
      assertTrue(runStarts.length <= model.layout.runCount());
      assertEquals(runStarts.length <= 1, model.layout.contiguous());
      assertTrue(Arrays.stream(runStarts).allMatch(start -> start % model.layout.grain() == 0));
    });
  }

  @Test
  void walkingAndSeekingWorkFromAnyPosition() {
    forRandomLayouts((model, random) -> {
      for (int i = 0; i < 8 && model.offsets.length > 0; i++) {
        int from = random.nextInt(model.offsets.length);
        int to = random.nextInt(from, model.offsets.length + 1);
        assertArrayEquals(
            Arrays.copyOfRange(model.offsets, from, to), walked(model.layout, from, to));
        assertEquals(model.offsets[from], model.layout.offsetAt(from));
        int adjacent = (int) model.layout.adjacentFrom(from);
        assertEquals(model.offsets[from] + adjacent - 1, model.offsets[from + adjacent - 1]);
        if (model.layout.ascending()) {
          int offset = random.nextInt(model.low() - 2, model.high() + 2);
          assertEquals(
              Arrays.stream(model.offsets).filter(o -> o < offset).count(),
              model.layout.positionAt(offset));
        }
      }
    });
  }

  @Test
  void theWireFormGivesAnEqualLayoutBack() {
    forRandomLayouts((model, _) -> {
      var wire = ByteBuffer.allocate(LayoutCodec.bytes(model.layout));
      LayoutCodec.write(model.layout, wire);
      assertEquals(0, wire.remaining());
      Layout read = LayoutCodec.read(wire.flip());
      assertEquals(0, wire.remaining());
      assertThat(read).isEqualTo(model.layout).hasSameHashCodeAs(model.layout);
      assertArrayEquals(model.offsets, walked(read, 0, read.size()));
    });
  }

  @Test
  void regularPatternsReduceToOneForm() {
    Layout pairs = Layout.run(8, 2).repeat(6, 4);
    assertThat(
            Layout.runs(
                new long[] {8, 12, 16, 20, 24, 28, 29}, new long[] {2, 2, 2, 2, 2, 1, 1}, 7))
        .isEqualTo(pairs);
    assertThat(Layout.run(0, 2).repeat(3, 4).repeat(2, 12).shift(8)).isEqualTo(pairs);
    Layout half = Layout.run(8, 2).repeat(3, 4);
    assertThat(Layout.concat(List.of(half, Layout.EMPTY, half.shift(12)))).isEqualTo(pairs);
    assertThat(pairs.shift(1)).isNotEqualTo(pairs);
    assertThat(pairs.shift(1).sameShape(pairs)).isTrue();
    assertThat(LayoutCodec.bytes(Layout.run(0, 1).repeat(1_000_000_000, 2))).isLessThan(64);
  }
}
