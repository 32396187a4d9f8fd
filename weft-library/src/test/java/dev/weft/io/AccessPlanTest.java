package dev.weft.io;

import static dev.weft.datatype.Datatype.FLOAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weft.Weft;
import dev.weft.comm.Grid;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.Distribution;
import dev.weft.io.AccessPlan.Load;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessPlanTest {
  @TempDir Path folder;

  private static IntFunction<Datatype> cube(int ranks, long side) {
    Distribution split = Distribution.block();
    int[] grid = Grid.balance(ranks, 0, 0, 0);
    return rank ->
        Datatype.darray(
            ranks,
            rank,
            new long[] {side, side, side},
            new Distribution[] {split, split, split},
            grid,
            FLOAT);
  }

  @ParameterizedTest
  @CsvSource({
    "12, 60, AGGREGATORS, cb_nodes=3;cb_buffer_size=50000",
    "8, 50, AGGREGATORS, cb_nodes=2;cb_buffer_size=8192;romio_cb_fr_type=30000",
    "3, 60, EACH_RANK, ind_wr_buffer_size=50000",
    "4, 8, RANK_ZERO, cb_nodes=2"
  })
  void countsWhatARealWriteDoes(int ranks, long side, AccessPlan.Method method, String text) {
    Hints hints = Hints.parse(text + ";weft_file_system=tmpfs").withMessages();
    AccessPlan plan = AccessPlan.ofWrite(ranks, ranks, hints, cube(ranks, side));
    assertThat(plan.method()).isEqualTo(method);
    Weft.run(
        ranks,
        comm -> {
          try (var file = RawFiles.readWrite(comm, folder.resolve("cube"), hints)) {
            Datatype mine = cube(ranks, side).apply(comm.rank());
            file.setView(0, FLOAT, mine);
            long before = file.statistics().messages();
            file.writeAll(Buf.of(new byte[(int) mine.size()]));
            FileStatistics real = file.statistics();
            Load planned = plan.ranks().get(comm.rank());
            assertThat(real.dataBytes()).isEqualTo(planned.dataBytes());
            assertThat(real.writeCalls()).isEqualTo(planned.ioCalls());
            assertThat(real.peakBufferBytes()).isLessThanOrEqualTo(planned.bufferBytes());
            if (comm.rank() % 2
                == 1) { // a leaf of the tree, which sends one message in each agreement
              assertThat(
                      real.messages() - before - planned.layoutMessages() - planned.dataMessages())
                  .isBetween(1L, 3L);
            }
          }
        });
  }

  @Test
  void layoutsAndMemoryOfAClientDoNotGrowWithTheArray() {
    Load small = busiestClient(1024);
    Load large = busiestClient(4096);
    assertThat(List.of(large.layoutMessages(), large.layoutBytes()))
        .containsExactly(small.layoutMessages(), small.layoutBytes());
    assertThat(large.bufferBytes()).isLessThanOrEqualTo(8 << 20);
    assertThat(large.dataBytes()).isEqualTo(64 * small.dataBytes());
  }

  @ParameterizedTest
  @CsvSource({"disable, 3840", "automatic, 2"})
  void countsTheCallsForWindowsWithHoles(String sieving, long calls) {
    Hints hints =
        Hints.parse(
            "weft_file_system=local;ind_wr_buffer_size=4m;romio_cb_write=disable;romio_ds_write="
                + sieving);
    IntFunction<Datatype> columns =
        rank ->
            Datatype.subarray(
                new long[] {3840, 128}, new long[] {3840, 32}, new long[] {0, 32L * rank}, FLOAT);
    assertThat(AccessPlan.ofWrite(4, 4, hints, columns).ranks())
        .allSatisfy(load -> assertThat(load.ioCalls()).isCloseTo(calls, within(calls / 1000)));
    Weft.run(
        4,
        comm -> {
          try (var file = RawFiles.readWrite(comm, folder.resolve("columns"), hints)) {
            file.setView(0, FLOAT, columns.apply(comm.rank()));
            file.writeAll(Buf.of(new float[3840 * 32]));
            assertThat(file.statistics().writeCalls()).isEqualTo(calls);
          }
        });
  }

  @Test
  void anEstimateSendsNoMoreThanARankHas() {
    AccessPlan plan = AccessPlan.ofWrite(512, 32, Hints.none(), cube(512, 32_768));
    assertThat(plan.exact()).isFalse();
    assertThat(plan.ranks().stream().filter(load -> load.rounds() == 0))
        .hasSize(496)
        .allSatisfy(load -> {
          assertThat(load.dataBytes()).isEqualTo(plan.bytes() / 512);
          assertThat(load.bufferBytes()).isBetween(1L, 2 * plan.window());
        });
  }

  @Test
  void smallPiecesOfOneNodeCrossTheNetworkTogether() {
    AccessPlan plan =
        AccessPlan.ofWrite(
            64,
            16,
            Hints.none(),
            rank ->
                Datatype.hindexedBlock(
                    1, new long[] {4L * rank}, Datatype.vector(1000, 1, 64, FLOAT)));
    assertThat(plan.realms()).hasSize(4).allMatch(realm -> realm.clients() == 4);
  }

  private static Load busiestClient(long side) {
    return AccessPlan.ofWrite(512, 32, Hints.none(), cube(512, side)).ranks().stream()
        .filter(load -> load.rounds() == 0)
        .max(Comparator.comparingLong(Load::layoutMessages))
        .orElseThrow();
  }
}
