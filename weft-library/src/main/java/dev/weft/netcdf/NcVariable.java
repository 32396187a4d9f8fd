package dev.weft.netcdf;

import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/// The definition of a variable in a [Schema]: its name, type, dimensions and attributes.
///
/// Immutable.
public final class NcVariable {
  static final String FILL_VALUE = "_FillValue";

  /// What stays the same when a variable is renamed. Compared by identity.
  static final class Origin {
    final String firstName;

    Origin(String firstName) {
      this.firstName = firstName;
    }
  }

  private final String name;
  private final NcType type;
  private final List<NcDimension> dimensions;
  private final boolean filled;
  final NameTable<NcAttribute> attributes;
  final Origin origin;

  NcVariable(
      String name,
      NcType type,
      List<NcDimension> dimensions,
      NameTable<NcAttribute> attributes,
      boolean filled,
      Origin origin) {
    this.name = name;
    this.type = type;
    this.dimensions = dimensions;
    this.attributes = attributes;
    this.filled = filled;
    this.origin = origin;
  }

  /// Returns the variable's name.
  public String name() {
    return name;
  }

  /// Returns the type of its elements.
  public NcType type() {
    return type;
  }

  /// Returns its dimensions, slowest first. A scalar has none.
  public List<NcDimension> dimensions() {
    return dimensions;
  }

  /// Returns its attributes, in definition order.
  public List<NcAttribute> attributes() {
    return attributes.items();
  }

  /// Returns the attribute called `name`, if there is one.
  public Optional<NcAttribute> attribute(String name) {
    return Optional.ofNullable(attributes.find(name));
  }

  /// Returns whether its first dimension is the unlimited one.
  public boolean isRecord() {
    return !dimensions.isEmpty() && dimensions.get(0).unlimited();
  }

  /// Returns the bits of its fill value, in the low bytes: those of `_FillValue` if that is one
  /// element of the variable's type, otherwise [NcType#defaultFillBits()].
  public long fillBits() {
    NcAttribute fill = attributes.find(FILL_VALUE);
    return fill != null && fill.type() == type && fill.length() == 1
        ? fill.bits(0)
        : type.defaultFillBits();
  }

  /// Returns whether elements that nobody writes get the fill value. This is true unless
  /// [Schema.Builder#noFill] was called. Files do not store it.
  public boolean filled() {
    return filled;
  }

  /// Definitions are equal if their names, types, dimensions, attributes and fill settings are.
  @Override
  public boolean equals(Object other) {
    return other instanceof NcVariable that
        && type == that.type
        && filled == that.filled
        && name.equals(that.name)
        && dimensions.equals(that.dimensions)
        && attributes().equals(that.attributes());
  }

  @Override
  public int hashCode() {
    return 31 * (31 * name.hashCode() + dimensions.hashCode()) + attributes().hashCode();
  }

  /// Returns the declaration as in CDL, such as `float t(time, x)`.
  @Override
  public String toString() {
    var shape = new StringJoiner(", ", "(", ")").setEmptyValue("");
    for (NcDimension dimension : dimensions) {
      shape.add(dimension.name());
    }
    return type.cdlName() + " " + name + shape;
  }
}
