package dev.weft.io.transfer;

import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.LayoutBuilder;
import dev.weft.io.plan.Order;
import dev.weft.io.plan.Runs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// File runs in any order, put into the ascending form that pieces need. Made once, and then used
/// with any memory at any offset, by any thread.
public final class Arrangement {
  /// Each ascends. Together, in order, they are the caller's data unless it is `permuted`.
  private final List<Layout> stretches;

  /// For a single sorted stretch: where in the caller's data each of its stored bytes is.
  private final @Nullable Layout permuted;

  /// `permuted` for memory whose elements have another width.
  private final Map<Integer, Layout> rescaled;

  private Arrangement(List<Layout> stretches, @Nullable Layout permuted) {
    this.stretches = stretches;
    this.permuted = permuted;
    rescaled = permuted == null ? Map.of() : new ConcurrentHashMap<>();
  }

  /// Layouts that each ascend, and follow each other in the caller's data.
  public static Arrangement of(List<Layout> stretches) {
    return new Arrangement(stretches, null);
  }

  /// Sorts the runs of a layout, which must not have negative offsets. If they overlap, they stay
  /// in the order given, which is what makes the later one win.
  public static Arrangement of(Layout layout) {
    if (layout.ascending()) {
      return of(List.of(layout));
    }
    var runs = new Runs((int) Math.min(layout.runCount(), 1 << 24));
    layout.walk(0, 0, layout.size(), runs);
    Order order = runs.sorted();
    var file = new LayoutBuilder(runs.count());
    var data = new LayoutBuilder(runs.count());
    long end = 0;
    for (int place = 0; place < order.count(); place++) {
      long offset = order.offset(place);
      if (offset < end) {
        return inOrderGiven(runs);
      }
      int run = order.index(place);
      end = offset + runs.length(run);
      file.add(offset, runs.length(run));
      data.add(runs.position(run), runs.length(run));
    }
    return new Arrangement(List.of(file.build()), data.build());
  }

  /// Leaves the runs unsorted, in as many ascending stretches as that takes.
  public static Arrangement inOrderGiven(Runs runs) {
    List<Layout> stretches = new ArrayList<>();
    for (int from = 0, to; from < runs.count(); from = to) {
      to = runs.endOfAscent(from);
      stretches.add(runs.toLayout(from, to));
    }
    return of(stretches);
  }

  /// Adds the pieces that move all of `memory`, with the runs counted from the file offset `base`.
  /// Elements are `memoryWidth` bytes wide in memory.
  public void addPieces(
      List<Piece> pieces,
      long base,
      Region memory,
      int memoryWidth,
      Conversion conversion,
      Piece.@Nullable Origin origin) {
    Region data = permuted == null ? memory : permute(permuted, memory, memoryWidth, conversion);
    long skip = 0;
    for (int i = 0; i < stretches.size(); i++) {
      Layout file = stretches.get(i);
      if (file.size() > 0) {
        pieces.add(new Piece(file, base, 0, file.size(), data, skip, conversion, origin));
        skip += file.size();
      }
    }
  }

  private Region permute(Layout stored, Region memory, int memoryWidth, Conversion conversion) {
    int storedWidth = (int) conversion.storedBytes(memoryWidth);
    Layout order =
        memoryWidth == storedWidth
            ? stored
            : rescaled.computeIfAbsent(memoryWidth, _ -> rescale(stored, storedWidth, memoryWidth));
    Layout layout = memory.layout();
    if (layout.contiguous()) {
      return memory.moved(layout.low(), order);
    }
    var composed = new Runs(0);
    order.walk(
        0,
        0,
        order.size(),
        (position, length, count, stride) -> {
          for (long i = 0; i < count; i++) {
            layout.walk(0, position + i * stride, position + i * stride + length, composed);
          }
        });
    return memory.withLayout(composed.toLayout());
  }

  private static Layout rescale(Layout layout, int from, int to) {
    var scaled = new Runs(0);
    layout.walk(
        0,
        0,
        layout.size(),
        (offset, length, count, stride) ->
            scaled.strided(offset / from * to, length / from * to, count, stride / from * to));
    return scaled.toLayout();
  }
}
