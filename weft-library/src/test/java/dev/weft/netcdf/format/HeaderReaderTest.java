package dev.weft.netcdf.format;

import static dev.weft.netcdf.format.Headers.source;
import static dev.weft.netcdf.format.Headers.spell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.weft.netcdf.NcFault;
import dev.weft.netcdf.NcFault.Kind;
import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcFormatException;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import dev.weft.testing.Outside;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeaderReaderTest {
  /// `short a(t, x); short b(t, x)` with 2 records, which start at byte 136 and take 16 bytes.
  private static final byte[] SAMPLE =
      spell(
          spell("CDF\1", 2),
          spell(10, 2, 1, "t\0\0\0", 0, 1, "x\0\0\0", 3),
          spell(0, 0, 11, 2),
          spell(1, "a\0\0\0", 2, 0, 1, 0, 0, 3, 8, 136),
          spell(1, "b\0\0\0", 2, 0, 1, 0, 0, 3, 8, 144));

  private static final int SAMPLE_LENGTH = 168;

  private static byte[] sampleWith(int offset, int word) {
    return ByteBuffer.wrap(SAMPLE.clone()).putInt(offset, word).array();
  }

  private static NcFormatException refusal(byte[] start, long fileLength) {
    return catchThrowableOfType(
        NcFormatException.class, () -> HeaderReader.read(source(start), fileLength));
  }

  @ParameterizedTest
  @CsvSource({
    "8, 12, 8, has tag 12",
    "12, 1000, 12, 1000 dimensions",
    "16, -1, 16, 4294967295 bytes in a name",
    "36, 0, 28, may have only one",
    "32, 0x74000000, 28, already defined",
    "64, 1025, 64, limit is 1024",
    "72, 2, 72, dimension id 2",
    "72, 0, 56, must come first",
    "84, 7, 84, 7 is not a type of CDF-1",
    "92, 132, 92, header ends at byte 136",
    "132, 140, 132, variable before it ends at byte 144",
    "132, 148, 132, overlaps the next record"
  })
  void damageIsRefusedWithItsOffset(int at, int word, long offset, String words) {
    NcFormatException refusal = refusal(sampleWith(at, word), SAMPLE_LENGTH);
    assertThat(refusal).hasMessageContaining(words);
    assertThat(refusal.offset()).isEqualTo(offset);
  }

  @Test
  void aHeaderCutAnywhereIsRefused() {
    for (int length = 0; length < SAMPLE.length; length++) {
      assertThat(refusal(SAMPLE, length).offset()).isBetween(0L, (long) length);
    }
  }

  @Test
  void otherKindsOfFileAreNamed() {
    String hdf5 = "\u0089HDF\r\n\u001a\n";
    assertThat(refusal(spell(hdf5), 99)).hasMessageContainingAll("netCDF-4", "nccopy -k cdf5");
    assertThat(refusal(spell(new byte[1024], hdf5), 2000)).hasMessageContaining("netCDF-4");
    assertThat(refusal(spell(0x0E031301), 99)).hasMessageContaining("HDF4");
    assertThat(refusal(spell(0x1F8B0800), 99)).hasMessageContaining("gunzip");
    assertThat(refusal(spell("// x\nnetcdf a {"), 99)).hasMessageContaining("weft gen");
    assertThat(refusal(spell("CDF\3"), 99)).hasMessageContaining("version 3");
    assertThat(refusal(spell(), 0)).hasMessageContaining("empty");
  }

  @ParameterizedTest
  @CsvSource({"136, 0", "151, 1", "165, 1", "166, 2", "168, 2", "100000136, 6250000"})
  void streamingCountsWholeRecords(long fileLength, long records) throws IOException {
    byte[] streaming = sampleWith(4, -1);
    Header header = HeaderReader.read(streaming, fileLength);
    assertThat(header.recordCount()).isEqualTo(records);
  }

  @Test
  void harmlessFaultsAreAcceptedAndListed() throws IOException {
    ByteBuffer odd = ByteBuffer.wrap(SAMPLE.clone());
    odd.put(22, (byte) 1).putInt(40, 99).put(60, (byte) '/').putInt(88, 5);
    List<NcFault> faults = new ArrayList<>();
    Header header = HeaderReader.check(source(odd.array()), 150, faults::add);
    assertThat(Headers.begins(header)).containsExactly(136, 144);
    assertThat(faults)
        .map(NcFault::kind, NcFault::offset)
        .containsExactly(
            tuple(Kind.PADDING, 21L),
            tuple(Kind.ERROR, 40L),
            tuple(Kind.ERROR, 60L),
            tuple(Kind.WARNING, 88L),
            tuple(Kind.ERROR, 150L));
  }

  @ParameterizedTest
  @CsvSource({"0x20B02FFF", "0x65CC8178", "0xEDB280C3", "0xF09F8C8A"})
  void namesInAnyEncodingAreWrittenBackAsTheyWere(long fourBytes) throws IOException {
    byte[] file = ByteBuffer.wrap(sampleWith(56, 4)).putInt(60, (int) fourBytes).array();
    Schema schema = HeaderReader.read(file, SAMPLE_LENGTH).schema().toBuilder().build();
    assertThat(Header.lay(schema, NcFormat.CDF1, Alignment.PACKED).encode(2)).isEqualTo(file);
  }

  @Test
  void aLargeHeaderIsReadAcrossChunks() throws IOException {
    Schema.Builder builder =
        Schema.builder().dimension("x", 2).globalAttribute("g", new int[99_999]);
    for (int i = 0; i < 20_000; i++) {
      builder.variable("v" + i, NcType.INT, "x").attribute("v" + i, "n", i);
    }
    Header header = Header.lay(builder.build(), NcFormat.CDF5, Alignment.DEFAULT);
    Header read = HeaderReader.read(source(header.encode(0)), header.fileLength(0));
    assertThat(read.schema().equals(header.schema())).isTrue();
    assertThat(Headers.begins(read)).isEqualTo(Headers.begins(header));
  }

  @Test
  void randomDamageNeverEscapesAsAnotherException() throws IOException {
    Schema schema =
        HeaderReader.read(SAMPLE, 0).schema().toBuilder()
            .variable("c", NcType.DOUBLE, "x", "x")
            .attribute("c", "_FillValue", 1)
            .build();
    var random = new Random(1);
    for (NcFormat format : NcFormat.values()) {
      byte[] sound = Header.lay(schema, format, Alignment.PACKED).encode(2);
      for (int i = 0; i < 2000; i++) {
        byte[] file = Arrays.copyOf(sound, sound.length + random.nextInt(99));
        for (int n = random.nextInt(3); n >= 0; n--) {
          file[random.nextInt(sound.length)] = (byte) (random.nextInt() >> random.nextInt(24, 32));
        }
        HeaderFuzzTarget.fuzzerTestOneInput(file);
      }
    }
  }

  @Test
  void hugeHeadersAreRefusedInASmallHeap() {
    var result = Outside.run(Duration.ofSeconds(60), Outside.java(HugeHeaders.class, "-Xmx64m"));
    assertThat(result.succeeded().text().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("2000000000 dimensions", "limit of 1073741824"),
            line -> assertThat(line).contains("elements in an attribute", "limit of 1073741824"),
            line -> assertThat(line).contains("0 is not a type"));
  }

  /// Reads headers that claim much of a terabyte file of zeros, and prints each refusal.
  static final class HugeHeaders {
    private HugeHeaders() {}

    public static void main(String[] args) {
      byte[] attribute = spell("CDF\2", 0, 0, 0, 12, 2, 1, "a\0\0\0", 1);
      for (byte[] start :
          List.of(
              spell("CDF\2", 0, 10, 2_000_000_000),
              spell(attribute, 2_000_000_000),
              spell(attribute, 900_000_000))) {
        System.out.println(refusal(start, 1L << 40).getMessage());
      }
    }
  }
}
