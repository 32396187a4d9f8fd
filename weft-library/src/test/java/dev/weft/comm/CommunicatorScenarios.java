package dev.weft.comm;

import static dev.weft.comm.Fixtures.assertFails;
import static dev.weft.comm.Fixtures.last;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.datatype.Buf;
import dev.weft.testing.Scenario;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/// New communicators, groups, attributes and grids.
final class CommunicatorScenarios {
  private CommunicatorScenarios() {}

  @Scenario
  static void splitOrdersByKeyAndThenByRank(Comm comm) {
    try (Comm half = comm.split(comm.rank() % 2, -comm.rank() / 4)) {
      int[] expected =
          IntStream.range(0, comm.size())
              .filter(rank -> rank % 2 == comm.rank() % 2)
              .boxed()
              .sorted((a, b) -> Integer.compare(-a / 4, -b / 4))
              .mapToInt(rank -> rank)
              .toArray();
      assertThat(half.allgather(comm.rank())).isEqualTo(expected);
      assertThat(half.group().translate(new int[] {half.rank()}, comm.group()))
          .containsExactly(comm.rank());
    }
    Optional<Comm> rest =
        comm.split(comm.rank() == 0 ? OptionalInt.empty() : OptionalInt.of(-5), 0);
    assertThat(rest.map(Comm::rank)).isEqualTo(Optional.of(comm.rank() - 1).filter(r -> r >= 0));
    rest.ifPresent(Comm::close);
  }

  @Scenario
  static void ranksOfANodeHaveOneProcessorName(Comm comm) {
    int name = comm.processorName().hashCode();
    long alike = Arrays.stream(comm.allgather(name)).filter(other -> other == name).count();
    try (Comm node = comm.splitByNode()) {
      assertThat(node.allgather(name)).hasSize((int) alike).containsOnly(name);
    }
  }

  @Scenario(minRanks = 3)
  static void createFollowsTheGroupAndCompareTellsHow(Comm comm) {
    Group backwards = comm.group().includeRange(last(comm), 0, -1);
    try (Comm copy = comm.dup();
        Comm reversed = comm.create(backwards).orElseThrow()) {
      assertThat(reversed.bcast(comm.rank(), 0)).isEqualTo(last(comm));
      assertThat(List.of(comm, copy, reversed, Comm.self()))
          .extracting(comm::compare)
          .containsExactly(
              Similarity.IDENTICAL, Similarity.CONGRUENT, Similarity.SIMILAR, Similarity.UNEQUAL);
    }
    Optional<Comm> pair = comm.create(comm.group().include(2, 0));
    assertThat(pair.isPresent()).isEqualTo(comm.rank() == 0 || comm.rank() == 2);
    pair.ifPresent(Comm::close);
  }

  @Scenario(minRanks = 2)
  static void anIntercommunicatorJoinsTwoSetsAndMerges(Comm comm) {
    boolean odd = comm.rank() % 2 == 1;
    try (Comm side = comm.split(odd ? 1 : 0, 0);
        Intercomm across = side.intercomm(0, comm, odd ? 0 : 1, 7);
        Intercomm copy = across.dup();
        Comm merged = across.merge(!odd)) {
      assertThat(across.rank()).isEqualTo(side.rank());
      assertThat(across.size() + across.remoteSize()).isEqualTo(comm.size());
      assertThat(across.group().union(across.remoteGroup()).size()).isEqualTo(comm.size());
      assertThat(across.compare(copy)).isEqualTo(Similarity.CONGRUENT);
      if (across.rank() < across.remoteSize()) {
        int[] token = {comm.rank()};
        Status status = copy.sendrecvReplace(Buf.of(token), across.rank(), 0, across.rank(), 0);
        assertThat(token).containsExactly(comm.rank() ^ 1);
        assertThat(status.source()).isEqualTo(across.rank());
      }
      assertThat(merged.rank()).isEqualTo(odd ? side.rank() : across.remoteSize() + side.rank());
    }
  }

  @Scenario
  static void attributesAreCopiedAndDeletedByTheirKeys(Comm comm) {
    List<String> deleted = new ArrayList<>();
    AttributeKey<String> copied =
        AttributeKey.of("copied", text -> Optional.of(text + "'"), deleted::add);
    AttributeKey<Integer> plain = AttributeKey.of("plain");
    comm.attributes().put(copied, "a");
    comm.attributes().put(copied, "b");
    comm.attributes().put(plain, 1);
    try (Comm copy = comm.dup()) {
      assertThat(copy.attributes().get(copied)).hasValue("b'");
      assertThat(copy.attributes().get(plain)).isEmpty();
    }
    comm.attributes().remove(copied);
    assertThat(deleted).containsExactly("a", "b'", "b");
  }

  @Scenario
  static void aDeleteCallbackThatThrowsDoesNotStopTheOthers(Comm comm) {
    List<String> deleted = new ArrayList<>();
    Comm copy = comm.dup();
    copy.attributes().put(AttributeKey.<String>of("old", Optional::of, deleted::add), "old");
    copy.attributes().put(AttributeKey.<String>of("new", Optional::of, Integer::parseInt), "new");
    assertThatThrownBy(copy::close).isInstanceOf(NumberFormatException.class);
    assertThat(deleted).containsExactly("old");
  }

  @Scenario(minRanks = 3)
  static void mergeRefusesASetThatIsOfTwoMinds(Comm comm) {
    boolean first = comm.rank() == 0;
    try (Comm side = comm.split(first ? 0 : 1, 0);
        Intercomm across = side.intercomm(0, comm, first ? 1 : 0, 7)) {
      assertFails(ErrorClass.NOT_SAME, () -> across.merge(comm.rank() == 2));
    }
  }

  @Scenario
  static void aGridShiftsAlongItsAxes(Comm comm) {
    Grid grid = comm.grid(0, 0).periodic(1);
    int columns = grid.dimensions()[1];
    int row = comm.rank() / columns;
    int column = comm.rank() % columns;
    assertThat(grid.coordinates()).containsExactly(row, column);
    int[] got = {-1, -1};
    for (int axis = 0; axis < 2; axis++) {
      Grid.Shift shift = grid.shift(axis, 1);
      comm.sendrecv(
          Buf.of(new int[] {comm.rank()}),
          shift.destination(),
          0,
          Buf.of(got, axis, 1),
          shift.source(),
          0);
    }
    assertThat(got)
        .containsExactly(
            row == 0 ? -1 : comm.rank() - columns,
            row * columns + (column + columns - 1) % columns);
    try (Comm myRow = grid.sub(1)) {
      assertThat(myRow.allgather(row)).hasSize(columns).containsOnly(row);
    }
  }

  @Scenario
  static void selfWorksInsideAJob(Comm comm) {
    int[] cell = {comm.rank()};
    Comm.self().sendrecvReplace(Buf.of(cell), 0, 0, 0, 0);
    assertThat(Comm.self().allreduce(cell[0], Op.SUM)).isEqualTo(comm.rank());
  }
}
