package dev.weft.cli.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
  private static Optional<Dates> dates(String units) {
    Schema schema =
        Schema.builder().variable("t", NcType.DOUBLE).attribute("t", "units", units).build();
    return Dates.of(schema.variables().getFirst());
  }

  @ParameterizedTest
  @CsvSource({
    "months since 1960-01-01, -0.5, 1959, 12, 16, 43200",
    "months since 1960-01-15, 1, 1960, 2, 15, 0",
    "years since 1960, -1, 1959, 1, 1, 0",
    "days since 2000-01-01, 0.9999999, 2000, 1, 2, 0",
    "days since 1964-03-12 12:09:00 -9:00, 1, 1964, 3, 13, 43740",
    "Hour since 2009-07-29T00:00:00Z, 25, 2009, 7, 30, 3600",
    "hours since 1900-01-01 00:00:0.0, 1, 1900, 1, 1, 3600",
    "seconds since 1970-1-1 0:00:00 0:00, 59.6, 1970, 1, 1, 60",
    "seconds since 1970-01-01 00:00:00 UTC, -1, 1969, 12, 31, 86399"
  })
  void aValueIsADate(String units, double value, int year, int month, int day, int second) {
    assertThat(dates(units).orElseThrow().at(value))
        .hasValue(new Dates.Date(year, month, day, second));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2020/06/15 12:00",
        "15-Jan-1950",
        "15-01-1950",
        "simulation start",
        "0.0",
        "2000-13-01"
      })
  void anOriginIsNotGuessed(String origin) {
    assertThat(dates("days since " + origin)).isEmpty();
  }
}
