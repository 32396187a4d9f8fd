package dev.weft;

import static dev.weft.testing.Outside.Mpi.MPICH;
import static dev.weft.testing.Outside.Mpi.OPEN_MPI;

import dev.weft.comm.Comm;
import dev.weft.io.FileHazardsTest;
import dev.weft.io.Hints;
import dev.weft.io.OrderedTest;
import dev.weft.io.RawFiles;
import dev.weft.io.RawProgram;
import dev.weft.netcdf.NcProgram;
import dev.weft.testing.Cluster;
import dev.weft.testing.Scenario;
import dev.weft.testing.Scenarios;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// The file layers on real MPI processes, on one node and across two.
class FileEnginesTest {
  private static final int PROGRAMS = Integer.getInteger("weft.programs", 10);

  @TestFactory
  Stream<DynamicNode> processes(@TempDir Path folder) {
    String programs = "-Dweft.programs=" + PROGRAMS;
    return Scenarios.of(folder, FileEnginesTest.class)
        .on(
            Cluster.mpi(OPEN_MPI, 3).with(programs),
            Cluster.mpi(MPICH, 2).with(programs),
            Cluster.twoNodes(OPEN_MPI, 4).with(programs));
  }

  @Scenario
  static void rawPrograms(Comm comm, Path folder) throws IOException {
    for (int seed = 0; seed < 2 * PROGRAMS; seed++) {
      RawProgram.run(comm, folder.resolve("raw"), 1000L * comm.size() + seed);
    }
  }

  @Scenario
  static void orderedSeries(Comm comm, Path folder) throws IOException {
    OrderedTest.series(comm, folder.resolve("series"), Hints.none());
  }

  @Scenario
  static void netcdfPrograms(Comm comm, Path folder) throws IOException {
    for (int seed = 0; seed < PROGRAMS; seed++) {
      NcProgram.runWithAndWithoutLog(comm, folder, 1000L * comm.size() + seed);
    }
  }

  @Scenario(maxRanks = 2)
  static void h12SievingNeverUndoesAnotherProcess(Comm comm, Path folder) throws IOException {
    FileHazardsTest.sieveBesideAPlainWrite(comm, folder.resolve("sieved"));
  }

  @Scenario
  static void h15FailureOfOneAggregatorReachesAll(Comm comm, Path folder) throws IOException {
    FileHazardsTest.failInTheSecondRound(comm, folder.resolve("failing"));
  }

  @Scenario
  static void h17EachOpenHasItsOwnSharedPointer(Comm comm, Path folder) throws IOException {
    if (comm.rank() == 0) {
      RawFiles.counting(folder.resolve("ints"), 8);
    }
    comm.barrier();
    FileHazardsTest.readInPairs(comm, folder.resolve("ints"));
  }

  @Scenario(maxRanks = 2)
  static void withoutLocksWritesGoRunByRun(Comm comm, Path folder) throws IOException {
    FileHazardsTest.writeWithoutLocks(comm, folder.resolve("lockless"));
  }
}
