package dev.weft.netcdf;

import dev.weft.netcdf.NcVariable.Origin;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// What was removed on the way to a schema, which helps to decide what data a file keeps when it
/// changes to that schema.
///
/// @param removed the variables, with their last names
record Lineage(Map<Origin, String> removed) {
  /// As [Schema#originsIn], for the schema that has `variables`.
  int[] origins(List<NcVariable> variables, Schema earlier) {
    List<NcVariable> old = earlier.variables();
    Map<Origin, Integer> byOrigin = new HashMap<>();
    var settled = new BitSet();
    for (int i = 0; i < old.size(); i++) {
      byOrigin.put(old.get(i).origin, i);
      settled.set(i, removed.containsKey(old.get(i).origin));
    }
    var origins = new int[variables.size()];
    for (int i = 0; i < origins.length; i++) {
      origins[i] = byOrigin.getOrDefault(variables.get(i).origin, -1);
      if (origins[i] >= 0) {
        settled.set(origins[i]);
      }
    }
    matchByName(variables, earlier, origins, settled);
    int lost = settled.nextClearBit(0);
    if (lost < old.size()) {
      throw refusal("lacks variable '%s', whose data would be lost", old.get(lost).name());
    }
    return origins;
  }

  /// Nothing says whether a file was made before or after the changes that led to a schema of the
  /// program's own. So a name that has passed from one variable to another cannot be matched.
  private void matchByName(
      List<NcVariable> variables, Schema earlier, int[] origins, BitSet settled) {
    Set<String> givenUp = new HashSet<>(removed.values());
    for (NcVariable variable : variables) {
      if (!variable.name().equals(variable.origin.firstName)) {
        givenUp.add(variable.origin.firstName);
      }
    }
    for (int i = 0; i < origins.length; i++) {
      String name = variables.get(i).name();
      int found = origins[i] < 0 ? earlier.variableIndex(name) : -1;
      if (found >= 0 && !settled.get(found)) {
        if (givenUp.contains(name)) {
          throw refusal("has had more than one variable called '%s'", name);
        }
        origins[i] = found;
        settled.set(found);
      }
    }
  }

  private static IllegalArgumentException refusal(String problem, String name) {
    return new IllegalArgumentException(
        "the new schema "
            + problem.formatted(name)
            + "; make it from the file's schema().toBuilder()");
  }
}
