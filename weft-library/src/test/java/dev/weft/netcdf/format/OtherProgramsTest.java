package dev.weft.netcdf.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcCheck;
import dev.weft.netcdf.NcFault;
import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import dev.weft.testing.Outside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Holds the header codec against netCDF-C, PnetCDF and files that other software wrote.
class OtherProgramsTest {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  @TempDir Path folder;

  private static List<Path> corpus(String name) throws IOException {
    try (Stream<Path> files = Files.list(Outside.corpus(name))) {
      return files.sorted().toList();
    }
  }

  private static Header read(Path file) throws IOException {
    return HeaderReader.read(Files.readAllBytes(file), Files.size(file));
  }

  private Path write(Header header, long records) throws IOException {
    byte[] bytes = Arrays.copyOf(header.encode(records), (int) header.fileLength(records));
    return Files.write(folder.resolve("weft.nc"), bytes);
  }

  private static String headerText(Path file) {
    return Outside.run(LIMIT, Outside.netcdf("ncdump"), "-h", "-n", "x", "-p", "9,17", file)
        .succeeded()
        .text();
  }

  @Test
  void realHeadersMeanTheSameToNcdumpOnceRewritten() throws IOException {
    for (Path file : corpus("classic")) {
      Header header = read(file);
      Header anew = Header.lay(header.schema(), header.format(), Alignment.DEFAULT);
      assertThat(headerText(write(anew, header.recordCount()))).isEqualTo(headerText(file));
    }
  }

  @Test
  void realFilesAreValidWhereNcvalidatorSaysSo() throws IOException {
    for (Path file : corpus("classic")) {
      int status = Outside.run(LIMIT, Outside.pnetcdf("ncvalidator"), file).status();
      assertThat(NcCheck.of(file).isValid()).as("%s", file).isEqualTo(status == 0);
    }
  }

  @Test
  void realNetcdf4FilesAreNamedAsSuch() throws IOException {
    for (Path file : corpus("netcdf4")) {
      assertThat(NcCheck.of(file).faults())
          .map(NcFault::problem)
          .singleElement()
          .asString()
          .contains("netCDF-4");
    }
  }

  @ParameterizedTest
  @EnumSource
  void randomSchemasAreLaidOutByteForByteAsNetcdfCDoes(NcFormat format) throws IOException {
    var random = new Random(format.version());
    for (int i = 0; i < 15; i++) {
      Schema schema = randomSchema(random, format);
      Path mine = write(Header.lay(schema, format, Alignment.DEFAULT), 3);
      Outside.run(LIMIT, Outside.pnetcdf("ncvalidator"), mine).succeeded();
      Path theirs = folder.resolve("theirs.nc");
      Outside.run(LIMIT, Outside.netcdf("nccopy"), mine, theirs).succeeded();

      Header packed = Header.lay(schema, format, Alignment.PACKED);
      assertThat(Files.readAllBytes(theirs)).startsWith(packed.encode(3));
      assertThat(Files.size(theirs)).isEqualTo(packed.fileLength(3));
      assertThat(read(theirs).schema()).isEqualTo(schema);
    }
  }

  private static Schema randomSchema(Random random, NcFormat format) {
    List<NcType> types = Stream.of(NcType.values()).filter(format::supports).toList();
    Schema.Builder schema = Schema.builder().unlimited("t");
    for (int d = 0; d < 3; d++) {
      schema.dimension("δ" + d, random.nextInt(1, 6));
    }
    for (int v = random.nextInt(5); v >= 0; v--) {
      String name = "v".repeat(v + 1);
      Stream<String> first = v == 0 || random.nextInt(3) == 0 ? Stream.of("t") : Stream.empty();
      Stream<String> rest = random.ints(random.nextInt(3), 0, 3).mapToObj(d -> "δ" + d);
      NcType type = types.get(random.nextInt(types.size()));
      schema.variable(name, type, Stream.concat(first, rest).toArray(String[]::new));
      var value = new byte[type.size() * random.nextInt(6)];
      Arrays.fill(value, (byte) random.nextInt(1, 100));
      NcAttribute attribute = NcAttribute.ofBytes(name, type, value);
      if (random.nextBoolean()) {
        schema.attribute(name, attribute);
      } else {
        schema.globalAttribute(attribute);
      }
    }
    return schema.build();
  }
}
