package dev.weft.cli.recover;

import static dev.weft.cli.Tools.ncdump;
import static dev.weft.cli.Tools.weft;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.StoredLogs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoverCommandTest {
  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void leaveLogs() throws IOException {
    file = StoredLogs.copyTo(folder);
  }

  @Test
  void listsAndThenReplays() {
    assertThat(weft("recover", "--list", file).succeeded().text().lines())
        .hasSize(10)
        .element(1)
        .asString()
        .startsWith("2\t0\t4\tv\t");
    assertThat(weft("recover", "-n", 2, file).succeeded().text()).contains("replayed 9 writes");
    assertThat(ncdump(file)).contains("0, 1, 2,", "10, _, 12,", "92, 21, 22 ;");
    assertThat(weft("recover", file).succeeded().text()).contains("nothing to replay");
    assertThat(folder.toFile().list()).containsExactly("data.nc");
  }

  @Test
  void otherCommandsRefuseTheFileUntilThen() {
    var result = weft("copy", file, folder.resolve("copy.nc"));
    assertThat(result.status()).isNotZero();
    assertThat(result.stderr()).contains("weft recover").hasLineCount(1);
  }

  @Test
  void replacingTheFileDiscardsItsLogs() throws IOException {
    Path text = folder.resolve("new.cdl");
    Files.writeString(text, "netcdf n { variables: int v; data: v = 7; }");
    weft("gen", "-o", file, text).succeeded();
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("data.nc", "new.cdl");
    assertThat(weft("recover", file).succeeded().text()).contains("nothing to replay");
    assertThat(ncdump(file)).contains("v = 7");
  }

  @Test
  void missingLogNeedsSalvage() throws IOException {
    Files.delete(StoredLogs.logs(folder).getLast());
    assertThat(weft("recover", file).stderr()).contains("rank 2", "is not there");
    weft("recover", "--salvage", file).succeeded();
    assertThat(ncdump(file)).contains("91, 21, _ ;");
  }

  @Test
  void discardLeavesWhatHadDrained() {
    weft("recover", "--discard", file).succeeded();
    assertThat(folder.toFile().list()).containsExactly("data.nc");
  }
}
