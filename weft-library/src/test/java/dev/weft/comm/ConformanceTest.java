package dev.weft.comm;

import static dev.weft.testing.Outside.Mpi.MPICH;
import static dev.weft.testing.Outside.Mpi.OPEN_MPI;

import dev.weft.testing.Cluster;
import dev.weft.testing.Scenarios;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// The one suite that every engine passes.
class ConformanceTest {
  @TempDir Path folder;

  private Scenarios suite() {
    return Scenarios.of(folder, CrewScenarios.class);
  }

  @TestFactory
  Stream<DynamicNode> threads() {
    return suite()
        .on(IntStream.of(1, 2, 3, 8, 64).mapToObj(Cluster::threads).toArray(Cluster[]::new));
  }

  @TestFactory
  Stream<DynamicNode> processes() {
    return suite().on(Cluster.mpi(OPEN_MPI, 3), Cluster.mpi(MPICH, 3));
  }

  @TestFactory
  Stream<DynamicNode> twoNodes() {
    return suite().on(Cluster.twoNodes(OPEN_MPI, 4), Cluster.twoNodes(MPICH, 2));
  }
}
