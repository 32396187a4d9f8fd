package dev.weft.io.transfer;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.io.Hints;
import dev.weft.io.storage.FileStorage;
import dev.weft.io.storage.Storage;
import dev.weft.io.storage.StorageWrapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/// The options that a file was opened with, sorted by what they are for.
public final class AccessMode {
  private final Set<StandardOpenOption> standard = EnumSet.noneOf(StandardOpenOption.class);
  private final Set<OpenOption> forChannel = new HashSet<>();
  private final Map<String, String> hints = new TreeMap<>();
  private final List<StorageWrapper> wrappers = new ArrayList<>();
  private final boolean readable;
  private final boolean writable;

  /// @throws IllegalArgumentException if the options are unknown or contradict each other
  @SuppressWarnings("IfChainToSwitch") // A switch would generate a class while the program waits.
  public AccessMode(List<? extends OpenOption> options) {
    for (OpenOption option : options) {
      if (option instanceof StandardOpenOption known) {
        standard.add(known);
      } else if (option instanceof LinkOption link) {
        forChannel.add(link);
      } else if (option instanceof Hints given) {
        hints.putAll(given.asMap());
      } else if (option instanceof StorageWrapper wrapper) {
        wrappers.add(wrapper);
      } else {
        throw new IllegalArgumentException("cannot open a file with " + option);
      }
    }
    writable = has(WRITE) || has(APPEND);
    readable = has(READ) || !writable;
    for (StandardOpenOption option : List.of(CREATE, CREATE_NEW, TRUNCATE_EXISTING)) {
      if (has(option) && !writable()) {
        throw new IllegalArgumentException(option + " needs WRITE as well");
      }
    }
    forChannel.addAll(standard);
    forChannel.remove(APPEND); // only places the file pointers
    forChannel.remove(DELETE_ON_CLOSE); // the JDK would delete the file before all ranks have it
    forChannel.add(READ); // for sieving
    if (writable()) {
      forChannel.add(WRITE);
    }
  }

  public boolean has(StandardOpenOption option) {
    return standard.contains(option);
  }

  public boolean readable() {
    return readable;
  }

  public boolean writable() {
    return writable;
  }

  public Set<StandardOpenOption> standardOptions() {
    return Set.copyOf(standard);
  }

  Map<String, String> hints() {
    return hints;
  }

  /// Only the first rank to open the file may create or empty it.
  Storage open(Path path, boolean first) throws IOException {
    // After any truncation, ext4 starts to write the whole file back when it is closed.
    boolean asItIs = !first || (has(TRUNCATE_EXISTING) && !has(CREATE_NEW) && isEmptyFile(path));
    Storage storage =
        FileStorage.open(path, asItIs ? FileStorage.withoutCreation(forChannel) : forChannel);
    for (StorageWrapper wrapper : wrappers) {
      storage = wrapper.wrap(storage);
    }
    return storage;
  }

  private static boolean isEmptyFile(Path path) throws IOException {
    return Files.isRegularFile(path) && Files.size(path) == 0;
  }

  /// What all ranks must have in common.
  @Override
  public String toString() {
    return hints.isEmpty() ? standard.toString() : standard + " and hints " + hints;
  }
}
