package dev.weft.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.cli.support.Parcels.Item;
import dev.weft.cli.support.Parcels.Piece;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ParcelsTest {
  private static final List<NcType> TYPES = List.of(NcType.values());

  private final Random random = new Random(1);

  @Test
  void eachElementIsDealtOnceAndPiecesNeverShareMemory() throws IOException {
    for (int trial = 0; trial < 300; trial++) {
      List<Item> items = randomItems();
      var parcels = new Parcels(items, 1 + random.nextInt(400));
      List<int[]> visits =
          items.stream().map(item -> new int[(int) item.bytesFrom(0) / width(item)]).toList();
      for (int ranks = 1 + random.nextInt(4), rank = 0; rank < ranks; rank++) {
        parcels.deal("test", rank, ranks, parcel -> visit(parcel, parcels, items, visits));
      }
      assertThat(visits).allSatisfy(counts -> assertThat(counts).containsOnly(1));
    }
  }

  private static void visit(
      List<Piece> parcel, Parcels parcels, List<Item> items, List<int[]> visits) {
    var buffer = MemorySegment.ofArray(new byte[(int) parcels.bufferBytes()]);
    long end = 0;
    for (Piece piece : parcel) {
      MemorySegment slice = piece.slice(buffer);
      assertThat(slice.address()).isGreaterThanOrEqualTo(end);
      end = slice.address() + slice.byteSize();
      for (int i = 0; i < slice.byteSize() / width(items.get(piece.item())); i++) {
        visits.get(piece.item())[(int) piece.firstElement() + i]++;
      }
    }
  }

  private static int width(Item item) {
    return item.variable().type().size();
  }

  private List<Item> randomItems() {
    int records = 1 + random.nextInt(9);
    Schema.Builder schema = Schema.builder().unlimited("t");
    for (int length = 1; length <= 5; length++) {
      schema.dimension("d" + length, length);
    }
    for (int v = random.nextInt(6); v >= 0; v--) {
      var shape = new ArrayList<>(random.nextBoolean() ? List.of("t") : List.<String>of());
      random.ints(random.nextInt(4), 1, 6).forEach(length -> shape.add("d" + length));
      NcType type = TYPES.get(random.nextInt(TYPES.size()));
      schema.variable("v" + v, type, shape.toArray(String[]::new));
    }
    return schema.build().variables().stream()
        .map(variable -> Item.whole(variable, records))
        .toList();
  }
}
