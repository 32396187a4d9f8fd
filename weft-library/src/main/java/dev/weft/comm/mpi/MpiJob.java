package dev.weft.comm.mpi;

import dev.weft.Weft;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.CommAccess;
import dev.weft.comm.engine.Condition;
import dev.weft.comm.engine.Engine;
import dev.weft.comm.engine.Rank;
import dev.weft.comm.engine.Waiter;
import dev.weft.comm.mpi.binding.Launch;
import dev.weft.comm.mpi.binding.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/// One `Weft.run` of a process in an MPI job. The program runs on the calling thread.
public final class MpiJob implements Engine {
  final MpiProcess process;
  final Messages messages;
  final Waiter waiter;
  final Agent agent;
  final Set<MpiChannel> openChannels = ConcurrentHashMap.newKeySet();

  /// Long messages may move only while MPI is being called, so nobody naps while there are any.
  final AtomicInteger longTransfers = new AtomicInteger();

  /// The inboxes that may have receives with no message yet.
  final Set<Inbox> expecting = ConcurrentHashMap.newKeySet();

  private final Rank rank;

  /// Communicators that this rank has finished with and others may not have.
  private final List<Communicator> retiring = new ArrayList<>();

  private MpiJob(MpiProcess process) {
    this.process = process;
    messages = process.messages;
    rank = new Rank(process.mpi.rank(), pace(this::poll), true);
    waiter = rank.waiter();
    agent = new Agent(this);
  }

  /// Runs this process's rank if a launcher started the process, and tells whether it did.
  public static boolean runIfLaunched(Weft.Body body) {
    Optional<MpiProcess> process = Launch.current().map(MpiProcess::of);
    process.ifPresent(joined -> new MpiJob(joined).run(body));
    return process.isPresent();
  }

  /// Waits poll instead of blocking in MPI, which would hold on to a core that ranks may share.
  static Waiter.Pace pace(BooleanSupplier poll) {
    return new Waiter.Pace(Waiter.SPINS, 2_000_000, poll);
  }

  private void run(Weft.Body body) {
    process.enterRun();
    try {
      CommAccess.get().run(this, body);
      finish();
      rank.leaks().report().publish();
    } catch (Throwable e) {
      throw abort(e, 1);
    }
    process.leaveRun();
  }

  /// Serves the other ranks until they have finished too, and leaves nothing in MPI's queues.
  private void finish() {
    // Work that is known to be lost may be what the others wait for.
    rank.leaks().failOnFaults();
    waiter.await(Condition.of("background work", () -> waiter.workers().get() == 0));
    List.copyOf(openChannels).forEach(channel -> channel.close(_ -> {}));
    waiter.await(Condition.of("the other ranks to finish", () -> reap() && agent.idle()));
    agent.stop();
  }

  private boolean poll() {
    return agent.poll() || longTransfers.get() > 0;
  }

  synchronized void retire(Communicator communicator) {
    retiring.add(communicator);
  }

  /// Frees the communicators that every rank has finished with, and tells whether none is left.
  private synchronized boolean reap() {
    retiring.removeIf(Communicator::freeIfAbandoned);
    return retiring.isEmpty();
  }

  @Override
  public Rank rank() {
    return rank;
  }

  @Override
  public int size() {
    return process.mpi.size();
  }

  @Override
  public int node(int worldRank) {
    return process.node(worldRank);
  }

  @Override
  public String processorName() {
    return process.mpi.processorName();
  }

  @Override
  public Channel connect(int[] worldRanks, long key) {
    reap();
    // Threads may make communicators at the same time, and MPI tells their calls apart by the tag.
    long handle =
        process.mpi.create(worldRanks, (int) (Rank.serialOf(key, size()) % process.maxTag));
    return MpiChannel.connected(new Members(this, worldRanks, key), handle);
  }

  @Override
  public Error abort(Throwable cause, int status) {
    return process.abort(cause, status);
  }
}
