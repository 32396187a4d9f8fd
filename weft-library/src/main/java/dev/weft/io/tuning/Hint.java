package dev.weft.io.tuning;

import dev.weft.io.storage.FileSystemKind;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Every hint that Weft knows, and the values that each may have. Its key is its name in lower
/// case.
public enum Hint {
  CB_BUFFER_SIZE(Kind.WINDOW),
  CB_NODES(Kind.COUNT),
  CB_CONFIG_LIST(Kind.HOSTS),
  ROMIO_CB_READ(Kind.SWITCH),
  ROMIO_CB_WRITE(Kind.SWITCH),
  ROMIO_DS_READ(Kind.SWITCH),
  ROMIO_DS_WRITE(Kind.SWITCH),
  IND_RD_BUFFER_SIZE(Kind.WINDOW),
  IND_WR_BUFFER_SIZE(Kind.WINDOW),
  ROMIO_NO_INDEP_RW(Kind.BOOLEAN),
  STRIPING_UNIT(Kind.BYTES),
  STRIPING_FACTOR(Kind.COUNT_OR_ALL),
  ROMIO_MIN_FDOMAIN_SIZE(Kind.BYTES),
  ROMIO_CB_PFR(Kind.SWITCH),
  ROMIO_CB_FR_TYPE(Kind.REALM_TYPE),
  ROMIO_CB_FR_ALIGNMENT(Kind.BYTES),
  ROMIO_CB_ALLTOALL(Kind.SWITCH),
  ROMIO_CB_DS_THRESHOLD(Kind.PERCENT),
  NC_VAR_ALIGN_SIZE(Kind.BYTES),
  NC_HEADER_ALIGN_SIZE(Kind.BYTES),
  NC_RECORD_ALIGN_SIZE(Kind.BYTES),
  NC_HEADER_READ_CHUNK_SIZE(Kind.BYTES),
  NC_IBUF_SIZE(Kind.BYTES),
  NC_IN_PLACE_SWAP(Kind.SWITCH),
  NC_NUM_AGGRS_PER_NODE(Kind.COUNT_OR_ALL),
  NC_BURST_BUF(Kind.SWITCH),
  NC_BURST_BUF_DEL_ON_CLOSE(Kind.SWITCH),
  NC_BURST_BUF_DIRNAME(Kind.TEXT),
  NC_BURST_BUF_FLUSH_BUFFER_SIZE(Kind.BYTES),
  WEFT_MESSAGES(Kind.SWITCH),
  WEFT_FILE_SYSTEM(Kind.FILE_SYSTEM),
  WEFT_HEADER_ROOM(Kind.BYTES),
  WEFT_FIXED_ROOM(Kind.BYTES);

  public static final String ENABLE = "enable";
  public static final String DISABLE = "disable";
  public static final String AUTOMATIC = "automatic";

  /// The largest window, so that offsets in one fit an `int`.
  public static final long MAX_WINDOW = 1 << 30;

  private static final long MAX_BYTES = 1L << 44;

  private enum Kind {
    WINDOW,
    BYTES,
    REALM_TYPE,
    COUNT,
    COUNT_OR_ALL,
    PERCENT,
    SWITCH,
    BOOLEAN,
    HOSTS,
    FILE_SYSTEM,
    TEXT
  }

  private static final class Index {
    static final Map<String, Hint> BY_KEY =
        Arrays.stream(values()).collect(Collectors.toMap(Hint::key, Function.identity()));
  }

  private final Kind kind;
  private final String key = name().toLowerCase(Locale.ROOT);

  Hint(Kind kind) {
    this.kind = kind;
  }

  public static @Nullable Hint withKey(String key) {
    return Index.BY_KEY.get(key);
  }

  public String key() {
    return key;
  }

  /// The one spelling of a value.
  ///
  /// @throws IllegalArgumentException naming the key, if it is not a value of this hint
  public String canonical(String value) {
    if (value.indexOf('\0') >= 0) {
      throw bad(value.replace('\0', ' '), "text without a NUL character");
    }
    String word = value.strip().toLowerCase(Locale.ROOT);
    return switch (kind) {
      case WINDOW -> inRange(value, size(value, word), 1, MAX_WINDOW);
      case BYTES -> inRange(value, size(value, word), 0, MAX_BYTES);
      case REALM_TYPE -> inRange(value, size(value, word), -1, MAX_BYTES);
      case COUNT -> inRange(value, number(value, word), 1, Integer.MAX_VALUE);
      case COUNT_OR_ALL -> inRange(value, number(value, word), -1, Integer.MAX_VALUE);
      case PERCENT -> inRange(value, number(value, word), 0, 100);
      case SWITCH ->
          word.equals("auto") ? AUTOMATIC : oneOf(value, word, ENABLE, DISABLE, AUTOMATIC);
      case BOOLEAN -> oneOf(value, word, "true", "false");
      case HOSTS -> {
        if (HostQuota.parse(value) == null) {
          throw bad(value, "a list such as *:2 or node1:4,node2:*");
        }
        yield value.strip();
      }
      case FILE_SYSTEM ->
          FileSystemKind.named(word) != FileSystemKind.UNKNOWN
              ? word
              : oneOf(value, word, "local", "nfs", "lustre", "gpfs", FileSystemKind.OTHER);
      case TEXT -> {
        if (value.isEmpty()) {
          throw bad(value, "a name");
        }
        yield value;
      }
    };
  }

  public boolean isSet(Map<String, String> hints) {
    return hints.containsKey(key);
  }

  public long number(Map<String, String> hints, long otherwise) {
    String value = hints.get(key);
    return value == null ? otherwise : Long.parseLong(value);
  }

  /// For the hints of which 0 and -1 mean "not set".
  public long positive(Map<String, String> hints, long otherwise) {
    long value = number(hints, 0);
    return value > 0 ? value : otherwise;
  }

  public String text(Map<String, String> hints, String otherwise) {
    return hints.getOrDefault(key, otherwise);
  }

  public boolean is(Map<String, String> hints, String value) {
    return value.equals(hints.get(key));
  }

  private long size(String value, String word) {
    int digits = word.length();
    while (digits > 0 && Character.isLetter(word.charAt(digits - 1))) {
      digits--;
    }
    int shift =
        switch (word.substring(digits)) {
          case "" -> 0;
          case "k", "kib" -> 10;
          case "m", "mib" -> 20;
          case "g", "gib" -> 30;
          default -> throw bad(value, "a size such as 65536 or 4MiB");
        };
    long number = number(value, word.substring(0, digits).strip());
    return Math.clamp(number, -2, (MAX_BYTES >> shift) + 1) << shift; // stays out of range if it is
  }

  private long number(String value, String digits) {
    try {
      return Long.parseLong(digits);
    } catch (NumberFormatException _) {
      throw bad(value, "a whole number");
    }
  }

  private String inRange(String value, long number, long least, long most) {
    if (number < least || number > most) {
      throw bad(value, "from " + least + " to " + most);
    }
    return Long.toString(number);
  }

  private String oneOf(String value, String word, String... choices) {
    if (!List.of(choices).contains(word)) {
      throw bad(value, "one of " + String.join(", ", choices));
    }
    return word;
  }

  private IllegalArgumentException bad(String value, String expected) {
    return new IllegalArgumentException("hint %s: '%s' is not %s".formatted(key, value, expected));
  }
}
