package dev.weft.netcdf;

import dev.weft.netcdf.format.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One netCDF name space: items in definition order, found by their normalised names.
///
/// Every operation on one item takes constant time. Not thread-safe while it changes.
final class NameTable<T> {
  /// Most attribute lists are this short, and searching them is cheaper than hashing them.
  private static final int SEARCHED = 12;

  // A removed item leaves a null key, so that the positions of the others stay valid.
  private final ArrayList<@Nullable String> keys = new ArrayList<>();
  private final ArrayList<T> items = new ArrayList<>();
  private @Nullable HashMap<String, Integer> positions;

  /// Returns the position of the item called `name`, or -1.
  int indexOf(String name) {
    String key = Names.normalize(name);
    return positions == null ? keys.indexOf(key) : positions.getOrDefault(key, -1);
  }

  @Nullable T find(String name) {
    int index = indexOf(name);
    return index < 0 ? null : items.get(index);
  }

  T get(int index) {
    return items.get(index);
  }

  /// Appends an item whose name is not in use.
  void add(String name, T item) {
    append(Names.normalize(name), item);
  }

  private void append(String key, T item) {
    keys.add(key);
    items.add(item);
    if (positions != null) {
      positions.put(key, keys.size() - 1);
    } else if (keys.size() > SEARCHED) {
      positions = new HashMap<>();
      for (int i = 0; i < keys.size(); i++) {
        String known = keys.get(i);
        if (known != null) {
          positions.put(known, i);
        }
      }
    }
  }

  /// Replaces the item at `index` and its name.
  void set(int index, String name, T item) {
    remove(index);
    String key = Names.normalize(name);
    keys.set(index, key);
    items.set(index, item);
    if (positions != null) {
      positions.put(key, index);
    }
  }

  void remove(int index) {
    String key = keys.set(index, null);
    if (positions != null) {
      positions.remove(key);
    }
  }

  /// Returns a new table, without gaps, of what `change` makes of each item.
  <R> NameTable<R> map(Function<T, R> change) {
    var result = new NameTable<R>();
    for (int i = 0; i < keys.size(); i++) {
      String key = keys.get(i);
      if (key != null) {
        result.append(key, change.apply(items.get(i)));
      }
    }
    return result;
  }

  NameTable<T> copy() {
    return map(Function.identity());
  }

  /// Returns a view of the items of a table from which nothing has been removed.
  List<T> items() {
    return Collections.unmodifiableList(items);
  }
}
