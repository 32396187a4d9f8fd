package dev.weft.io.transfer;

import dev.weft.comm.engine.Crew;
import dev.weft.comm.engine.Envelope;
import dev.weft.comm.engine.Pending;
import dev.weft.io.plan.Realms;
import dev.weft.io.plan.Schedule;
import dev.weft.io.transfer.Meter.Count;
import dev.weft.io.tuning.Tuning;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/// Tells each aggregator the layouts that touch its realm, so that both ends can derive the same
/// messages. Layouts travel in their compact form, whatever the size of the access.
final class LayoutExchange {
  private static final int COUNT_TAG = 2;
  private static final int NOTICE_TAG = 3;
  private static final int LAYOUT_TAG = 4;

  /// Every MPI delivers a message this short without waiting for its receiver.
  private static final int SHORT = 1024;

  /// For each realm, how many ranks will send to it.
  private static final Ballot<SortedMap<Integer, Integer>> SENDERS =
      new Ballot<>() {
        @Override
        public SortedMap<Integer, Integer> merge(
            SortedMap<Integer, Integer> lower, SortedMap<Integer, Integer> higher) {
          higher.forEach((realm, senders) -> lower.merge(realm, senders, Integer::sum));
          return lower;
        }

        @Override
        public void write(SortedMap<Integer, Integer> counts, Wire out) {
          ByteBuffer bytes =
              out.room(Integer.BYTES * (1 + 2 * counts.size())).putInt(counts.size());
          counts.forEach((realm, senders) -> bytes.putInt(realm).putInt(senders));
        }

        @Override
        public SortedMap<Integer, Integer> read(ByteBuffer in) {
          SortedMap<Integer, Integer> counts = new TreeMap<>();
          for (int left = in.getInt(); left > 0; left--) {
            counts.put(in.getInt(), in.getInt());
          }
          return counts;
        }
      };

  private final SharedFile file;
  private final Crew crew;
  private final Tuning tuning;
  private final int myRealm;
  private final Wire wire = new Wire();
  private final List<Pending> sends = new ArrayList<>();

  LayoutExchange(SharedFile file) {
    this.file = file;
    crew = file.crew();
    tuning = file.tuning();
    myRealm = tuning.realmOf(crew.rank());
  }

  /// Adds to `schedule` this rank's own pieces and, if it is an aggregator, its clients' layouts.
  void fill(Schedule schedule, Realms realms, List<Piece> mine) throws IOException {
    long time = System.nanoTime();
    SortedMap<Integer, List<Piece>> dealt = realms.deal(mine);
    dealt.forEach((realm, pieces) -> schedule.add(crew.rank(), realm, pieces));
    dealt.remove(myRealm);
    file.meter().lap(Count.PLAN_TIME, time);
    int expected = tuning.allToAll() ? includeEveryRealm(dealt) : countSenders(dealt);
    time = System.nanoTime();
    for (Map.Entry<Integer, List<Piece>> share : dealt.entrySet()) {
      send(share.getValue(), tuning.aggregator(share.getKey()));
    }
    for (int i = 0; i < expected; i++) {
      Envelope notice = crew.receive(Crew.ANY, NOTICE_TAG);
      schedule.add(notice.source(), myRealm, Wire.getFootprints(receive(notice)));
    }
    sends.forEach(Pending::await);
    file.meter().lap(Count.EXCHANGE_TIME, time);
  }

  private int includeEveryRealm(SortedMap<Integer, List<Piece>> dealt) {
    for (int realm = 0; realm < tuning.aggregatorCount(); realm++) {
      if (realm != myRealm) {
        dealt.putIfAbsent(realm, List.of());
      }
    }
    return myRealm < 0 ? 0 : crew.size() - 1;
  }

  private int countSenders(SortedMap<Integer, List<Piece>> dealt) throws IOException {
    SortedMap<Integer, Integer> mine = new TreeMap<>();
    dealt.keySet().forEach(realm -> mine.put(realm, 1));
    var forRankZero = file.agreement().agree("counting senders", () -> mine, SENDERS, this::tell);
    if (myRealm < 0 || crew.rank() == 0) {
      return forRankZero.getOrDefault(myRealm, 0);
    }
    return ByteBuffer.wrap(crew.receive(0, COUNT_TAG).bytes()).getInt();
  }

  /// Each aggregator hears its own count, so that the other ranks need not hear them all.
  private SortedMap<Integer, Integer> tell(SortedMap<Integer, Integer> counts) {
    for (int realm = 0; realm < tuning.aggregatorCount(); realm++) {
      if (realm != myRealm) {
        wire.clear().room(Integer.BYTES).putInt(counts.getOrDefault(realm, 0));
        crew.send(wire.array(), wire.length(), tuning.aggregator(realm), COUNT_TAG);
        file.meter().sent(Count.CONTROL_BYTES, wire.length());
      }
    }
    return new TreeMap<>(counts.subMap(myRealm, myRealm + 1));
  }

  /// A notice is the layouts themselves or, if they are long, minus their length.
  private void send(List<Piece> pieces, int to) {
    wire.clear().putFootprints(pieces);
    int length = wire.length();
    file.meter().sent(Count.CONTROL_BYTES, length);
    if (length > SHORT) {
      MemorySegment copy = Arena.ofAuto().allocate(length);
      copy.asByteBuffer().put(wire.array(), 0, length);
      sends.add(crew.startSend(copy, to, LAYOUT_TAG));
      wire.clear().room(Integer.BYTES).putInt(-length);
    }
    crew.send(wire.array(), wire.length(), to, NOTICE_TAG);
  }

  private ByteBuffer receive(Envelope notice) {
    ByteBuffer bytes = ByteBuffer.wrap(notice.bytes(), 0, notice.length());
    if (bytes.getInt(0) >= 0) {
      return bytes;
    }
    MemorySegment layouts = Arena.ofAuto().allocate(-bytes.getInt(0));
    crew.startReceive(layouts, notice.source(), LAYOUT_TAG).await();
    return layouts.asByteBuffer();
  }
}
