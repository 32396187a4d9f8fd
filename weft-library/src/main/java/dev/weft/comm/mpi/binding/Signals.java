package dev.weft.comm.mpi.binding;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/// Keeps native libraries from taking the signals that the JVM lives on: it handles `SIGSEGV` for
/// every null check and safepoint.
///
/// The environment tells the known offenders, UCX and PSM, to keep off. Handlers are also put back
/// afterwards, which is only a second line, since another thread can fault in between.
final class Signals implements AutoCloseable {
  private static final Map<String, String> KEEP_OFF =
      Map.of("UCX_ERROR_SIGNALS", "", "UCX_DEBUG_SIGNO", "0", "IPATH_NO_BACKTRACE", "1");

  /// `SIGHUP`, `SIGINT`, `SIGILL`, `SIGBUS`, `SIGFPE`, `SIGSEGV` and `SIGTERM` on Linux.
  private static final int[] NEEDED = {1, 2, 4, 7, 8, 11, 15};

  /// More than any system's `struct sigaction`.
  private static final int ACTION_BYTES = 256;

  private final NativeFunction sigaction = NativeFunction.system("sigaction");
  private final MemorySegment saved =
      Arena.ofAuto().allocate(NEEDED.length * (long) ACTION_BYTES, 16);

  /// Protects the handlers until [#close].
  Signals() {
    NativeFunction setenv = NativeFunction.system("setenv");
    try (Arena arena = Arena.ofConfined()) {
      KEEP_OFF.forEach((name, value) ->
          setenv.call(arena.allocateFrom(name).address(), arena.allocateFrom(value).address(), 1));
    }
    for (int i = 0; i < NEEDED.length; i++) {
      sigaction.call(NEEDED[i], 0, slot(i));
    }
  }

  @Override
  public void close() {
    for (int i = 0; i < NEEDED.length; i++) {
      sigaction.call(NEEDED[i], slot(i), 0);
    }
  }

  private long slot(int index) {
    return saved.address() + (long) index * ACTION_BYTES;
  }
}
