package dev.weft.netcdf;

import dev.weft.netcdf.NcVariable.Origin;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;

/// Where a schema comes from, which decides what data a file keeps when it changes to that schema.
///
/// @param family shared by schemas that descend from one another through [Schema#toBuilder()]
/// @param removed the variables that were removed on the way, with their last names
record Lineage(Object family, Map<Origin, String> removed) {
  /// As [Schema#originsIn], for the schema that has `variables`.
  int[] origins(List<NcVariable> variables, Schema earlier) {
    List<NcVariable> old = earlier.variables();
    Map<Origin, Integer> byOrigin = new HashMap<>();
    old.forEach(variable -> byOrigin.put(variable.origin, byOrigin.size()));
    BitSet settled = removedFrom(earlier);
    var origins = new int[variables.size()];
    Arrays.fill(origins, -1);
    for (ToIntFunction<NcVariable> rule :
        List.<ToIntFunction<NcVariable>>of(
            variable -> byOrigin.getOrDefault(variable.origin, -1),
            variable -> earlier.variableIndex(variable.name()),
            variable -> earlier.variableIndex(variable.origin.firstName))) {
      for (int i = 0; i < origins.length; i++) {
        int found = origins[i] < 0 ? rule.applyAsInt(variables.get(i)) : -1;
        if (found >= 0 && !settled.get(found)) {
          origins[i] = found;
          settled.set(found);
        }
      }
    }
    int lost = settled.nextClearBit(0);
    if (lost < old.size()) {
      throw new IllegalArgumentException(
          ("the new schema lacks variable '%s', whose data would be lost; start from"
                  + " schema().toBuilder(), and call removeVariable if that is meant")
              .formatted(old.get(lost).name()));
    }
    return origins;
  }

  /// Names are all that two families have in common.
  private BitSet removedFrom(Schema earlier) {
    Set<String> names =
        family.equals(earlier.lineage.family) ? Set.of() : new HashSet<>(removed.values());
    var gone = new BitSet();
    for (int i = 0; i < earlier.variables().size(); i++) {
      NcVariable variable = earlier.variables().get(i);
      gone.set(i, removed.containsKey(variable.origin) || names.contains(variable.name()));
    }
    return gone;
  }
}
