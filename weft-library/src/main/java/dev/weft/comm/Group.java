package dev.weft.comm;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/// An ordered set of a job's ranks, as seen by one rank. Immutable; all its methods are local.
public final class Group {
  /// Ranks in the whole job. Never changed.
  final int[] members;

  private final int viewer;

  Group(int[] members, int viewer) {
    this.members = members;
    this.viewer = viewer;
  }

  /// The number of members.
  public int size() {
    return members.length;
  }

  /// The calling rank's place in this group, if it is a member.
  public OptionalInt rank() {
    return IntStream.range(0, members.length).filter(i -> members[i] == viewer).findFirst();
  }

  /// The places in `other` of this group's `ranks`, with [Comm#PROC_NULL] for those not in it.
  public int[] translate(int[] ranks, Group other) {
    Map<Integer, Integer> places = new HashMap<>();
    for (int place = 0; place < other.members.length; place++) {
      places.put(other.members[place], place);
    }
    return Arrays.stream(ranks)
        .map(r -> r == Comm.PROC_NULL ? r : places.getOrDefault(member(r), Comm.PROC_NULL))
        .toArray();
  }

  /// [Similarity#IDENTICAL], [Similarity#SIMILAR] or [Similarity#UNEQUAL].
  public Similarity compare(Group other) {
    if (equals(other)) {
      return Similarity.IDENTICAL;
    }
    return memberSet().equals(other.memberSet()) ? Similarity.SIMILAR : Similarity.UNEQUAL;
  }

  /// This group's members, then the other's that are new.
  public Group union(Group other) {
    return of(IntStream.concat(Arrays.stream(members), Arrays.stream(other.members)).distinct());
  }

  /// This group's members that are in the other, in this group's order.
  public Group intersection(Group other) {
    return of(Arrays.stream(members).filter(other.memberSet()::get));
  }

  /// This group's members that are not in the other.
  public Group difference(Group other) {
    BitSet dropped = other.memberSet();
    return of(Arrays.stream(members).filter(member -> !dropped.get(member)));
  }

  /// The given ranks of this group, in the given order. None may repeat.
  public Group include(int... ranks) {
    Group chosen = of(Arrays.stream(ranks).map(this::member));
    if (chosen.memberSet().cardinality() != ranks.length) {
      throw new CommException(ErrorClass.RANK, "a rank repeats in " + Arrays.toString(ranks));
    }
    return chosen;
  }

  /// All but the given ranks of this group.
  public Group exclude(int... ranks) {
    return difference(include(ranks));
  }

  /// The ranks `first`, `first + stride` and so on, as far as `last` inclusive.
  public Group includeRange(int first, int last, int stride) {
    if (stride == 0 || Integer.compare(last, first) == -Integer.signum(stride)) {
      throw new CommException(
          ErrorClass.ARG,
          "a stride of %d leads from %d away from %d".formatted(stride, first, last));
    }
    long steps = ((long) last - first) / stride;
    // A range with more steps than members meets a bad rank before the cut.
    int count = (int) Math.min(steps, members.length) + 1;
    return of(IntStream.range(0, count).map(step -> member(first + step * stride)));
  }

  /// All but the ranks of [#includeRange].
  public Group excludeRange(int first, int last, int stride) {
    return difference(includeRange(first, last, stride));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Group group && Arrays.equals(members, group.members);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(members);
  }

  /// The members, by their ranks in the whole job.
  @Override
  public String toString() {
    return "Group" + Arrays.toString(members);
  }

  private int member(int rank) {
    if (rank < 0 || rank >= members.length) {
      throw new CommException(
          ErrorClass.RANK, "a group of %d has no rank %d".formatted(members.length, rank));
    }
    return members[rank];
  }

  private BitSet memberSet() {
    BitSet set = new BitSet();
    Arrays.stream(members).forEach(set::set);
    return set;
  }

  private Group of(IntStream chosen) {
    return new Group(chosen.toArray(), viewer);
  }
}
