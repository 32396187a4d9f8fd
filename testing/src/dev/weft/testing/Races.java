package dev.weft.testing;

import dev.weft.Weft;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/// The program behind `scripts/races`: it runs scenarios again and again in one JVM, and stops at
/// the first that fails or hangs.
public final class Races {
  /// The thread ranks of successive rounds. The last is too many for shared rings.
  private static final int[] RANKS = {2, 3, 2, 4, 2, 3, 2, 5, 2, 3, 2, 4, 2, 3, 8, 17};

  private Races() {}

  /// The arguments are a folder, the number of rounds and the classes that hold the scenarios.
  public static void main(String[] arguments) throws ClassNotFoundException {
    List<Class<?>> suites = new ArrayList<>();
    for (String name : List.of(arguments).subList(2, arguments.length)) {
      suites.add(Class.forName(name));
    }
    List<Method> scenarios = Scenarios.chosen(suites.stream());
    int rounds = Integer.parseInt(arguments[1]);
    for (int round = 1; round <= rounds; round++) {
      System.setProperty("weft.ranks", Integer.toString(RANKS[round % RANKS.length]));
      Path folder = Path.of(arguments[0], Integer.toString(round));
      scenarios.forEach(scenario -> Scenarios.runOrHalt(scenario, folder));
      String progress = round % 50 == 0 || round == rounds ? round + " rounds passed\n" : "";
      Weft.run(comm -> {
        if (comm.rank() == 0) {
          delete(folder);
          System.out.print(progress);
        }
      });
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(Files.createDirectories(folder))) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
