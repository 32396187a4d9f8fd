package dev.weft.io.storage;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/// The calls into Linux's C library. Each kind is linked at first use, which takes milliseconds.
@SuppressWarnings("restricted")
final class Libc {
  /// Without native access the JDK would print a warning, so the library goes without these calls.
  static final boolean AVAILABLE =
      "Linux".equals(System.getProperty("os.name"))
          && ADDRESS.byteSize() == Long.BYTES
          && Libc.class.getModule().isNativeAccessEnabled();

  private Libc() {}

  /// A function of up to four integers.
  static int call(String name, long a, long b, long c, long d) {
    return call(function(name), a, MemorySegment.ofAddress(b), c, d);
  }

  /// `pwrite` or `pread`, of less than 2 GiB.
  static int transfer(boolean writing, int descriptor, MemorySegment memory, long offset) {
    return call(writing ? Plain.WRITE : Plain.READ, descriptor, memory, memory.byteSize(), offset);
  }

  /// Integers and addresses go in the same registers on 64-bit Linux, so one handle serves all.
  private static int call(MemorySegment function, long a, MemorySegment b, long c, long d) {
    try {
      return (int) Plain.HANDLE.invokeExact(function, a, b, c, d);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /// Returns 0 or the error number.
  static int fcntl(int descriptor, int command, MemorySegment argument) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
      int result = (int) Fcntl.HANDLE.invokeExact(state, descriptor, command, argument);
      return result == 0 ? 0 : state.get(JAVA_INT, Fcntl.ERRNO);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static MemorySegment function(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }

  private static RuntimeException unchecked(Throwable thrown) {
    return thrown instanceof RuntimeException e
        ? e
        : new IllegalStateException("cannot call the C library", thrown);
  }

  private static final class Plain {
    static final MemorySegment READ = function("pread");
    static final MemorySegment WRITE = function("pwrite");
    static final MethodHandle HANDLE =
        Linker.nativeLinker()
            .downcallHandle(
                FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG));
  }

  private static final class Fcntl {
    static final long ERRNO =
        Linker.Option.captureStateLayout()
            .byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    static final MethodHandle HANDLE =
        Linker.nativeLinker()
            .downcallHandle(
                function("fcntl"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS),
                Linker.Option.firstVariadicArg(2),
                Linker.Option.captureCallState("errno"));
  }
}
