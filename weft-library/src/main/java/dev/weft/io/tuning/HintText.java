package dev.weft.io.tuning;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Hints as text: the forms of `PNETCDF_HINTS` and of the file that `ROMIO_HINTS` names.
public final class HintText {
  private static final Path SYSTEM_FILE = Path.of("/etc/romio-hints");
  private static final int MAX_FILE_BYTES = 1 << 20;

  private HintText() {}

  /// Checks and adds one hint. A key that Weft does not know is meant for another library.
  public static void put(Map<String, String> hints, String key, String value) {
    Hint hint = Hint.withKey(key);
    if (hint != null) {
      hints.put(key, hint.canonical(value));
    }
  }

  /// Parses `key=value;key=value`.
  public static SortedMap<String, String> parseList(String text) {
    SortedMap<String, String> hints = new TreeMap<>();
    for (String item : text.split(";", -1)) {
      int equals = item.indexOf('=');
      if (equals >= 0) {
        put(hints, item.substring(0, equals).strip(), item.substring(equals + 1).strip());
      } else if (!item.isBlank()) {
        throw new IllegalArgumentException(
            "hint %s: write it as key=value".formatted(item.strip()));
      }
    }
    return hints;
  }

  /// Parses lines of `key value` or `key = value`. The first for a key counts; `#` starts a
  /// comment.
  public static SortedMap<String, String> parseLines(String text) {
    SortedMap<String, String> hints = new TreeMap<>();
    for (String line : text.replace("\uFEFF", "").lines().toList()) {
      String[] words = line.replaceFirst("(^|\\s)#.*", "").strip().split("\\s*=\\s*|\\s+", 2);
      if (!hints.containsKey(words[0])) {
        put(hints, words[0], words.length == 2 ? words[1] : "");
      }
    }
    return hints;
  }

  /// The program's hints over those of `ROMIO_HINTS`, and under those of `PNETCDF_HINTS`.
  public static SortedMap<String, String> withEnvironment(
      Map<String, String> program, UnaryOperator<@Nullable String> environment) throws IOException {
    SortedMap<String, String> hints = new TreeMap<>();
    String named = environment.apply("ROMIO_HINTS");
    Path file = named == null || named.isEmpty() ? SYSTEM_FILE : Path.of(named);
    String source = file.toString();
    try {
      if (file.toFile().canRead() && !Files.isDirectory(file)) {
        try (var in = Files.newInputStream(file)) {
          hints.putAll(parseLines(new String(in.readNBytes(MAX_FILE_BYTES), UTF_8)));
        }
      }
      hints.putAll(program);
      source = "PNETCDF_HINTS";
      String overrides = environment.apply(source);
      if (overrides != null) {
        hints.putAll(parseList(overrides));
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(source + ": " + e.getMessage(), e);
    }
    return hints;
  }

  /// For the wire: NUL separates, since no key or value holds one.
  public static byte[] encode(Map<String, String> hints) {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, String> hint : hints.entrySet()) {
      text.append(hint.getKey()).append('\0').append(hint.getValue()).append('\0');
    }
    return text.toString().getBytes(UTF_8);
  }

  public static SortedMap<String, String> decode(byte[] encoded) {
    SortedMap<String, String> hints = new TreeMap<>();
    String[] words = new String(encoded, UTF_8).split("\0", -1);
    for (int i = 0; i + 1 < words.length; i += 2) {
      hints.put(words[i], words[i + 1]);
    }
    return hints;
  }
}
