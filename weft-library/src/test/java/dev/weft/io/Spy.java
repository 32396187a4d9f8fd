package dev.weft.io;

import dev.weft.io.storage.StorageWrapper;
import java.io.IOException;

/// Sees each call to storage before it is made, and may delay it or make it fail.
@FunctionalInterface
public interface Spy {
  void before(String call, long offset, long length) throws IOException;

  /// The option that puts `spy` in front of a file.
  static StorageWrapper on(Spy spy) {
    return storage ->
        new ForwardingStorage(storage) {
          @Override
          protected void before(String call, long offset, long length) throws IOException {
            spy.before(call, offset, length);
          }
        };
  }
}
