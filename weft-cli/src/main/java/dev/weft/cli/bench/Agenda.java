package dev.weft.cli.bench;

import dev.weft.cli.support.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What the words after `weft bench` ask for. They are the C peer's, so that one line serves both.
final class Agenda {
  private static final List<String> KEYS = List.of("a", "b", "c", "repeats", "warm", "dir", "map");
  private static final int MOST_REPEATS = 1_000_000;

  private final List<Benchmark> benchmarks = new ArrayList<>();
  private final Map<String, String> settings = new HashMap<>();

  /// @throws IllegalArgumentException if a word makes no sense
  Agenda(List<String> words) {
    String previous = "";
    for (String word : words) {
      take(word, previous.equals(Benchmark.E3SM.toString()));
      previous = word;
    }
    if (benchmarks.isEmpty()) {
      benchmarks.addAll(List.of(Benchmark.values()));
      benchmarks.removeIf(benchmark -> benchmark == Benchmark.E3SM && map() == null);
    }
    if (benchmarks.contains(Benchmark.E3SM) && map() == null) {
      throw new IllegalArgumentException("e3sm needs a decomposition map: weft bench e3sm MAP");
    }
    // A mistake shows now, and not after the first workloads have run.
    benchmarks.forEach(this::scale);
    repeats();
    warmSeconds();
  }

  private void take(String word, boolean mayBeMap) {
    int equals = word.indexOf('=');
    String key = equals < 0 ? "" : word.substring(0, equals);
    if (KEYS.contains(key)) {
      settings.put(key, word.substring(equals + 1));
    } else if (mayBeMap && !Benchmark.names().contains(word)) {
      settings.put("map", word);
    } else if (equals >= 0) {
      throw new IllegalArgumentException(Names.unknown("setting", key, KEYS));
    } else {
      benchmarks.add(Benchmark.named(word));
    }
  }

  List<Benchmark> benchmarks() {
    return benchmarks;
  }

  Scale scale(Benchmark benchmark) {
    Scale defaults = benchmark.defaults;
    return new Scale(
        size(benchmark, "a", defaults.a()),
        size(benchmark, "b", defaults.b()),
        size(benchmark, "c", defaults.c()));
  }

  int repeats() {
    return (int) number("repeats", 5, 1, MOST_REPEATS);
  }

  /// How long to go on after the usual passes, before timing once more; 0 for not at all.
  long warmSeconds() {
    return number("warm", 0, 0, 3600);
  }

  /// Where the files go and stay, or null for a temporary folder.
  @Nullable Path folder() {
    return path("dir");
  }

  @Nullable Path map() {
    return path("map");
  }

  private long size(Benchmark benchmark, String key, long otherwise) {
    return benchmark == Benchmark.FLOOR
        ? number(key, otherwise, 0, 1L << 40)
        : number(key, otherwise, Math.min(otherwise, 1), Integer.MAX_VALUE);
  }

  private long number(String key, long otherwise, long least, long most) {
    String text = settings.getOrDefault(key, Long.toString(otherwise));
    long number = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    if (number < least || number > most) {
      throw new IllegalArgumentException(
          "%s=%s is not a number from %d to %d".formatted(key, text, least, most));
    }
    return number;
  }

  private @Nullable Path path(String key) {
    String name = settings.get(key);
    return name == null ? null : Path.of(name);
  }
}
