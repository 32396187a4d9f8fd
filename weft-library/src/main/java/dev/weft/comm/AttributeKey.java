package dev.weft.comm;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/// Names a value that a library caches on communicators. Each key is distinct, whatever its name.
///
/// @param <T> the type of the value
public final class AttributeKey<T> {
  private final String name;
  final Function<T, Optional<T>> onCopy;
  final Consumer<T> onDelete;

  private AttributeKey(String name, Function<T, Optional<T>> onCopy, Consumer<T> onDelete) {
    this.name = name;
    this.onCopy = onCopy;
    this.onDelete = onDelete;
  }

  /// A key whose value is not copied by `dup` and needs no cleaning up.
  public static <T> AttributeKey<T> of(String name) {
    return of(name, _ -> Optional.empty(), _ -> {});
  }

  /// A key with callbacks.
  ///
  /// @param onCopy gives the value for the result of `dup`, or nothing
  /// @param onDelete gets a value that is replaced or removed, or whose communicator is closed
  public static <T> AttributeKey<T> of(
      String name, Function<T, Optional<T>> onCopy, Consumer<T> onDelete) {
    return new AttributeKey<>(name, onCopy, onDelete);
  }

  @Override
  public String toString() {
    return name;
  }
}
