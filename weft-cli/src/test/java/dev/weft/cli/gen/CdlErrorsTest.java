package dev.weft.cli.gen;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayInputStream;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CdlErrorsTest {
  private static String error(byte[] cdl) {
    return assertThrows(
            CdlException.class,
            () ->
                new CdlReader(new ByteArrayInputStream(cdl), "a.cdl", null, _ -> {})
                    .readData(Destination.NOWHERE))
        .getMessage();
  }

  private static String error(String cdl) {
    return error(cdl.getBytes(UTF_8));
  }

  @Test
  void showsFileLineColumnAndTheLine() {
    assertThat(error("netcdf a {\r\ndimensions: time = 1 ;\r\nvariables:\r\n\tint é(tmie) ;\r\n}"))
        .isEqualTo(
            "a.cdl:4:8: no dimension 'tmie'; did you mean 'time'?\n\tint é(tmie) ;\n\t      ^");
  }

  @Test
  void namesCharactersThatCannotBeSeen() {
    assertThat(error("netcdf a { variables: int v; data: v\u00A0= 1; }"))
        .contains("no variable 'v<NO-BREAK SPACE>'");
  }

  @Test
  void showsOnlyPartOfALongLine() {
    String start =
        "netcdf a { dimensions: t=UNLIMITED; variables: int v(t); data: v=" + "1,".repeat(100_000);
    assertThat(error(start + "2x" + ",1".repeat(100_000)))
        .startsWith("a.cdl:1:" + (start.length() + 1) + ": '2x' is not a number")
        .contains("...1,1,", ",2x,1,")
        .hasSizeLessThan(500);
  }

  @Test
  void pointsAtTheStartOfAStringThatNeverEnds() {
    assertThat(error("netcdf a {\n :t = \"oops ;\n" + "x\n".repeat(100_000)))
        .isEqualTo("a.cdl:2:7: this string is never closed\n :t = \"oops ;\n      ^");
  }

  @ParameterizedTest
  @CsvSource({
    "byte, 256",
    "byte, -129",
    "ubyte, 256",
    "short, 32768",
    "short, 32768.5",
    "ushort, 65536",
    "int, 2147483648",
    "int, -2147483649",
    "int, NaN",
    "int, 1e20",
    "uint, 4294967296",
    "int64, 9223372036854775808",
    "uint64, 18446744073709551616",
    "uint64, Infinity",
    "float, 3.5e38",
    "float, 4e38",
    "double, 2e308",
    "double, -1e99999999999"
  })
  void refusesValuesThatDoNotFit(String type, String value) {
    String fault = ": %s does not fit the type %s, which holds ".formatted(value, type);
    assertThat(error("netcdf a { variables: %s v; data: v = %s; }".formatted(type, value)))
        .contains("variable 'v'" + fault);
    assertThat(error("netcdf a { %s :t = %s; }".formatted(type, value)))
        .contains("attribute 't'" + fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          :a = 300b ;                             | 300 does not fit the type byte
          :a = 09 ;                               | a leading 0 means octal
          :a = 1.5s ;                             | '1.5s' is not a number
          :a = 1 2 ;                              | expected ',' or ';' but found a number
          :a = "x", 1 ;                           | expected text in quotes for attribute 'a'
          :a = 1, "x" ;                           | expected a number but found the string "x"
          :a = "\\777" ;                          | does not fit a byte
          :a = 'ab' ;                             | single quotes hold one byte
          :_Format = "netCDF-4" ;                 | -k overrides
          :_Format = "classic" ; :a = 1LL ;       | CDF-1 has no type int64; use -k cdf5
          /* :a = 1 ;                             | this comment is never closed
          #                                       | unexpected character '#'
          } {                                     | expected nothing after the closing '}'
          group: g { }                            | needs netCDF-4
          dimensions: x = -1 ;                    | -1 is not a length
          dimensions: x = 1, x = 2 ;              | 'x'
          dimensions: a = UNLIMITED, b = 0 ;      | unlimited
          int v ;                                 | defined only after 'variables:'
          variables: string s ;                   | needs netCDF-4
          variables: flaot f ;                    | did you mean 'float'?
          variables: int 2m ;                     | needs a backslash
          variables: int v ; w:a = 1 ;            | no variable 'w'
          variables: int v ; v:_FillValue = 1, 2; | _FillValue
          variables: int v ; data: w = 1 ;        | no variable 'w'
          variables: int v ; data: v = 1, 2 ;     | too much data for variable 'v', which holds 1
          variables: char v ; data: v = "ab" ;    | too much data for variable 'v', which holds 1
          variables: int v ; data: v = 1; v = 2 ; | already has its data
          variables: int v ; data: v:a = 1 ;      | definitions go before 'data:'
          """)
  void saysWhatIsWrong(String body, String message) {
    assertThat(error("netcdf a { " + body + " }").lines().findFirst().orElseThrow())
        .startsWith("a.cdl:1:")
        .contains(message);
  }

  @Test
  void refusesOtherEncodingsAndOverlongTokens() {
    assertThat(error("netcdf a { }".getBytes(UTF_16))).contains("save it as UTF-8");
    assertThat(error("netcdf a { :é = 1 ; }".getBytes(ISO_8859_1))).contains("not UTF-8");
    assertThat(error("netcdf a { :" + "a".repeat(100_000))).contains("name is too long");
    assertThat(error("netcdf a { :a = " + "1".repeat(100_000))).contains("number is too long");
  }

  @Test
  void textCutOffAnywhereIsAnError() {
    byte[] whole =
        """
        netcdf a { dimensions: x = 2 ; variables: char c(x) ; c:a = -1.5e+3f, 0x1F, '\\n' ;
        /* note */ data: c = "\\101\\x42" ; }\
        """
            .getBytes(UTF_8);
    for (int length = 0; length < whole.length; length++) {
      assertThat(error(Arrays.copyOf(whole, length))).startsWith("a.cdl:");
    }
  }
}
