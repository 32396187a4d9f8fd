package dev.weft.io.transfer;

import dev.weft.datatype.copy.Conversion;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import dev.weft.io.AccessPlan;
import dev.weft.io.plan.Footprint;
import dev.weft.io.plan.Realms;
import dev.weft.io.plan.Schedule;
import dev.weft.io.plan.Schedule.Step;
import dev.weft.io.plan.Span;
import dev.weft.io.tuning.Placement;
import dev.weft.io.tuning.Tuning;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// Follows a collective write of processes through the real planner, for all ranks at once, and
/// counts in place of sending and writing.
public final class Simulation {
  /// The steps that are followed in all. Beyond them, the counts are scaled up.
  private static final long MOST_STEPS = 4 << 20;

  /// The most pairs of a rank and a realm in which it has data. Each takes time and memory.
  private static final long MOST_PAIRS = 2 << 20;

  private record Client(int rank, List<Piece> pieces) {}

  private static final class Counts {
    long layoutMessages;
    long layoutBytes;
    long dataMessages;
    long dataBytes;
    long bufferBytes;
    long windows;
    long calls;

    /// The memory of its window.
    long windowBytes;

    /// The realms in which it has data, and how many of them are not its own.
    int realms;

    int otherRealms;
  }

  private final Tuning tuning;
  private final Placement placement;
  private final List<List<Piece>> pieces;
  private final Counts[] counts;
  private final Wire wire = new Wire();
  private long pairs;
  private long followedSteps;
  private long followedBytes;
  private boolean stoppedEarly;

  /// `layouts` gives the bytes of the file that a rank writes.
  public Simulation(Tuning tuning, Placement placement, IntFunction<Layout> layouts) {
    this.tuning = tuning;
    this.placement = placement;
    pieces =
        new ArrayList<>(
            IntStream.range(0, placement.ranks())
                .mapToObj(layouts)
                .map(Simulation::piecesOf)
                .toList());
    counts = new Counts[placement.ranks()];
    Arrays.setAll(counts, _ -> new Counts());
  }

  public AccessPlan run() {
    Tally all =
        pieces.stream()
            .map(mine -> Tally.of(mine, Span.of(mine)))
            .reduce(Tally.BALLOT::merge)
            .orElseThrow();
    boolean carried = all.largest <= Tally.CARRIED;
    Tuning.Choice aggregation = tuning.aggregation(true);
    if (all.bytes == 0 || (carried && Collective.suitsRankZero(all.bytes, aggregation))) {
      alone(0, pieces.stream().flatMap(List::stream).toList());
      return result(AccessPlan.Method.RANK_ZERO, all, tuning.independentWindow(true, 0), List.of());
    }
    if (Collective.skipsExchange(!all.interleaved, aggregation, false)
        || aggregation == Tuning.Choice.DISABLE) {
      IntStream.range(0, counts.length).forEach(rank -> alone(rank, pieces.get(rank)));
      return result(AccessPlan.Method.EACH_RANK, all, tuning.independentWindow(true, 0), List.of());
    }
    if (carried && tuning.spansNodes()) {
      mergeWithinNodes();
    }
    long window = tuning.collectiveWindow(0);
    Realms realms = tuning.realms(all.low, all.high, 0, window);
    List<List<Client>> clients = exchangeLayouts(realms);
    List<AccessPlan.Realm> described = new ArrayList<>();
    for (int realm = 0; realm < realms.count(); realm++) {
      int aggregator = tuning.aggregator(realm);
      counts[aggregator].windowBytes = clients.get(realm).isEmpty() ? 0 : window;
      var schedule = new Schedule(realms, window, false);
      for (Client client : clients.get(realm)) {
        schedule.add(client.rank, realm, client.pieces);
      }
      follow(schedule, aggregator, window, MOST_STEPS / realms.count());
      long start = realms.start(realm);
      described.add(
          new AccessPlan.Realm(
              aggregator,
              start,
              realms.start(realm + 1) - start,
              realms.period(),
              clients.get(realm).size()));
    }
    return result(AccessPlan.Method.AGGREGATORS, all, window, described);
  }

  private void alone(int rank, List<Piece> own) {
    long window = tuning.independentWindow(true, 0);
    var schedule = new Schedule(Realms.WHOLE_FILE, window, false);
    schedule.add(rank, 0, own);
    follow(schedule, rank, window, MOST_STEPS / counts.length);
  }

  private void mergeWithinNodes() {
    for (int rank = 0; rank < counts.length; rank++) {
      int leader = NodeMerge.leader(rank, placement.node());
      if (leader != rank) {
        List<Piece> handed = pieces.set(rank, List.of());
        wire.clear().putFootprints(handed);
        counts[rank].dataMessages++;
        counts[rank].dataBytes += wire.length() + Footprint.bytes(handed);
        pieces.get(leader).addAll(handed);
      }
    }
  }

