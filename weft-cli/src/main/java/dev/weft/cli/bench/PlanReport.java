package dev.weft.cli.bench;

import dev.weft.cli.support.Sizes;
import dev.weft.io.AccessPlan;
import dev.weft.io.AccessPlan.Load;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/// Prints an [AccessPlan].
record PlanReport(AccessPlan plan, PrintWriter out) {
  private static final int USUAL_REALMS = 8;

  void printSummary() {
    String who =
        switch (plan.method()) {
          case RANK_ZERO -> "rank 0 writes it all, since the call is small";
          case EACH_RANK -> "each rank writes its own, with no exchange";
          case AGGREGATORS -> plan.realms().size() + " aggregators write it";
        };
    out.printf(
        "%d ranks, %s: %s, in windows of %s.%n",
        plan.ranks().size(), Sizes.format(plan.bytes()), who, Sizes.format(plan.window()));
    if (!plan.exact()) {
      out.println("Rounds, I/O calls and data messages are estimated from the first rounds.");
    }
  }

  void printRealms(boolean all) {
    List<AccessPlan.Realm> realms = plan.realms();
    if (realms.isEmpty()) {
      return;
    }
    out.printf(
        "%n%6s %7s %16s %16s %16s %8s %9s%n",
        "realm", "rank", "start", "size", "period", "clients", "rounds");
    int shown = all ? realms.size() : Math.min(realms.size(), USUAL_REALMS);
    for (int i = 0; i < shown; i++) {
      AccessPlan.Realm realm = realms.get(i);
      long rounds = plan.ranks().get(realm.aggregator()).rounds();
      out.printf(
          "%6d %7d %16d %16d %16d %8d %9d%n",
          i,
          realm.aggregator(),
          realm.start(),
          realm.size(),
          realm.period(),
          realm.clients(),
          rounds);
    }
    if (shown < realms.size()) {
      out.printf("%6s and %d more; --all shows them%n", "...", realms.size() - shown);
    }
  }

  void printLoads() {
    out.printf("%n%-16s %14s %16s %16s%n", "", "all ranks", "busiest writer", "busiest other");
    row("layout messages", Load::layoutMessages, Long::toString);
    row("layout bytes", Load::layoutBytes, Sizes::format);
    row("data messages", Load::dataMessages, Long::toString);
    row("data bytes", Load::dataBytes, Sizes::format);
    row("buffer memory", Load::bufferBytes, Sizes::format);
    row("I/O calls", Load::ioCalls, Long::toString);
  }

  private void row(String name, ToLongFunction<Load> measure, LongFunction<String> format) {
    long total = plan.ranks().stream().mapToLong(measure).sum();
    out.printf(
        "%-16s %14s %16s %16s%n",
        name, format.apply(total), most(true, measure, format), most(false, measure, format));
  }

  private String most(boolean writers, ToLongFunction<Load> measure, LongFunction<String> format) {
    var most =
        plan.ranks().stream()
            .filter(load -> (load.rounds() > 0) == writers)
            .mapToLong(measure)
            .max();
    return most.isPresent() ? format.apply(most.getAsLong()) : "-";
  }
}
