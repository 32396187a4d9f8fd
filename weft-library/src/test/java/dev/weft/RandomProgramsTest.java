package dev.weft;

import dev.weft.io.RawProgram;
import dev.weft.netcdf.NcProgram;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Random programs against naive models, on thread ranks. `-Dweft.programs=N` runs more of them.
class RandomProgramsTest {
  private static final int PROGRAMS = Integer.getInteger("weft.programs", 60);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 8, 13, 17})
  void rawFilesMatchAByteArray(int ranks) {
    Weft.run(
        ranks,
        comm -> {
          for (int i = 0; i < PROGRAMS / ranks; i++) {
            RawProgram.run(comm, folder.resolve("raw"), 1_000_000L * ranks + i);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 8, 13, 17})
  void netcdfFilesMatchOneElementAtATime(int ranks) {
    Weft.run(
        ranks,
        comm -> {
          for (int i = 0; i < PROGRAMS / ranks; i++) {
            NcProgram.runWithAndWithoutLog(comm, folder, 1_000_000L * ranks + i);
          }
        });
  }
}
