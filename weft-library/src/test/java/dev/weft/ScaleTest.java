package dev.weft;

import static dev.weft.datatype.Datatype.FLOAT;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.io.FileStatistics;
import dev.weft.io.Hints;
import dev.weft.io.ParallelFile;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.Selection;
import dev.weft.testing.Outside;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Large data and many ranks.
public class ScaleTest {
  private static final Duration LIMIT = Duration.ofSeconds(110);

  @TempDir Path folder;

  /// The JVM has 16 MiB a rank, half on the heap and half off it. The data lies outside both.
  @ParameterizedTest
  @ValueSource(strings = {"weft_messages=automatic", "weft_messages=enable;romio_cb_read=enable"})
  void cyclicGibibyteNeedsLittleMemory(String hints) {
    List<String> java =
        Outside.java(ScaleTest.class, "-Xmx16m", "-XX:MaxDirectMemorySize=16m", "-XX:+UseSerialGC");
    Outside.run(LIMIT, java, folder.resolve("cyclic.nc"), hints).succeeded();
  }

  public static void main(String[] arguments) {
    long each = 1 << 27;
    Schema schema =
        Schema.builder().dimension("x", 2 * each).variable("v", NcType.INT, "x").build();
    Weft.run(
        2,
        comm -> {
          try (Arena arena = Arena.ofShared();
              var file =
                  NcFile.create(comm, Path.of(arguments[0]), schema, Hints.parse(arguments[1]))) {
            MemorySegment data = arena.allocate(4 * each, 8);
            Selection mine = Selection.at(comm.rank()).count(each).stride(2);
            mark(data, comm.rank() + 1);
            file.variable("v").writeAll(mine, Buf.of(data, each, Datatype.INT));
            mark(data, 0);
            file.variable("v").readAll(mine, Buf.of(data, each, Datatype.INT));
            requireMarks(data, comm.rank() + 1);
          }
        });
  }

  @Test
  void variableOfMoreThanFourGibibytesMovesInOneCall() {
    long each = (1L << 30) + 1000;
    Path path = folder.resolve("huge.nc");
    Schema schema =
        Schema.builder()
            .dimension("rank", 2)
            .dimension("x", each)
            .variable("v", NcType.SHORT, "rank", "x")
            .variable("after", NcType.INT)
            .build();
    Weft.run(
        2,
        comm -> {
          try (Arena arena = Arena.ofShared();
              var file = NcFile.create(comm, path, schema)) {
            MemorySegment data = arena.allocate(2 * each, 8);
            Selection mine = Selection.at(comm.rank(), 0).count(1, each);
            mark(data, comm.rank() + 1);
            data.set(ValueLayout.JAVA_SHORT, 2 * each - 2, (short) (700 + comm.rank()));
            file.variable("v").writeAll(mine, Buf.of(data, each, Datatype.SHORT));
            file.variable("after").writeAll(Selection.all(), Buf.of(new int[] {42}));
            mark(data, 0);
            file.variable("v").readAll(mine, Buf.of(data, each, Datatype.SHORT));
            requireMarks(data, comm.rank() + 1);
          }
        });
    Outside.run(LIMIT, Outside.pnetcdf("ncvalidator"), path).succeeded();
    assertThat(Outside.run(LIMIT, Outside.netcdf("ncdump"), "-v", "after", path).succeeded().text())
        .contains("after = 42 ;");
    assertThat(NetcdfC.readShort(path, 0, 1, each - 1)).isEqualTo((short) 701);
  }

  @Test
  void clientsCostsGrowNoFasterThanTheLogarithmOfTheRanks() {
    Cost few = busiestClient(8);
    Cost many = busiestClient(512);
    assertThat(many.messages()).isLessThanOrEqualTo(3 * few.messages());
    assertThat(many.layoutBytes()).isLessThanOrEqualTo(4 * few.layoutBytes());
    assertThat(many.peakBufferBytes()).isLessThanOrEqualTo(2 * few.peakBufferBytes());
  }

  private record Cost(long writeCalls, long messages, long layoutBytes, long peakBufferBytes) {}

  /// Groups of four ranks share rows, each with 64 KiB, and every eighth rank aggregates.
  private Cost busiestClient(int ranks) {
    Cost[] all = new Cost[ranks];
    Hints hints = Hints.none().withMessages().withAggregators(ranks / 8).withAllToAll(false);
    Weft.run(ranks, comm -> all[comm.rank()] = writeShare(comm, hints));
    return Arrays.stream(all)
        .filter(rank -> rank.writeCalls() == 0)
        .max(Comparator.comparingLong(Cost::messages))
        .orElseThrow();
  }

  private Cost writeShare(Comm comm, Hints hints) throws IOException {
    try (var file = ParallelFile.open(comm, folder.resolve("ranks"), CREATE, WRITE, hints)) {
      file.setView(
          comm.rank() / 4 * 262_144L + comm.rank() % 4 * 256L,
          FLOAT,
          Datatype.vector(256, 64, 256, FLOAT));
      FileStatistics before = file.statistics();
      file.writeAll(Buf.of(new float[16_384]));
      FileStatistics after = file.statistics();
      return new Cost(
          after.writeCalls(),
          after.messages() - before.messages(),
          after.layoutBytes() - before.layoutBytes(),
          after.peakBufferBytes());
    }
  }

  /// Puts a number that depends on the place into every page.
  private static void mark(MemorySegment data, long factor) {
    for (long at = 0; at + 8 <= data.byteSize(); at += 4088) {
      data.set(ValueLayout.JAVA_LONG, at, at * factor);
    }
  }

  private static void requireMarks(MemorySegment data, long factor) {
    for (long at = 0; at + 8 <= data.byteSize(); at += 4088) {
      if (data.get(ValueLayout.JAVA_LONG, at) != at * factor) {
        throw new AssertionError("wrong value at byte " + at);
      }
    }
  }
}
