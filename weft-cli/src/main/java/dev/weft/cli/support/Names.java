package dev.weft.cli.support;

import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.Variable;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/// Looks up names that a user typed, and suggests the right one for a slip.
public final class Names {
  private static final int MOST_LISTED = 8;

  private Names() {}

  /// The variable of `file` that the user called `name`.
  ///
  /// @throws IllegalArgumentException if there is none
  public static Variable variable(NcFile file, String name) {
    Optional<Variable> variable = file.findVariable(name);
    if (variable.isEmpty()) {
      var known = file.variables().stream().map(Variable::name).toList();
      throw new IllegalArgumentException(file.path() + ": " + unknown("variable", name, known));
    }
    return variable.get();
  }

  /// The message for a `name` that is not among `known`, such as `no variable 'tmep'; did you mean
  /// 'temp'?`.
  public static String unknown(String kind, String name, Collection<String> known) {
    String message = "no %s '%s'".formatted(kind, name);
    Optional<String> closest = closest(name, known);
    if (closest.isPresent()) {
      return message + "; did you mean '" + closest.get() + "'?";
    }
    if (known.isEmpty() || known.size() > MOST_LISTED) {
      return message;
    }
    return message + "; the choices are " + String.join(", ", known);
  }

  private static Optional<String> closest(String name, Collection<String> known) {
    String typed = name.toLowerCase(Locale.ROOT);
    int allowed = Math.max(1, typed.length() / 3);
    return known.stream()
        .filter(each -> {
          String lower = each.toLowerCase(Locale.ROOT);
          return edits(typed, lower) <= allowed || (typed.length() >= 3 && lower.startsWith(typed));
        })
        .min(Comparator.comparingInt(each -> edits(typed, each.toLowerCase(Locale.ROOT))));
  }

  /// How many insertions, deletions, changes and swaps of neighbours turn `a` into `b`.
  private static int edits(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(change, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
