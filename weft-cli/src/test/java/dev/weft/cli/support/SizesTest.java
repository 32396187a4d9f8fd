package dev.weft.cli.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest {
  @ParameterizedTest
  @CsvSource({"0,0", "512B,512", "4MiB,4194304", "1.5 gib,1610612736", "5k,5000", "2GB,2000000000"})
  void readsBinaryAndDecimalUnits(String text, long bytes) {
    assertThat(Sizes.parse(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "MiB", "4iB", "4 furlongs", "8EiB"})
  void refusesWhatIsNoSize(String text) {
    assertThatThrownBy(() -> Sizes.parse(text)).hasMessageContaining("'" + text + "'");
  }

  @ParameterizedTest
  @CsvSource({"0,0 B", "1023,1023 B", "1024,1 KiB", "1610612736,1.5 GiB"})
  void writesTheLargestUnit(long bytes, String text) {
    assertThat(Sizes.format(bytes)).isEqualTo(text);
  }
}
