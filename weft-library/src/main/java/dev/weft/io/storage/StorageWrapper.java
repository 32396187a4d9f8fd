package dev.weft.io.storage;

import java.nio.file.OpenOption;

/// An option that puts something between a rank and its file: how tests inject faults and delays.
@FunctionalInterface
public interface StorageWrapper extends OpenOption {
  Storage wrap(Storage storage);
}
