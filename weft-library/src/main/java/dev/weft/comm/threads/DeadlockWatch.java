package dev.weft.comm.threads;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import dev.weft.comm.engine.CallSite;
import dev.weft.comm.engine.Rank;
import dev.weft.comm.engine.Waiter.Sleeper;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Finds that no thread of a job can ever go on. It costs the ranks nothing: it only reads the
/// lists of sleepers that they keep anyway.
///
/// A job is stuck when each rank and each lane with work sleeps on a condition that does not hold,
/// and none has woken between two looks. That is a deadlock unless a [Bystanders] thread may act.
final class DeadlockWatch {
  private static final int LOOKS_TO_DECIDE = 5;
  private static final int LOOKS_TO_WARN = 300;
  private static final int MOST_LINES = 32;

  private final List<Rank> ranks;
  private final Bystanders bystanders = new Bystanders();
  private List<List<Sleeper>> previous = List.of();
  private int stuckLooks;
  private boolean suspected;

  DeadlockWatch(List<Rank> ranks) {
    this.ranks = ranks;
  }

  /// Called by each rank as it starts.
  void enter() {
    bystanders.watchChildren();
  }

  /// Takes one look, and returns the report if the job is deadlocked.
  Optional<CommException> check() {
    List<List<Sleeper>> now = ranks.stream().map(rank -> rank.waiter().sleepers()).toList();
    boolean stuck = unchanged(now) && ranks.stream().allMatch(DeadlockWatch::stuck);
    previous = now;
    if (!stuck || now.stream().allMatch(List::isEmpty)) {
      stuckLooks = 0;
      suspected = false;
      return Optional.empty();
    }
    // A suspicion is confirmed on the next look, which shows that no bystander acted and left.
    if (!suspected && ++stuckLooks % LOOKS_TO_DECIDE != 0) {
      return Optional.empty();
    }
    Set<Thread> asleep =
        now.stream().flatMap(List::stream).map(Sleeper::thread).collect(Collectors.toSet());
    Optional<String> bystander = bystanders.anyThatMayAct(asleep);
    if (bystander.isEmpty() && suspected) {
      return Optional.of(
          new CommException(ErrorClass.DEADLOCK, "deadlock: no rank can go on" + report()));
    }
    suspected = bystander.isEmpty();
    if (bystander.isPresent() && stuckLooks == LOOKS_TO_WARN) {
      System.err.println(
          "weft: warning: this is a deadlock, unless " + bystander.get() + " ends it" + report());
    }
    return Optional.empty();
  }

  @SuppressWarnings("ReferenceEquality") // A list is replaced whenever a sleeper comes or goes.
  private boolean unchanged(List<List<Sleeper>> now) {
    for (int rank = 0; rank < now.size(); rank++) {
      if (previous.isEmpty() || previous.get(rank) != now.get(rank)) {
        return false;
      }
    }
    return true;
  }

  private static boolean stuck(Rank rank) {
    List<Sleeper> sleepers = rank.waiter().sleepers();
    long own = sleepers.stream().filter(sleeper -> rank.owns(sleeper.thread())).count();
    return own == rank.waiter().workers().get()
        && sleepers.stream().noneMatch(sleeper -> sleeper.condition().holds());
  }

  /// One line for each state, with the ranks that are in it.
  private String report() {
    Map<String, List<Integer>> states = new LinkedHashMap<>();
    for (Rank rank : ranks) {
      List<String> waits = rank.waiter().sleepers().stream().map(DeadlockWatch::state).toList();
      for (String state : waits.isEmpty() ? List.of("finished") : waits) {
        states.computeIfAbsent(state, _ -> new ArrayList<>()).add(rank.number());
      }
    }
    String lines =
        states.entrySet().stream()
            .limit(MOST_LINES)
            .map(state -> "\n  " + names(state.getValue()) + ": " + state.getKey())
            .collect(Collectors.joining());
    int more = states.size() - MOST_LINES;
    return more > 0 ? lines + "\n  and " + more + " more" : lines;
  }

  private static String state(Sleeper sleeper) {
    CallSite site = CallSite.of(sleeper.thread().getStackTrace());
    return (site.caller() == null ? "in the background" : "at " + site)
        + ", waiting for "
        + sleeper.condition().describe();
  }

  /// Such as "ranks 0, 2-63".
  private static String names(List<Integer> ascending) {
    List<String> spans = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < ascending.size(); i++) {
      int rank = ascending.get(i);
      if (i + 1 == ascending.size() || ascending.get(i + 1) > rank + 1) {
        spans.add(first == i ? "" + rank : ascending.get(first) + "-" + rank);
        first = i + 1;
      }
    }
    return (ascending.size() == 1 ? "rank " : "ranks ") + String.join(", ", spans);
  }
}
