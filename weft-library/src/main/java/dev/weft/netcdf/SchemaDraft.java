package dev.weft.netcdf;

import dev.weft.netcdf.format.Limits;
import dev.weft.netcdf.format.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The changing state behind a [Schema.Builder], and the rules that each change must obey.
final class SchemaDraft {
  /// Variables share this holder, so that all of them see a dimension's new name.
  private static final class DimensionDraft {
    NcDimension value;
    int uses;

    DimensionDraft(NcDimension value) {
      this.value = value;
    }
  }

  private static final class VariableDraft {
    final NcType type;
    final DimensionDraft[] dimensions;
    String name;
    NcVariable.Origin origin;
    NameTable<NcAttribute> attributes = new NameTable<>();
    boolean filled = true;

    VariableDraft(String name, NcType type, DimensionDraft[] dimensions) {
      this.name = name;
      this.type = type;
      this.dimensions = dimensions;
      this.origin = new NcVariable.Origin(name);
    }

    NcVariable build() {
      var shape = new NcDimension[dimensions.length];
      for (int i = 0; i < shape.length; i++) {
        shape[i] = dimensions[i].value;
      }
      return new NcVariable(name, type, List.of(shape), attributes.copy(), filled, origin);
    }
  }

  private final NameTable<DimensionDraft> dimensions;
  private final NameTable<VariableDraft> variables;
  private final NameTable<NcAttribute> globalAttributes;
  private final Map<NcVariable.Origin, String> removed = new HashMap<>();
  private @Nullable DimensionDraft unlimited;
  private boolean verbatim;

  SchemaDraft() {
    dimensions = new NameTable<>();
    variables = new NameTable<>();
    globalAttributes = new NameTable<>();
  }

  SchemaDraft(Schema schema) {
    dimensions = schema.dimensions.map(DimensionDraft::new);
    variables = schema.variables.map(this::draftOf);
    globalAttributes = schema.attributes.copy();
    removed.putAll(schema.lineage.removed());
    unlimited =
        schema.unlimitedDimension().map(found -> dimensions.find(found.name())).orElse(null);
  }

  private VariableDraft draftOf(NcVariable variable) {
    String[] shape = variable.dimensions().stream().map(NcDimension::name).toArray(String[]::new);
    var draft = new VariableDraft(variable.name(), variable.type(), use(variable.name(), shape));
    draft.origin = variable.origin;
    draft.attributes = variable.attributes.copy();
    draft.filled = variable.filled();
    return draft;
  }

  Schema build() {
    return new Schema(
        dimensions.map(dimension -> dimension.value),
        variables.map(VariableDraft::build),
        globalAttributes.copy(),
        new Lineage(Map.copyOf(removed)));
  }

  void verbatim() {
    verbatim = true;
  }

  void addDimension(String name, long length, boolean isUnlimited) {
    String stored = unusedName(dimensions, "dimension", name);
    var draft = new DimensionDraft(new NcDimension(stored, length, isUnlimited));
    if (isUnlimited) {
      if (unlimited != null) {
        throw new IllegalArgumentException(
            "dimension '%s' cannot be unlimited: '%s' already is, and a file may have only one"
                .formatted(name, unlimited.value.name()));
      }
      unlimited = draft;
    }
    dimensions.add(stored, draft);
  }

  void renameDimension(String name, String newName) {
    int index = existing(dimensions, "dimension", name);
    String stored = newNameOf(index, dimensions, "dimension", newName);
    DimensionDraft draft = dimensions.get(index);
    draft.value = new NcDimension(stored, draft.value.length(), draft.value.unlimited());
    dimensions.set(index, stored, draft);
  }

  void removeDimension(String name) {
    int index = existing(dimensions, "dimension", name);
    DimensionDraft draft = dimensions.get(index);
    if (draft.uses > 0) {
      throw new IllegalArgumentException(
          "dimension '" + name + "' cannot be removed while a variable uses it");
    }
    if (draft.value.unlimited()) {
      unlimited = null;
    }
    dimensions.remove(index);
  }

  void addVariable(String name, NcType type, String[] dimensionNames) {
    String stored = unusedName(variables, "variable", name);
    variables.add(stored, new VariableDraft(stored, type, use(name, dimensionNames)));
  }

