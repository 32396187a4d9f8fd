package dev.weft.datatype.type;

import dev.weft.datatype.Datatype;
import org.jspecify.annotations.Nullable;

/// The one implementation of [Datatype]: a type map, and the call that made it.
public final class MappedType implements Datatype {
  final TypeMap map;
  final Recipe recipe;

  /// `arguments` are those of the constructor called `name`; a basic type has none.
  MappedType(TypeMap map, String name, Object... arguments) {
    this.map = map;
    this.recipe = new Recipe(name, arguments);
  }

  static TypeMap mapOf(Datatype type) {
    return ((MappedType) type).map;
  }

  @Override
  public long size() {
    return map.layout().size();
  }

  @Override
  public long lowerBound() {
    return map.lowerBound();
  }

  @Override
  public long upperBound() {
    return map.upperBound();
  }

  @Override
  public long extent() {
    return map.extent();
  }

  @Override
  public long trueLowerBound() {
    return map.layout().low();
  }

  @Override
  public long trueUpperBound() {
    return map.layout().high();
  }

  @Override
  public long trueExtent() {
    return map.layout().high() - map.layout().low();
  }

  @Override
  public Datatype resized(long lowerBound, long extent) {
    return new MappedType(map.resized(lowerBound, extent), "resized", lowerBound, extent, this);
  }

  // A derived type never equals a basic one, so that basic types can be compared with ==.
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof MappedType that
            && recipe.depth > 0
            && that.recipe.depth > 0
            && map.equals(that.map));
  }

  @Override
  public int hashCode() {
    return map.hashCode();
  }

  @Override
  public String toString() {
    return recipe.toString();
  }
}
