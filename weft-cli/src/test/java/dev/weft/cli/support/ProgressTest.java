package dev.weft.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ProgressTest {
  @Test
  void showsThePartDoneAndThenClearsItsLine() {
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    Progress progress = new Progress("copy", 4 << 20, new PrintStream(screen, true, UTF_8));
    progress.advance(2 << 20);
    progress.draw();
    progress.close();
    progress.draw();
    assertThat(screen.toString(UTF_8))
        .isEqualTo("\r\033[Kcopy [###############---------------]  50% of 4 MiB\r\033[K");
  }
}
