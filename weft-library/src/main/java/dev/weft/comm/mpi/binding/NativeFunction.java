package dev.weft.comm.mpi.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/// A C function whose parameters and result are integers or pointers.
///
/// On 64-bit Unix each of those takes one register or stack word and the caller cleans up, so one
/// call shape serves every function and both widths of MPI handle. Linking a shape for each would
/// add to every job's start-up.
record NativeFunction(String name, MemorySegment address) {
  private static final int MOST_ARGUMENTS = 8;

  @SuppressWarnings("restricted")
  private static final MethodHandle DOWNCALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                  JAVA_LONG, JAVA_LONG));

  static NativeFunction find(SymbolLookup library, String name) {
    return new NativeFunction(
        name,
        library
            .find(name)
            .orElseThrow(
                () -> new CommException(ErrorClass.OTHER, "the MPI library has no " + name)));
  }

  /// A function of the C library.
  static NativeFunction system(String name) {
    return new NativeFunction(name, Linker.nativeLinker().defaultLookup().findOrThrow(name));
  }

  /// The whole result register. Cast it to `int` if that is what the function returns.
  long call(long... arguments) {
    long[] all = Arrays.copyOf(arguments, MOST_ARGUMENTS);
    return call(all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]);
  }

  /// Allocates nothing. Unused arguments may have any value.
  long call(long a, long b, long c, long d, long e, long f, long g, long h) {
    try {
      return (long) DOWNCALL.invokeExact(address, a, b, c, d, e, f, g, h);
    } catch (RuntimeException | Error thrown) {
      throw thrown;
    } catch (Throwable impossible) {
      throw new AssertionError(name, impossible);
    }
  }
}
