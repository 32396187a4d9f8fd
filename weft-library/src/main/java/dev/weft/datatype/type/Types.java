package dev.weft.datatype.type;

import dev.weft.datatype.Datatype;
import dev.weft.datatype.layout.Layout;
import org.jspecify.annotations.Nullable;

/// What the other layers of Weft may know about a [Datatype].
public final class Types {
  private Types() {}

  /// The layout of one item.
  public static Layout layout(Datatype type) {
    return MappedType.mapOf(type).layout();
  }

  /// The layout of `count` items, one extent apart.
  public static Layout layout(Datatype type, long count) {
    return layout(type).repeat(count, type.extent());
  }

  /// The one basic type that `type` is made of, or null if it mixes several.
  public static @Nullable Datatype basic(Datatype type) {
    BasicType basic = basicType(type);
    return basic == null ? null : basic.datatype();
  }

  /// As [#basic], in a form that a `switch` can take.
  public static @Nullable BasicType basicType(Datatype type) {
    return MappedType.mapOf(type).basic();
  }

  public static Signature signature(Datatype type) {
    return MappedType.mapOf(type).signature();
  }

  /// How many basic elements the first `bytes` data bytes of a row of items hold, or -1 if they end
  /// inside one. A pair is two elements and a complex number is one, as in `MPI_Get_elements`.
  public static long elements(Datatype type, long bytes) {
    return type.size() == 0 ? 0 : signature(type).elementsIn(bytes);
  }

  /// A hash of the basic types in the first `bytes` data bytes of a row of items.
  ///
  /// It is the same in every JVM, and for all types with that sequence of basic types: a message
  /// matches its receiver if both sides get the same value for the message's length.
  public static long fingerprint(Datatype type, long bytes) {
    return type.size() == 0 ? 0 : Fingerprint.of(signature(type), bytes).value();
  }
}
