package dev.weft.io.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/// One rank's steps in a transfer, round by round, made as they are asked for.
///
/// A client and an aggregator that hold the same footprints derive the same steps, so they need no
/// counts from each other. All ranks order their steps alike, by round, client and realm: the
/// earliest unfinished message of the job is therefore always posted at both ends, however few
/// messages a rank keeps in flight. Rounds in which a rank has nothing to do cost it nothing.
public final class Schedule {
  /// The client that stands for fill values. It comes first, so that all data covers them.
  public static final int BACKDROP = -1;

  /// The bytes that pass between a client rank and one window of a realm.
  public record Step(int client, int realm, List<Footprint> parts) {}

  private final Realms realms;
  private final long window;
  private final boolean wholeElements;
  private final PriorityQueue<Route> routes = new PriorityQueue<>();

  /// `wholeElements` is for reads, which cannot convert half an element.
  public Schedule(Realms realms, long window, boolean wholeElements) {
    this.realms = realms;
    this.window = window;
    this.wholeElements = wholeElements;
  }

  /// Adds what of a client's footprints lies in a realm.
  public void add(int client, int realm, List<? extends Footprint> footprints) {
    new Route(client, realm, new Sweep(footprints, wholeElements && client != BACKDROP)).queue();
  }

  /// The steps of the next round that has any, or null at the end.
  public @Nullable List<Step> nextRound() {
    if (routes.isEmpty()) {
      return null;
    }
    List<Step> steps = new ArrayList<>();
    long round = routes.element().round;
    while (!routes.isEmpty() && routes.element().round == round) {
      Route route = routes.remove();
      long end = realms.windowEnd(route.realm, route.sweep.next(), window);
      steps.add(new Step(route.client, route.realm, route.sweep.takeUpTo(end)));
      route.queue();
    }
    return steps;
  }

  private final class Route implements Comparable<Route> {
    final int client;
    final int realm;
    final Sweep sweep;
    long round;

    Route(int client, int realm, Sweep sweep) {
      this.client = client;
      this.realm = realm;
      this.sweep = sweep;
    }

    /// Moves on to the next byte in the realm, and waits for its round if there is one.
    void queue() {
      for (long offset; (offset = sweep.next()) != Sweep.END; ) {
        long owned = realms.nextOwned(realm, offset);
        if (owned == offset) {
          round = realms.round(realm, offset, window);
          routes.add(this);
          return;
        }
        if (owned == Sweep.END) {
          return;
        }
        sweep.skipTo(owned);
      }
    }

    @Override
    public int compareTo(Route other) {
      if (round != other.round) {
        return Long.compare(round, other.round);
      }
      return client != other.client
          ? Integer.compare(client, other.client)
          : Integer.compare(realm, other.realm);
    }
  }
}
