package dev.weft;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.weft.testing.Outside;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/// Reads one element with netCDF-C, in a process of its own. `ncdump` can only print them all.
public final class NetcdfC {
  private NetcdfC() {}

  static short readShort(Path file, int variable, long... index) {
    Path library =
        Outside.netcdf("ncdump")
            .getParent()
            .resolveSibling("lib")
            .resolve(System.mapLibraryName("netcdf"));
    var result =
        Outside.run(
            Duration.ofSeconds(60),
            Outside.java(NetcdfC.class),
            library,
            file,
            variable,
            Arrays.stream(index).boxed().toList());
    return Short.parseShort(result.succeeded().text().strip());
  }

  @SuppressWarnings("restricted")
  public static void main(String[] arguments) throws Throwable {
    Arena arena = Arena.global();
    SymbolLookup netcdf = SymbolLookup.libraryLookup(Path.of(arguments[0]), arena);
    Linker linker = Linker.nativeLinker();
    var open =
        linker.downcallHandle(
            netcdf.findOrThrow("nc_open"),
            FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT, ADDRESS));
    var get =
        linker.downcallHandle(
            netcdf.findOrThrow("nc_get_var1_short"),
            FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS, ADDRESS));
    MemorySegment result = arena.allocate(JAVA_INT);
    MemorySegment index =
        arena.allocateFrom(
            JAVA_LONG, Arrays.stream(arguments).skip(3).mapToLong(Long::parseLong).toArray());
    if ((int) open.invokeExact(arena.allocateFrom(arguments[1]), 0, result) != 0
        || (int)
                get.invokeExact(
                    result.get(JAVA_INT, 0), Integer.parseInt(arguments[2]), index, result)
            != 0) {
      throw new IllegalStateException("netCDF-C cannot read " + arguments[1]);
    }
    System.out.println(result.get(JAVA_SHORT, 0));
  }
}
