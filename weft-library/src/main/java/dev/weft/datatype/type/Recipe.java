package dev.weft.datatype.type;

import dev.weft.datatype.Datatype;
import java.util.Arrays;
import java.util.List;

/// The constructor call that made a datatype, kept for `toString`. Long arrays are cut short.
final class Recipe {
  private static final int ENTRIES_SHOWN = 8;
  private static final int CHARACTERS_SHOWN = 400;

  private record Excerpt(List<Object> first, int length) {}

  private final String name;
  private final Object[] arguments;

  /// How many constructors deep the type is.
  final int depth;

  Recipe(String name, Object[] arguments) {
    this.name = name;
    this.arguments = new Object[arguments.length];
    int deepest = -1;
    for (int i = 0; i < arguments.length; i++) {
      this.arguments[i] = keep(arguments[i]);
      deepest = Math.max(deepest, depthOf(arguments[i]));
    }
    depth = deepest + 1;
    if (depth > Datatype.MAX_NESTING) {
      throw new IllegalArgumentException(
          "%s: the datatype would be nested %d deep, but the limit is %d"
              .formatted(name, depth, Datatype.MAX_NESTING));
    }
  }

  private static int depthOf(Object argument) {
    int depth = argument instanceof MappedType type ? type.recipe.depth : 0;
    if (argument instanceof Datatype[] types) {
      for (Datatype type : types) {
        depth = Math.max(depth, depthOf(type));
      }
    }
    return depth;
  }

  private static Object keep(Object argument) {
    if (argument instanceof long[] numbers) {
      var first = new Object[Math.min(numbers.length, ENTRIES_SHOWN)];
      for (int i = 0; i < first.length; i++) {
        first[i] = numbers[i];
      }
      return new Excerpt(Arrays.asList(first), numbers.length);
    }
    if (argument instanceof Object[] objects) {
      var first = new Object[Math.min(objects.length, ENTRIES_SHOWN)];
      for (int i = 0; i < first.length; i++) {
        first[i] = keep(objects[i]);
      }
      return new Excerpt(Arrays.asList(first), objects.length);
    }
    return argument instanceof MappedType type ? type.recipe : argument;
  }

  @Override
  public String toString() {
    var text = new StringBuilder();
    append(this, text);
    return text.toString();
  }

  private static void append(Object value, StringBuilder text) {
    if (value instanceof Recipe recipe) {
      text.append(recipe.name);
      if (recipe.depth > 0) {
        appendAll(Arrays.asList(recipe.arguments), text.append('('));
        text.append(')');
      }
    } else if (value instanceof Excerpt(List<Object> first, int length)) {
      appendAll(first, text.append('['));
      text.append(length > first.size() ? ", ... %d in all]".formatted(length) : "]");
    } else {
      text.append(value);
    }
  }

  private static void appendAll(List<Object> values, StringBuilder text) {
    for (int i = 0; i < values.size(); i++) {
      text.append(i == 0 ? "" : ", ");
      if (text.length() > CHARACTERS_SHOWN) {
        text.append("...");
        return;
      }
      append(values.get(i), text);
    }
  }
}