  private List<List<Client>> exchangeLayouts(Realms realms) {
    List<List<Client>> clients =
        IntStream.range(0, realms.count()).<List<Client>>mapToObj(_ -> new ArrayList<>()).toList();
    for (int rank = 0; rank < counts.length; rank++) {
      var dealt = realms.deal(pieces.get(rank));
      counts[rank].realms = dealt.size();
      pairs += dealt.size();
      if (pairs > MOST_PAIRS) {
        throw new IllegalArgumentException(
            "a plan follows at most %d pairs of a rank and an aggregator that has its data; give fewer ranks, or fewer aggregators with cb_nodes"
                .formatted(MOST_PAIRS));
      }
      if (tuning.allToAll()) {
        IntStream.range(0, realms.count()).forEach(realm -> dealt.putIfAbsent(realm, List.of()));
      }
      for (var share : dealt.entrySet()) {
        if (!share.getValue().isEmpty()) {
          clients.get(share.getKey()).add(new Client(rank, share.getValue()));
          counts[rank].otherRealms += tuning.aggregator(share.getKey()) == rank ? 0 : 1;
        }
        if (tuning.aggregator(share.getKey()) != rank) {
          wire.clear().putFootprints(share.getValue());
          counts[rank].layoutMessages++;
          counts[rank].layoutBytes += wire.length();
        }
      }
    }
    return clients;
  }

  private void follow(Schedule schedule, int writer, long window, long budget) {
    for (List<Step> round; (round = schedule.nextRound()) != null; budget -= round.size()) {
      if (budget < 0) {
        stoppedEarly = true;
        return;
      }
      counts[writer].windows++;
      List<Footprint> parts = new ArrayList<>();
      round.forEach(step -> parts.addAll(step.parts()));
      Span span = Span.of(parts);
      counts[writer].calls += callsFor(parts, span);
      counts[writer].windowBytes = Math.max(counts[writer].windowBytes, span.length());
      followedSteps += round.size();
      for (Step step : round) {
        long bytes = Footprint.bytes(step.parts());
        followedBytes += bytes;
        if (step.client() != writer) {
          Counts client = counts[step.client()];
          client.dataMessages++;
          client.dataBytes += bytes;
          long ring = Pipeline.ringFor(bytes, window);
          client.bufferBytes = Math.max(client.bufferBytes, ring);
          counts[writer].bufferBytes = Math.max(counts[writer].bufferBytes, ring);
        }
      }
    }
  }

  /// Runs of different ranks are taken not to touch, unless they leave no hole at all.
  private long callsFor(List<Footprint> parts, Span span) {
    if (span.bytes() >= span.length()) {
      return 1;
    }
    long runs = Footprint.runs(parts);
    return Window.sieves(tuning, runs, span.bytes(), span.length()) ? 2 : runs;
  }

  /// Completes the counts from the rounds that were followed, which some ranks had no part in.
  private void extrapolate(long allBytes, long window) {
    double scale = (double) allBytes / followedBytes;
    long usualMessage = Math.ceilDiv(followedBytes, followedSteps);
    for (int rank = 0; rank < counts.length; rank++) {
      Counts own = counts[rank];
      own.windows = Math.round(scale * own.windows);
      own.calls = Math.round(scale * own.calls);
      if (own.otherRealms > 0) {
        double sent = (double) own.otherRealms / own.realms;
        own.dataBytes = Math.round(sent * Footprint.bytes(pieces.get(rank)));
        own.dataMessages = Math.max(own.otherRealms, Math.ceilDiv(own.dataBytes, usualMessage));
        own.bufferBytes = Math.max(own.bufferBytes, Pipeline.ringFor(usualMessage, window));
      }
    }
  }

  private AccessPlan result(
      AccessPlan.Method method, Tally all, long window, List<AccessPlan.Realm> realms) {
    if (stoppedEarly) {
      extrapolate(all.bytes, window);
    }
    List<AccessPlan.Load> loads = new ArrayList<>();
    for (Counts rank : counts) {
      loads.add(
          new AccessPlan.Load(
              rank.layoutMessages,
              rank.layoutBytes,
              rank.dataMessages,
              rank.dataBytes,
              rank.bufferBytes + rank.windowBytes,
              rank.windows,
              rank.calls));
    }
    return new AccessPlan(method, all.bytes, window, realms, loads, !stoppedEarly);
  }

  /// Their memory is never touched.
  private static List<Piece> piecesOf(Layout layout) {
    List<Piece> pieces = new ArrayList<>(1);
    Region nowhere = Region.of(MemorySegment.NULL, 0, Layout.run(0, layout.size()));
    Arrangement.of(layout).addPieces(pieces, 0, nowhere, 1, Conversion.NONE, null);
    return pieces;
  }
}
