package dev.weft.netcdf;

import java.util.List;
import java.util.Objects;
import java.util.Optional;

/// What a netCDF file holds apart from its data: dimensions, variables and attributes.
///
/// Immutable. Lists are in definition order. Names are case-sensitive, and are normalised to
/// Unicode form NFC when defined and when looked up.
///
/// ```java
/// Schema schema = Schema.builder()
///     .unlimited("time").dimension("x", 1024)
///     .variable("temperature", NcType.FLOAT, "time", "x")
///     .attribute("temperature", "units", "K")
///     .globalAttribute("title", "A heated rod")
///     .build();
/// ```
public final class Schema {
  final NameTable<NcDimension> dimensions;
  final NameTable<NcVariable> variables;
  final NameTable<NcAttribute> attributes;

  final Lineage lineage;

  Schema(
      NameTable<NcDimension> dimensions,
      NameTable<NcVariable> variables,
      NameTable<NcAttribute> attributes,
      Lineage lineage) {
    this.dimensions = dimensions;
    this.variables = variables;
    this.attributes = attributes;
    this.lineage = lineage;
  }

  /// Returns a builder that holds nothing yet.
  public static Builder builder() {
    return new Builder(new SchemaDraft());
  }

  /// Returns a builder that starts with everything in this schema.
  public Builder toBuilder() {
    return new Builder(new SchemaDraft(this));
  }

  /// Returns the dimensions.
  public List<NcDimension> dimensions() {
    return dimensions.items();
  }

  /// Returns the variables.
  public List<NcVariable> variables() {
    return variables.items();
  }

  /// Returns the global attributes.
  public List<NcAttribute> attributes() {
    return attributes.items();
  }

  /// Returns the dimension called `name`, if there is one.
  public Optional<NcDimension> dimension(String name) {
    return Optional.ofNullable(dimensions.find(name));
  }

  /// Returns the variable called `name`, if there is one.
  public Optional<NcVariable> variable(String name) {
    return Optional.ofNullable(variables.find(name));
  }

  /// Returns the global attribute called `name`, if there is one.
  public Optional<NcAttribute> attribute(String name) {
    return Optional.ofNullable(attributes.find(name));
  }

  /// Returns the unlimited dimension, if there is one.
  public Optional<NcDimension> unlimitedDimension() {
    return dimensions().stream().filter(NcDimension::unlimited).findFirst();
  }

  /// Returns the position of a dimension in [#dimensions()], which is its netCDF id, or -1.
  public int dimensionIndex(String name) {
    return dimensions.indexOf(name);
  }

  /// Returns the position of a variable in [#variables()], which is its netCDF id, or -1.
  public int variableIndex(String name) {
    return variables.indexOf(name);
  }

  /// Returns, for each variable, its index in `earlier`, or -1 if it is new. This decides which
  /// data a file keeps when its schema changes from `earlier` to this one.
  ///
  /// If this schema was made from `earlier` through [#toBuilder()], renamed variables are followed,
  /// and one that was removed and defined again is new. The rest match by name.
  ///
  /// @throws IllegalArgumentException if this schema lacks a variable that was not removed from
  ///   `earlier`, or a name could stand for either of two variables
  public int[] originsIn(Schema earlier) {
    return lineage.origins(variables(), earlier);
  }

