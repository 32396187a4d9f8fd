package dev.weft.io.transfer;

import dev.weft.io.plan.Coverage;
import dev.weft.io.plan.Footprint;
import dev.weft.io.plan.Schedule;
import dev.weft.io.plan.Schedule.Step;
import dev.weft.io.plan.Span;
import java.nio.file.Path;
import java.util.List;

/// The costly check for ranks that write the same bytes in one call. That is legal, and the highest
/// rank wins, but it is more often a mistake in a decomposition: an aggregator warns of it once.
final class OverlapCheck {
  private final Path path;
  private final Coverage earlier = new Coverage();
  private final Coverage current = new Coverage();
  private boolean warned;

  OverlapCheck(Path path) {
    this.path = path;
  }

  void check(List<Step> round, int realm) {
    List<Step> steps =
        round.stream()
            .filter(step -> step.realm() == realm && step.client() != Schedule.BACKDROP)
            .toList();
    if (warned || steps.size() < 2) {
      return;
    }
    List<Footprint> all = steps.stream().flatMap(step -> step.parts().stream()).toList();
    Span span = Span.of(all);
    earlier.reset(span.low(), span.high());
    for (Step step : steps) {
      current.reset(span.low(), span.high());
      current.mark(step.parts());
      long shared = current.firstShared(earlier);
      if (shared >= 0) {
        warned = true;
        // One write, so that the lines of several processes do not mix.
        System.err.print(
            "weft: %s: ranks %d and %d write the same bytes in one call, from byte %d on%n"
                .formatted(path, firstWriter(steps, shared), step.client(), shared));
        return;
      }
      earlier.mark(step.parts());
    }
  }

  private static int firstWriter(List<Step> steps, long offset) {
    return steps.stream()
        .filter(step -> step.parts().stream().anyMatch(part -> covers(part, offset)))
        .findFirst()
        .orElseThrow()
        .client();
  }

  private static boolean covers(Footprint part, long offset) {
    return part.positionAt(offset + 1) > part.positionAt(offset);
  }
}
