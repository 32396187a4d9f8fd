package dev.weft.comm.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Condition;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Scratch;
import dev.weft.comm.engine.Waiter;
import dev.weft.comm.mpi.binding.Messages;
import dev.weft.datatype.copy.Region;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Does what a rank owes others whatever its program is doing: it answers their requests, sees
/// detached sends through and matches posted receives. Every waiting thread lends a hand, and while
/// there is anything to look after, a thread of its own polls with naps.
///
/// MPI's one-sided calls would not do, since on many networks they too move only while the target
/// is inside MPI.
final class Agent {
  /// Names a service alike on all its ranks.
  record Id(long key, long fork, long serial) {}

  enum Note {
    REQUEST,
    LEAVE,
    END
  }

  /// The start of each message.
  @SuppressWarnings("EnumOrdinal") // Headers never leave the job.
  record Header(Id id, Note note, int source) {
    static final int BYTES = 5 * Long.BYTES;

    static Header read(MemorySegment message) {
      long[] words = message.asSlice(0, BYTES).toArray(JAVA_LONG);
      Id id = new Id(words[0], words[1], words[2]);
      return new Header(id, Note.values()[(int) words[3]], (int) words[4]);
    }

    void write(MemorySegment message) {
      long[] words = {id.key, id.fork, id.serial, note.ordinal(), source};
      MemorySegment.copy(words, 0, message, JAVA_LONG, 0, words.length);
    }
  }

  private record Letter(Header header, Scratch memory, long bytes) {}

  private static final long YIELD_NANOS = 20_000;

  /// Waking the thread for each receive would cost more than the receive, so it stays on watch.
  private static final int WATCHING_NAPS = 100;

  private static final long WATCHING_NAP_NANOS = 1_000_000;
  private static final int MOST_UNSENT = 256;
  private static final long MOST_DETACHED_BYTES = 64 << 10;

  /// Sends that nobody waits for. It outlives a run, since one that nobody receives never ends.
  private static final Queue<MpiTransfer> UNSENT = new ConcurrentLinkedQueue<>();

  private static final AtomicInteger UNSENT_COUNT = new AtomicInteger();

  private final MpiJob job;
  private final Map<Id, MpiService> services = new ConcurrentHashMap<>();

  /// Held by the one thread that polls. A handler that waits must not poll again, so it is no lock.
  private final AtomicBoolean polling = new AtomicBoolean();

  /// Letters that came before this rank opened their service. Guarded by `polling`.
  private final Map<Id, Queue<Letter>> early = new HashMap<>();

  private @Nullable Thread thread;

  /// How much longer the thread looks for posted receives, though there are none just now.
  private final AtomicInteger napsLeft = new AtomicInteger();

  private volatile boolean stopped;

  Agent(MpiJob job) {
    this.job = job;
  }

  void register(Id id, MpiService service) {
    services.put(id, service);
    rouse();
  }

  void unregister(Id id) {
    services.remove(id);
  }

  /// Starts to send a copy of `parts` to another rank's agent.
  MpiTransfer post(int worldRank, Header header, Region... parts) {
    long bytes = Header.BYTES;
    for (Region part : parts) {
      bytes += part.size();
    }
    Scratch letter = Scratch.take(bytes);
    header.write(letter.memory());
    long at = Header.BYTES;
    for (Region part : parts) {
      Regions.copy(part, letter.region(at, part.size()), part.size());
      at += part.size();
    }
    return MpiTransfer.of(job, letter, bytes).send(worldRank, 0, job.process.agentComm, false);
  }

  /// Lets a letter go by itself unless copies would pile up. Waiting needs only the other agent.
  void throttle(MpiTransfer letter) {
    if (letter.length() > MOST_DETACHED_BYTES || UNSENT_COUNT.get() > MOST_UNSENT) {
      letter.await();
    } else {
      adopt(letter);
    }
  }

  void adopt(MpiTransfer send) {
    if (!send.reap()) {
      UNSENT.add(send);
      UNSENT_COUNT.incrementAndGet();
      rouse();
    }
  }

