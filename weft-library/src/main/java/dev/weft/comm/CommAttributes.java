package dev.weft.comm;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;

/// The values that one rank has cached on a communicator. Safe for use by several threads.
public final class CommAttributes {
  private final SequencedMap<AttributeKey<?>, Object> values = new LinkedHashMap<>();

  CommAttributes() {}

  /// The key's value, if it has one.
  @SuppressWarnings("unchecked") // Only put stores values, each with the type of its key.
  public synchronized <T> Optional<T> get(AttributeKey<T> key) {
    return Optional.ofNullable((T) values.get(key));
  }

  /// Sets a value, after deleting the one before.
  public synchronized <T> void put(AttributeKey<T> key, T value) {
    Objects.requireNonNull(value, "value");
    remove(key);
    values.put(key, value);
  }

  /// Deletes the key's value, if it has one.
  public synchronized <T> void remove(AttributeKey<T> key) {
    Optional<T> old = get(key);
    values.remove(key);
    old.ifPresent(key.onDelete);
  }

  synchronized void copyTo(CommAttributes other) {
    List.copyOf(values.keySet()).forEach(key -> copy(key, other));
  }

  /// Deletes all values, newest first, even if a callback throws.
  synchronized void clear() {
    RuntimeException failure = null;
    while (!values.isEmpty()) {
      try {
        remove(values.lastEntry().getKey());
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private <T> void copy(AttributeKey<T> key, CommAttributes other) {
    get(key).flatMap(key.onCopy).ifPresent(value -> other.put(key, value));
  }
}
