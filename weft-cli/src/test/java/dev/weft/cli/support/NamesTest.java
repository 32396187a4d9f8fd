package dev.weft.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
  private static final List<String> KNOWN = List.of("time", "temperature", "lat", "lon");

  @ParameterizedTest
  @CsvSource({"tmie,time", "TIME,time", "temprature,temperature", "temper,temperature", "long,lon"})
  void suggestsTheNameBehindASlip(String typed, String meant) {
    assertThat(Names.unknown("variable", typed, KNOWN))
        .isEqualTo("no variable '%s'; did you mean '%s'?", typed, meant);
  }

  @Test
  void listsAFewChoicesWhenNothingIsClose() {
    assertThat(Names.unknown("variable", "salt", KNOWN))
        .isEqualTo("no variable 'salt'; the choices are time, temperature, lat, lon");
  }
}
