package dev.weft.netcdf.format;

import static dev.weft.netcdf.NcFormat.CDF1;
import static dev.weft.netcdf.NcFormat.CDF2;
import static dev.weft.netcdf.NcFormat.CDF5;
import static dev.weft.netcdf.format.Alignment.DEFAULT;
import static dev.weft.netcdf.format.Alignment.PACKED;
import static dev.weft.netcdf.format.Headers.begins;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private static final long GIB = 1L << 30;

  private static Schema.Builder mixed() {
    return Schema.builder()
        .unlimited("t")
        .dimension("x", 3)
        .variable("r", NcType.SHORT, "t", "x")
        .variable("a", NcType.BYTE, "x")
        .variable("b", NcType.DOUBLE, "x");
  }

  private static void refuses(Schema.Builder schema, NcFormat format, String... words) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Header.lay(schema.build(), format, DEFAULT))
        .withMessageContainingAll(words);
  }

  @Test
  void onlyALoneRecordVariableIsUnpadded() {
    Header lone = Header.lay(mixed().build(), CDF1, DEFAULT);
    assertThat(lone.recordSize()).isEqualTo(6);
    assertThat(lone.slotBytes(0)).isEqualTo(6);
    assertThat(lone.fileLength(4)).isEqualTo(lone.begin(0) + 24);
    Header two = Header.lay(mixed().variable("w", NcType.BYTE, "t").build(), CDF1, DEFAULT);
    assertThat(two.recordSize()).isEqualTo(12);
    assertThat(two.slotBytes(0)).isEqualTo(8);
  }

  @Test
  void dataAfterAHugeVariableLiesBeyondIt() throws IOException {
    Schema.Builder schema =
        Schema.builder()
            .unlimited("t")
            .dimension("m", 50_000)
            .dimension("n", 100_000)
            .dimension("four", 4)
            .dimension("five", 5)
            .dimension("gib", GIB)
            .variable("a", NcType.BYTE, "m", "n")
            .variable("b", NcType.INT, "four")
            .variable("r", NcType.BYTE, "t", "five", "gib");
    Header laid = Header.lay(schema.build(), CDF5, PACKED);
    Header read = HeaderReader.read(laid.encode(2), laid.fileLength(2));
    long start = laid.size();
    assertThat(begins(read)).containsExactly(start, start + 5_000_000_000L, start + 5_000_000_016L);
    assertThat(read.fileLength(2)).isEqualTo(start + 5_000_000_016L + 10 * GIB);
    refuses(schema, CDF2, "'a'", "5000000000", "4294967292");

    Header last = Header.lay(schema.removeVariable("a").build(), CDF2, PACKED);
    assertThat(HeaderReader.read(last.encode(1), 0).recordSize()).isEqualTo(5 * GIB);
  }

  @Test
  void whatAFormatCannotHoldIsNamed() {
    refuses(mixed().variable("u", NcType.UINT), CDF2, "'u'", "uint", "CDF-2");
    refuses(mixed().attribute("a", "n", 1L), CDF1, "'a:n'", "int64");
    refuses(mixed().globalAttribute("n", 1L), CDF1, "'n'", "int64");
    refuses(mixed().dimension("big", 2 * GIB), CDF1, "'big'", "2147483647");
    Schema.Builder far = Schema.builder().dimension("n", GIB);
    far.variable("p", NcType.BYTE, "n").variable("q", NcType.BYTE, "n").variable("s", NcType.INT);
    refuses(far, CDF1, "'s'", "would start at");
    refuses(far.variable("vast", NcType.INT, "n", "n", "n"), CDF5, "'vast'");
  }

  @Test
  void defaultsLeaveRoomAndAlignOnlyLargeFilesToPages() {
    Header small = Header.lay(mixed().build(), CDF5, DEFAULT);
    assertThat(small.dataStart()).isEqualTo(1536);
    Schema large = mixed().dimension("n", 1 << 20).variable("c", NcType.INT, "t", "n").build();
    assertThat(Header.lay(large, CDF5, DEFAULT).dataStart()).isEqualTo(4096);
    assertThat(Header.lay(large, CDF5, DEFAULT).recordStart()).isEqualTo(8192);
    assertThat(begins(Header.lay(mixed().build(), CDF1, new Alignment(1000, 100, 50, 7))))
        .containsExactly(1280, 1200, 1204);
    assertThat(Header.lay(Schema.builder().build(), CDF1, DEFAULT).fileLength(0)).isEqualTo(32);
  }

  @Test
  void redefiningKeepsOffsetsWhileThereIsRoom() {
    Header old = Header.lay(mixed().build(), CDF5, new Alignment(300, 4, 8, 4)).withRecordCount(7);
    Schema next =
        old.schema().toBuilder()
            .renameVariable("a", "renamed")
            .globalAttribute("title", "fits")
            .variable("c", NcType.DOUBLE)
            .build();
    Header header = old.redefine(next, DEFAULT);
    assertThat(begins(header)).startsWith(begins(old)).endsWith(old.begin(2) + 24);
    assertThat(header.recordCount()).isEqualTo(7);
  }

  @Test
  void redefiningMovesOnlyWhatItMustAndOnlyUp() {
    Header old = Header.lay(mixed().build(), CDF5, new Alignment(300, 4, 5000, 4));
    Schema.Builder next = old.schema().toBuilder();
    Header longer = old.redefine(next.globalAttribute("h", "x".repeat(400)).build(), DEFAULT);
    assertThat(longer.dataStart()).isGreaterThanOrEqualTo(longer.size() + 1024);
    assertThat(longer.recordStart()).isEqualTo(old.recordStart());

    Schema fewer = next.removeGlobalAttribute("h").removeVariable("a").build();
    assertThat(begins(longer.redefine(fewer, PACKED)))
        .containsExactly(longer.begin(0), longer.begin(2));
  }

  @Test
  void aKeptVariableCannotChangeItsShape() {
    Schema first = Schema.builder().dimension("x", 3).variable("a", NcType.BYTE, "x").build();
    Header old = Header.lay(first, CDF5, DEFAULT);
    Schema other = Schema.builder().dimension("x", 4).variable("a", NcType.BYTE, "x").build();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> old.redefine(other, DEFAULT))
        .withMessageContainingAll("'a'", "byte[3]", "byte[4]");
  }
}
