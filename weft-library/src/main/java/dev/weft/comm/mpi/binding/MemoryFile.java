package dev.weft.comm.mpi.binding;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Memory that one process owns and others on its node can map: a Linux `memfd`, which they open
/// through `/proc`. It has no name in any folder, so nothing is left behind however the job ends.
///
/// @param nonce part of the file's label, which tells it from a file that has the same numbers in
///   another container
public record MemoryFile(long pid, long descriptor, long nonce) {
  private static final int CLOSE_ON_EXEC = 1;
  private static final int OPEN_READ_WRITE = 2;
  private static final int PROTECT_READ_WRITE = 3;
  private static final int MAP_SHARED = 1;
  private static final int FAILED = -1;

  /// A new, empty file. Where the system has none, it is one that is not [#reachable].
  public static MemoryFile create() {
    long nonce = ThreadLocalRandom.current().nextLong();
    int descriptor = FAILED;
    if (Linker.nativeLinker().defaultLookup().find("memfd_create").isPresent()) {
      descriptor = callWithText("memfd_create", label(nonce), CLOSE_ON_EXEC);
    }
    return new MemoryFile(ProcessHandle.current().pid(), descriptor, nonce);
  }

  /// Whether this process can map the file.
  public boolean reachable() {
    try {
      return Files.readSymbolicLink(path()).toString().contains(label(nonce))
          && Files.isWritable(path());
    } catch (IOException _) {
      return false;
    }
  }

  /// Sets the length, if the system allows it. Only for the owner. Pages cost nothing until used.
  public boolean resize(long bytes) {
    return (int) NativeFunction.system("ftruncate").call(descriptor, bytes) == 0;
  }

  /// Maps a range for the life of the process. Null if the system refuses.
  @SuppressWarnings("restricted")
  public @Nullable MemorySegment map(long offset, long bytes) {
    int opened = callWithText("open", path().toString(), OPEN_READ_WRITE);
    if (opened == FAILED) {
      return null;
    }
    long address =
        NativeFunction.system("mmap")
            .call(0, bytes, PROTECT_READ_WRITE, MAP_SHARED, opened, offset);
    NativeFunction.system("close").call(opened);
    return address == FAILED ? null : MemorySegment.ofAddress(address).reinterpret(bytes);
  }

  private Path path() {
    return Path.of("/proc/" + pid + "/fd/" + descriptor);
  }

  private static String label(long nonce) {
    return "weft-" + Long.toHexString(nonce);
  }

  private static int callWithText(String function, String text, int flags) {
    try (Arena arena = Arena.ofConfined()) {
      return (int) NativeFunction.system(function).call(arena.allocateFrom(text).address(), flags);
    }
  }
}