  /// Has the thread match posted receives while the rank's own threads are busy elsewhere.
  void watchReceives() {
    if (napsLeft.getAndSet(WATCHING_NAPS) == 0) {
      rouse();
    }
  }

  /// Whether every service has ended.
  boolean idle() {
    return services.isEmpty();
  }

  /// Does what can be done now, and tells whether there was anything. It also lets MPI progress.
  boolean poll() {
    if (polling.get() || !polling.compareAndSet(false, true)) {
      return false;
    }
    try {
      reapUnsent();
      boolean any = matchReceives();
      any |= deliverEarly();
      for (int i = 0; i < MOST_UNSENT && deliverNext(); i++) {
        any = true;
      }
      return any;
    } catch (RuntimeException | Error e) {
      throw job.abort(e, 1);
    } finally {
      polling.set(false);
    }
  }

  /// Ends the thread, which makes no MPI call after this returns.
  synchronized void stop() {
    stopped = true;
    LockSupport.unpark(thread);
    job.waiter.await(Condition.of("the agent", () -> polling.compareAndSet(false, true)));
  }

  /// Sends mostly end in order, so one that has not goes to the back and ends the round.
  private void reapUnsent() {
    for (MpiTransfer send = UNSENT.poll(); send != null; send = UNSENT.poll()) {
      if (!send.reap()) {
        UNSENT.add(send);
        return;
      }
      UNSENT_COUNT.decrementAndGet();
    }
  }

  private boolean matchReceives() {
    boolean any = false;
    if (!job.expecting.isEmpty()) {
      for (Inbox inbox : job.expecting) {
        any |= inbox.matchAll();
      }
    }
    return any;
  }

  private boolean deliverNext() {
    Messages.Taken taken = job.messages.take(Channel.ANY, 0, job.process.agentComm);
    if (taken == null) {
      return false;
    }
    long bytes = taken.envelope().bytes();
    Scratch memory = Scratch.take(bytes);
    MpiTransfer.receive(job, memory.region(bytes), taken).await();
    Letter letter = new Letter(Header.read(memory.memory()), memory, bytes);
    Id id = letter.header.id;
    MpiService service = early.containsKey(id) ? null : services.get(id);
    if (service == null) {
      early.computeIfAbsent(id, _ -> new ArrayDeque<>()).add(letter);
    } else {
      deliver(letter, service);
    }
    return true;
  }

  private boolean deliverEarly() {
    return !early.isEmpty()
        && early
            .entrySet()
            .removeIf(waiting -> {
              MpiService service = services.get(waiting.getKey());
              if (service != null) {
                waiting.getValue().forEach(letter -> deliver(letter, service));
              }
              return service != null;
            });
  }

  private static void deliver(Letter letter, MpiService service) {
    try (Scratch memory = letter.memory) {
      MemorySegment content = memory.memory().asSlice(Header.BYTES, letter.bytes - Header.BYTES);
      service.receive(letter.header.note, letter.header.source, content);
    }
  }

  private synchronized void rouse() {
    if (thread == null) {
      thread = job.rank().newThread("weft-rank-" + job.rank().number() + " agent", this::work);
      thread.start();
    }
    LockSupport.unpark(thread);
  }

  private void work() {
    Waiter patience = new Waiter(new Waiter.Pace(0, YIELD_NANOS, this::hasLongSends));
    Condition busyOrFree = Condition.of("requests", () -> stopped || !hasCharges() || poll());
    while (!stopped) {
      if (hasCharges()) {
        patience.await(busyOrFree);
      } else if (!job.expecting.isEmpty()
          || napsLeft.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
        LockSupport.parkNanos(this, WATCHING_NAP_NANOS);
        poll();
      } else {
        LockSupport.park(this);
      }
    }
  }

  private boolean hasCharges() {
    return !services.isEmpty() || UNSENT_COUNT.get() > 0;
  }

  private boolean hasLongSends() {
    MpiTransfer oldest = UNSENT.peek();
    return oldest != null && oldest.length() > MOST_DETACHED_BYTES;
  }
}
