package dev.weft.comm;

import static dev.weft.testing.Outside.Mpi.MPICH;
import static dev.weft.testing.Outside.Mpi.OPEN_MPI;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Weft;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.testing.Cluster;
import dev.weft.testing.Scenarios;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// The one suite that every engine passes.
class ConformanceTest {
  @TempDir Path folder;

  private Scenarios suite() {
    return Scenarios.of(
        folder,
        MessageScenarios.class,
        RequestScenarios.class,
        MovementScenarios.class,
        ReductionScenarios.class,
        CommunicatorScenarios.class,
        WindowScenarios.class,
        CrewScenarios.class);
  }

  @TestFactory
  Stream<DynamicNode> threads() {
    return suite()
        .on(IntStream.of(1, 2, 3, 8, 64).mapToObj(Cluster::threads).toArray(Cluster[]::new));
  }

  /// The layouts name one stretch of memory again and again.
  @Test
  void aMessageBetweenThreadsMayExceedTwoGibibytes() {
    Datatype type = Datatype.hvector(32_769, 1 << 16, 0, Datatype.BYTE);
    Weft.run(
        2,
        comm -> {
          byte[] memory = new byte[1 << 16];
          if (comm.rank() == 0) {
            Arrays.fill(memory, (byte) 7);
            comm.send(Buf.of(memory, 0, 1, type), 1, 0);
          } else {
            assertThat(comm.recv(Buf.of(memory, 0, 1, type), 0, 0).bytes()).isEqualTo(type.size());
            assertThat(memory).containsOnly(7);
          }
        });
  }

  @TestFactory
  Stream<DynamicNode> processes() {
    return suite().on(Cluster.mpi(OPEN_MPI, 3), Cluster.mpi(MPICH, 3), Cluster.mpi(MPICH, 1));
  }

  /// The costly checks send messages in their own way, and must object to nothing here.
  @TestFactory
  Stream<DynamicNode> withChecks() {
    return suite().on(Cluster.threads(3).with("-Dweft.check=true"));
  }

  @TestFactory
  Stream<DynamicNode> checksOnEveryEngine() {
    return Scenarios.of(folder, CheckScenarios.class)
        .on(
            Cluster.threads(2).with("-Dweft.check=true"),
            Cluster.mpi(OPEN_MPI, 2).with("-Dweft.check=true"));
  }

  /// With the optimising compiler, and with UCX told to take the JVM's signals.
  @TestFactory
  Stream<DynamicNode> besideNativeCode() {
    return Scenarios.of(folder, ProcessScenarios.class)
        .on(
            Stream.of(OPEN_MPI, MPICH)
                .map(mpi ->
                    Cluster.mpi(mpi, 2)
                        .with("-XX:TieredStopAtLevel=4")
                        .withVariable("UCX_HANDLE_ERRORS", "bt"))
                .toArray(Cluster[]::new));
  }

  @TestFactory
  Stream<DynamicNode> twoNodesOfOpenMpi() {
    return suite().on(Cluster.twoNodes(OPEN_MPI, 3));
  }

  @TestFactory
  Stream<DynamicNode> twoNodesOfMpich() {
    return suite().on(Cluster.twoNodes(MPICH, 2));
  }
}
