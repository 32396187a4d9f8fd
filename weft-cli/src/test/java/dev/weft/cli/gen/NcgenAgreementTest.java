package dev.weft.cli.gen;

import static dev.weft.cli.dump.Dumps.LIMIT;
import static dev.weft.cli.dump.Dumps.assertSameText;
import static dev.weft.cli.dump.Dumps.dump;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.cli.dump.Dumps;
import dev.weft.cli.dump.RandomFiles;
import dev.weft.testing.Outside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class NcgenAgreementTest {
  private static final Set<String> NEED_CDF5 = Set.of("netcdfc_c5.cdl", "netcdfc_tst_usuffix.cdl");

  /// ncgen turns its `int64` variable into an `int`.
  private static final String MISREAD_BY_NCGEN = "netcdfc_inttags4.cdl";

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> realTextsGiveWhatNcgenGives() throws IOException {
    return Dumps.corpus("cdl").stream()
        .filter(text -> !text.endsWith(MISREAD_BY_NCGEN))
        .map(text -> dynamicTest(text.getFileName().toString(), () -> compareWithNcgen(text)));
  }

  private void compareWithNcgen(Path text) throws IOException {
    String kind = NEED_CDF5.contains(text.getFileName().toString()) ? "cdf5" : "classic";
    Path theirs = folder.resolve("theirs.nc");
    Path ours = folder.resolve("ours.nc");
    Outside.run(LIMIT, Outside.netcdf("ncgen"), "-k", kind, "-o", theirs, text).succeeded();
    Gens.succeed("-o", ours, text);
    Gens.assertSameContent(theirs, ours);
    Outside.run(LIMIT, Outside.pnetcdf("ncvalidator"), ours).succeeded();
  }

  @Test
  void int64VariablesKeepTheirType() throws IOException {
    Path text = Outside.corpus("cdl").resolve(MISREAD_BY_NCGEN);
    Path theirs = folder.resolve("theirs.nc");
    Path ours = folder.resolve("ours.nc");
    Outside.run(LIMIT, Outside.netcdf("ncgen"), "-k", "nc4", "-o", theirs, text).succeeded();
    Gens.succeed("-k", "cdf5", "-o", ours, text);
    assertThat(Dumps.ncdump(ours, "-n", "a"))
        .contains("int64 i64(d)")
        .isEqualTo(Dumps.ncdump(theirs, "-n", "a"));
  }

  @Test
  void unusualSpellingsGiveWhatNcgenGives() throws IOException {
    compareWithNcgen(
        Files.writeString(
            folder.resolve("unusual.cdl"),
            """
            netCDF 1st/try { :first = 1 ; /* a comment
            of two lines */ dimensions: a = 4, b = 3L ; u = unlimited ;
            variables:
              real r(/a), s ; long l(u, b) ; integer \\2nd\\ one(u) ; char c(a, b), d(a), e(u, b) ;
              r:_FillValue = 1 ; l:_FillValue = 1.7 ; d:_FillValue = "x" ; s:_FillValue = "NaN" ;
              r:x = 1 ; r:y = 2 ; r:x = 3 ; float r:typed = 1, 2 ; char :letters = 'a', 'b' ;
              :mixed = 1b, 300 ; :wide = 1.f, 2. ; :bytes = 'a', '\\n', 255b ; :octal = 010, -017s ;
              :reals = .5, 5., 1e3, 1.5L, 2.5d, -1E-3 ; :pieces = "a", "", "\\101\\a\\z" ; :empty = "" ;
            data:
              r = 1.5, _, 0.1f, '\\377' ; l = 1, 2.9, -2.9, 4 ; \\2nd\\ one = 1, 2, 3 ;
              c = "a", "bcde", "" ; d = "a", "", "b" ; e = 'a', 'b', 'c', 'd' ;
            }\
            """));
  }

  @TestFactory
  Stream<DynamicTest> realFilesSurviveDumpAndGen() throws IOException {
    // These have what CDL cannot show: data that is not there, or a _FillValue of another type.
    Set<String> lossy =
        Set.of("pnetcdf_bad_padding_name_var_nc5.nc", "thredds_uw_kingair-2005-01-19-113957.nc");
    return Dumps.corpus("classic").stream()
        .filter(file -> !lossy.contains(file.getFileName().toString()))
        .map(file -> dynamicTest(file.getFileName().toString(), () -> assertSameDump(file)));
  }

  private void assertSameDump(Path file) throws IOException {
    String[] flags = {"-s", "-n", "same", "-p", "9,17"};
    String text = dump(file, flags);
    assertSameText(text, dump(generate(text), flags), file.toString());
  }

  @Test
  void randomFilesSurviveDumpAndGen() throws IOException {
    String[] layouts = {"-l80", "-l10", "-bc", "-ff"};
    for (int seed = 0; seed < (Boolean.getBoolean("weft.thorough") ? 2000 : 120); seed++) {
      Path file = RandomFiles.expressible(folder.resolve(seed + ".nc"), seed);
      Gens.assertSameContent(file, generate(dump(file, "-s", "-p9,17", layouts[seed % 4])));
      generate(dump(file));
    }
  }

  private Path generate(String text) throws IOException {
    Path copy = folder.resolve("copy.nc");
    Gens.succeed("-o", copy, Files.writeString(folder.resolve("copy.cdl"), text, ISO_8859_1));
    return copy;
  }
}