  private DimensionDraft[] use(String variable, String[] names) {
    if (names.length > Limits.DIMENSIONS_PER_VARIABLE) {
      throw new IllegalArgumentException(
          "variable '%s' has %d dimensions; the limit is %d"
              .formatted(variable, names.length, Limits.DIMENSIONS_PER_VARIABLE));
    }
    var shape = new DimensionDraft[names.length];
    for (int i = 0; i < shape.length; i++) {
      DimensionDraft dimension = dimensions.find(names[i]);
      if (dimension == null) {
        throw new IllegalArgumentException(
            "variable '%s' uses dimension '%s', which is not defined"
                .formatted(variable, names[i]));
      }
      if (i > 0 && dimension.value.unlimited()) {
        throw new IllegalArgumentException(
            "variable '%s': the unlimited dimension '%s' must come first"
                .formatted(variable, names[i]));
      }
      shape[i] = dimension;
    }
    for (DimensionDraft dimension : shape) {
      dimension.uses++;
    }
    return shape;
  }

  void renameVariable(String name, String newName) {
    int index = existing(variables, "variable", name);
    VariableDraft draft = variables.get(index);
    draft.name = newNameOf(index, variables, "variable", newName);
    variables.set(index, draft.name, draft);
  }

  void removeVariable(String name) {
    int index = existing(variables, "variable", name);
    for (DimensionDraft dimension : variables.get(index).dimensions) {
      dimension.uses--;
    }
    removed.put(variables.get(index).origin, variables.get(index).name);
    variables.remove(index);
  }

  void noFill(String variable) {
    variable(variable).filled = false;
  }

  // Below, a null variable stands for the file, which owns the global attributes.

  void putAttribute(@Nullable String variable, NcAttribute attribute) {
    VariableDraft owner = variable == null ? null : variable(variable);
    NameTable<NcAttribute> table = owner == null ? globalAttributes : owner.attributes;
    NcAttribute stored = suited(owner, attribute.withName(checked("attribute", attribute.name())));
    int index = table.indexOf(stored.name());
    if (index < 0) {
      table.add(stored.name(), stored);
    } else {
      table.set(index, stored.name(), stored);
    }
  }

  void renameAttribute(@Nullable String variable, String name, String newName) {
    VariableDraft owner = variable == null ? null : variable(variable);
    NameTable<NcAttribute> table = owner == null ? globalAttributes : owner.attributes;
    int index = existing(table, attributeKind(variable), name);
    String stored = newNameOf(index, table, attributeKind(variable), newName);
    table.set(index, stored, suited(owner, table.get(index).withName(stored)));
  }

  void removeAttribute(@Nullable String variable, String name) {
    var table = variable == null ? globalAttributes : variable(variable).attributes;
    table.remove(existing(table, attributeKind(variable), name));
  }

  private static String attributeKind(@Nullable String variable) {
    return variable == null ? "global attribute" : "variable '" + variable + "': attribute";
  }

  /// Gives a `_FillValue` the type of its variable, since readers ignore any other.
  private NcAttribute suited(@Nullable VariableDraft owner, NcAttribute attribute) {
    if (owner == null || verbatim || !attribute.name().equals(NcVariable.FILL_VALUE)) {
      return attribute;
    }
    if (attribute.length() != 1) {
      throw new IllegalArgumentException(
          "variable '%s': _FillValue has %d elements, not 1"
              .formatted(owner.name, attribute.length()));
    }
    if (owner.type == NcType.UBYTE && attribute.type() == NcType.BYTE) {
      // As with data, Java's only bytes stand for unsigned ones.
      return NcAttribute.of(attribute.name(), (int) attribute.doubles()[0] & 0xFF).as(owner.type);
    }
    try {
      return attribute.as(owner.type);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("variable '" + owner.name + "': " + e.getMessage(), e);
    }
  }

  private VariableDraft variable(String name) {
    return variables.get(existing(variables, "variable", name));
  }

  private static int existing(NameTable<?> table, String kind, String name) {
    int index = table.indexOf(name);
    if (index < 0) {
      throw new IllegalArgumentException(kind + " '" + name + "' is not defined");
    }
    return index;
  }

  private String newNameOf(int index, NameTable<?> table, String kind, String name) {
    return table.indexOf(name) == index ? checked(kind, name) : unusedName(table, kind, name);
  }

  private String unusedName(NameTable<?> table, String kind, String name) {
    if (table.indexOf(name) >= 0) {
      throw new IllegalArgumentException(kind + " '" + name + "' is already defined");
    }
    return checked(kind, name);
  }

  private String checked(String kind, String name) {
    String stored = verbatim ? name : Names.normalize(name);
    // Readers stop at a NUL, so not even a verbatim name may hold one.
    String fault = verbatim && name.indexOf('\0') < 0 ? null : Names.fault(stored);
    if (fault != null) {
      throw new IllegalArgumentException(kind + " name '" + name + "' " + fault);
    }
    return stored;
  }
}
