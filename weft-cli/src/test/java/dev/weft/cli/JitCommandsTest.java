package dev.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.weft.testing.Outside;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/// The JVM ignores a command for a method that has been renamed.
class JitCommandsTest {
  @Test
  void everyCommandNamesAMethod() throws IOException {
    List<String> methods =
        new ClassFileImporter()
            .importPackages("dev.weft").stream()
                .flatMap(type -> type.getMethods().stream())
                .map(method -> method.getOwner().getName() + "::" + method.getName())
                .toList();
    assertThat(Files.readAllLines(Outside.root().resolve("weft-cli/src/assembly/jit-commands")))
        .filteredOn(line -> line.startsWith("dontinline "))
        .isNotEmpty()
        .allMatch(line ->
            methods.stream()
                .anyMatch(wildcard(line.substring(line.indexOf(' ') + 1)).asMatchPredicate()));
  }

  private static Pattern wildcard(String text) {
    return Pattern.compile(Pattern.quote(text).replace("*", "\\E.*\\Q"));
  }
}