  /// Schemas are equal if they have equal dimensions, variables and attributes in the same order.
  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Schema that
            && dimensions().equals(that.dimensions())
            && attributes().equals(that.attributes())
            && variables().equals(that.variables()));
  }

  @Override
  public int hashCode() {
    return Objects.hash(dimensions(), variables(), attributes());
  }

  @Override
  public String toString() {
    return "Schema[dimensions=%s, variables=%s, attributes=%s]"
        .formatted(dimensions(), variables(), attributes());
  }

  /// Collects definitions for a [Schema]. Not thread-safe.
  ///
  /// A call that breaks one of netCDF's rules throws [IllegalArgumentException] and changes
  /// nothing. A name has 1 to 256 bytes of UTF-8, starts with a letter, a digit, `_` or a character
  /// beyond ASCII, holds no `/` or control character, and does not end in a space. Setting an
  /// attribute that exists replaces it. Renamed and replaced things keep their positions.
  public static final class Builder {
    private final SchemaDraft draft;

    private Builder(SchemaDraft draft) {
      this.draft = draft;
    }

    /// Takes names and `_FillValue` attributes exactly as given from here on, even against the
    /// rules. This is for copying what other software wrote.
    public Builder verbatim() {
      draft.verbatim();
      return this;
    }

    /// Adds a dimension whose `length` is at least 1.
    public Builder dimension(String name, long length) {
      draft.addDimension(name, length, false);
      return this;
    }

    /// Adds a dimension, such as one from another schema.
    public Builder dimension(NcDimension dimension) {
      draft.addDimension(dimension.name(), dimension.length(), dimension.unlimited());
      return this;
    }

    /// Adds the record dimension, which grows as records are written. There can be only one.
    public Builder unlimited(String name) {
      draft.addDimension(name, 0, true);
      return this;
    }

    /// Adds a variable over dimensions that are already defined, slowest first. With none it is a
    /// scalar. The unlimited dimension can only come first.
    public Builder variable(String name, NcType type, String... dimensions) {
      draft.addVariable(name, Objects.requireNonNull(type, "type"), dimensions);
      return this;
    }

    /// Leaves the elements of `variable` that nobody writes undefined, instead of filling them.
    public Builder noFill(String variable) {
      draft.noFill(variable);
      return this;
    }

    /// Sets an attribute of `variable`. A `_FillValue` must be one element, and is converted to the
    /// variable's type as by [NcAttribute#as].
    public Builder attribute(String variable, NcAttribute attribute) {
      draft.putAttribute(Objects.requireNonNull(variable, "variable"), attribute);
      return this;
    }

    /// Sets a text attribute on `variable`.
    public Builder attribute(String variable, String name, String text) {
      return attribute(variable, NcAttribute.of(name, text));
    }

    /// Sets an attribute of type `BYTE` on `variable`.
    public Builder attribute(String variable, String name, byte... values) {
      return attribute(variable, NcAttribute.of(name, values));
    }

    /// Sets an attribute of type `SHORT` on `variable`.
    public Builder attribute(String variable, String name, short... values) {
      return attribute(variable, NcAttribute.of(name, values));
    }

    /// Sets an attribute of type `INT` on `variable`.
    public Builder attribute(String variable, String name, int... values) {
      return attribute(variable, NcAttribute.of(name, values));
    }

    /// Sets an attribute of type `INT64` on `variable`.
    public Builder attribute(String variable, String name, long... values) {
      return attribute(variable, NcAttribute.of(name, values));
    }

    /// Sets an attribute of type `FLOAT` on `variable`.
    public Builder attribute(String variable, String name, float... values) {
      return attribute(variable, NcAttribute.of(name, values));
    }

    /// Sets an attribute of type `DOUBLE` on `variable`.
    public Builder attribute(String variable, String name, double... values) {
      return attribute(variable, NcAttribute.of(name, values));
    }

    /// Sets a global text attribute, as [#globalAttribute(String, String)] does.
    public Builder attribute(String name, String text) {
      return globalAttribute(name, text);
    }

    /// Sets an attribute of the file as a whole.
    public Builder globalAttribute(NcAttribute attribute) {
      draft.putAttribute(null, attribute);
      return this;
    }

    /// Sets a global text attribute.
    public Builder globalAttribute(String name, String text) {
      return globalAttribute(NcAttribute.of(name, text));
    }

    /// Sets a global attribute of type `BYTE`.
    public Builder globalAttribute(String name, byte... values) {
      return globalAttribute(NcAttribute.of(name, values));
    }

    /// Sets a global attribute of type `SHORT`.
    public Builder globalAttribute(String name, short... values) {
      return globalAttribute(NcAttribute.of(name, values));
    }

    /// Sets a global attribute of type `INT`.
    public Builder globalAttribute(String name, int... values) {
      return globalAttribute(NcAttribute.of(name, values));
    }

    /// Sets a global attribute of type `INT64`.
    public Builder globalAttribute(String name, long... values) {
      return globalAttribute(NcAttribute.of(name, values));
    }

    /// Sets a global attribute of type `FLOAT`.
    public Builder globalAttribute(String name, float... values) {
      return globalAttribute(NcAttribute.of(name, values));
    }

    /// Sets a global attribute of type `DOUBLE`.
    public Builder globalAttribute(String name, double... values) {
      return globalAttribute(NcAttribute.of(name, values));
    }

    /// Renames a dimension, also in the variables that use it.
    public Builder renameDimension(String name, String newName) {
      draft.renameDimension(name, newName);
      return this;
    }

    /// Renames a variable.
    public Builder renameVariable(String name, String newName) {
      draft.renameVariable(name, newName);
      return this;
    }

    /// Renames an attribute of `variable`.
    public Builder renameAttribute(String variable, String name, String newName) {
      draft.renameAttribute(Objects.requireNonNull(variable, "variable"), name, newName);
      return this;
    }

    /// Renames a global attribute.
    public Builder renameGlobalAttribute(String name, String newName) {
      draft.renameAttribute(null, name, newName);
      return this;
    }

    /// Removes a dimension that no variable uses.
    public Builder removeDimension(String name) {
      draft.removeDimension(name);
      return this;
    }

    /// Removes a variable and its attributes.
    public Builder removeVariable(String name) {
      draft.removeVariable(name);
      return this;
    }

    /// Removes an attribute of `variable`.
    public Builder removeAttribute(String variable, String name) {
      draft.removeAttribute(Objects.requireNonNull(variable, "variable"), name);
      return this;
    }

    /// Removes a global attribute.
    public Builder removeGlobalAttribute(String name) {
      draft.removeAttribute(null, name);
      return this;
    }

    /// Returns the schema. The builder can go on to make others.
    public Schema build() {
      return draft.build();
    }
  }
}
