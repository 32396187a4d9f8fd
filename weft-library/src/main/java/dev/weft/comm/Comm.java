package dev.weft.comm;

import dev.weft.Weft;
import dev.weft.comm.engine.CommAccess;
import dev.weft.comm.engine.Crew;
import dev.weft.comm.engine.Engine;
import dev.weft.comm.threads.ThreadChannel;
import dev.weft.comm.threads.ThreadJob;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One rank's handle on a set of ranks that exchange messages: MPI's communicator.
///
/// It inherits [PointToPoint] messages, [Collectives] and [NonblockingCollectives]. The methods
/// here that return a new communicator are collective too. Messages on one communicator never match
/// receives on another. Misuse throws a [CommException].
public final class Comm extends NonblockingCollectives implements AutoCloseable {
  private static final long WORLD_KEY = 0;
  private static final int CACHE_LINE_BYTES = 64;
  private static final ThreadLocal<Comm> SELF =
      ThreadLocal.withInitial(() -> alone(ThreadJob.standalone()));

  static {
    CommAccess.install(new Access());
  }

  private final Lifetime lifetime;

  Comm(Context context, @Nullable String origin) {
    super(context);
    lifetime = new Lifetime(context, origin);
  }

  /// The calling rank on its own. It needs no `Weft.run`, so serial programs use it to open files.
  public static Comm self() {
    return SELF.get();
  }

  /// The calling rank, from 0 to `size() - 1`.
  public int rank() {
    return context.channel.rank();
  }

  /// The number of ranks.
  public int size() {
    return context.group.size();
  }

  /// This rank's part when `length` indices are split evenly among the ranks, in rank order.
  public Share share(long length) {
    return Share.of(length, size(), rank());
  }

  /// The ranks as a group.
  public Group group() {
    return context.group;
  }

  /// The values that this rank has cached on this communicator.
  public CommAttributes attributes() {
    return lifetime.attributes;
  }

  /// A new communicator with the same ranks, and the attributes whose keys copy them.
  public Comm dup() {
    Comm copy = new Comm(connect(context.group.members, newKey()), "dup");
    attributes().copyTo(copy.attributes());
    return copy;
  }

  /// A new communicator of the ranks that give the same `color`, ordered by `key` and then by their
  /// rank here.
  public Comm split(int color, int key) {
    return split(OptionalInt.of(color), key).orElseThrow();
  }

  /// As [#split(int, int)], where a rank with no color joins no communicator.
  public Optional<Comm> split(OptionalInt color, int key) {
    return split(color, key, "split");
  }

  /// A new communicator of the ranks on this rank's machine.
  public Comm splitByNode() {
    return split(OptionalInt.of(context.nodes()[rank()]), 0, "splitByNode").orElseThrow();
  }

  /// A new communicator of a group's members, and nothing for other ranks. All ranks call it; they
  /// may pass different groups that share no member.
  public Optional<Comm> create(Group group) {
    if (group.difference(group()).size() > 0) {
      throw context.error(ErrorClass.GROUP, group + " has ranks outside the communicator");
    }
    OptionalInt place = group.rank();
    OptionalInt color = place.isPresent() ? OptionalInt.of(group.members[0]) : place;
    Optional<Comm> created = split(color, place.orElse(0), "create");
    if (created.isPresent() && !created.get().group().equals(group)) {
      created.get().close();
      throw context.error(ErrorClass.GROUP, "not all members of " + group + " passed that group");
    }
    return created;
  }

  /// Lays the ranks out on a grid, in row-major order. Local.
  ///
  /// @param dimensions the grid's extents, whose product is [#size]; each 0 is chosen for you, so
  ///   as to make the grid as square as it can be
  public Grid grid(int... dimensions) {
    return Grid.of(this, dimensions);
  }

  /// Joins these ranks to another set that shares none of them. Collective over both sets.
  ///
  /// @param leader the rank here that speaks for this set
  /// @param bridge a communicator that holds both leaders; only they use it
  /// @param remoteLeader the other set's leader, as a rank of `bridge`
  /// @param tag a tag that no other message between the leaders on `bridge` has at the time
  public Intercomm intercomm(int leader, Comm bridge, int remoteLeader, int tag) {
    return Intercomm.create(this, leader, bridge, remoteLeader, tag);
  }

  /// Opens each rank's `memory` to the others. It must have no gaps, and cannot come from a
  /// confined arena. A rank with nothing to offer passes [Buf#EMPTY]. Collective.
  public Window window(Buf memory) {
    return new Window(this, memory, memory.datatype());
  }

  /// As [#window], over `count` new items of `type` that are all zero.
  public Window allocateWindow(long count, Datatype type) {
    if (count < 0) {
      throw context.error(ErrorClass.COUNT, "a window cannot have %d items".formatted(count));
    }
    if (type.extent() < 0) {
      throw context.error(ErrorClass.TYPE, "a window's items cannot have a negative extent");
    }
    long bytes = Math.multiplyExact(count, type.extent());
    return new Window(this, Buf.of(Arena.ofAuto().allocate(bytes, CACHE_LINE_BYTES)), type);
  }

  /// How this communicator's ranks relate to another's. Local.
  public Similarity compare(Comm other) {
    Similarity groups = group().compare(other.group());
    return groups == Similarity.IDENTICAL && other != this ? Similarity.CONGRUENT : groups;
  }

  /// The name of this rank's machine.
  public String processorName() {
    return context.engine.processorName();
  }

  /// Seconds since some fixed moment in this process, for timing.
  public static double time() {
    return System.nanoTime() * 1e-9;
  }

  /// Ends the whole job and never returns. Under MPI the processes exit with `status`; on threads
  /// `Weft.run` throws a [CommException] that names it.
  @SuppressWarnings("DoNotCallSuggester") // Never returning is its purpose.
  public void abort(int status) {
    var notice = context.error(ErrorClass.OTHER, "the job was aborted with status " + status);
    notice.setStackTrace(new StackTraceElement[0]); // It would bury the program's own message.
    // The system keeps only the lowest byte, which must not turn a failure into success.
    throw context.engine.abort(notice, status != 0 && (byte) status == 0 ? 1 : status);
  }

  /// Frees this rank's handle. It never waits for other ranks, and calls in progress still
  /// complete. It does nothing to [#self] or to the communicator that `Weft.run` gave.
  @Override
  public void close() {
    lifetime.close();
  }

  @Override
  public String toString() {
    return "Comm[rank " + rank() + " of " + size() + "]";
  }

  /// A key that all ranks agree on.
  long newKey() {
    return bcast(context.owner.newKey(), 0);
  }

  Context connect(int[] members, long key) {
    return members.length == 1
        ? aloneContext(context.engine)
        : Context.connect(context.engine, members, key);
  }

  private Optional<Comm> split(OptionalInt color, int key, String origin) {
    long[] mine = {
      color.isPresent() ? color.getAsInt() : Long.MIN_VALUE, key, context.owner.newKey()
    };
    int fields = mine.length;
    long[] all = new long[fields * size()];
    allgather(Buf.of(mine), Buf.of(all));
    if (color.isEmpty()) {
      return Optional.empty();
    }
    int[] ranks =
        IntStream.range(0, size())
            .filter(rank -> all[fields * rank] == mine[0])
            .boxed()
            .sorted(Comparator.comparingLong(rank -> all[fields * rank + 1]))
            .mapToInt(rank -> rank)
            .toArray();
    int[] members = Arrays.stream(ranks).map(rank -> context.group.members[rank]).toArray();
    return Optional.of(new Comm(connect(members, all[fields * ranks[0] + 2]), origin));
  }

  private static Comm alone(Engine engine) {
    return new Comm(aloneContext(engine), null);
  }

  private static Context aloneContext(Engine engine) {
    int[] members = {engine.rank().number()};
    return new Context(engine, members, ThreadChannel.alone(engine.rank().waiter()));
  }

  private static final class Access extends CommAccess {
    @Override
    public Crew crew(Comm comm) {
      return comm.context.crew();
    }

    @Override
    public void run(Engine engine, Weft.Body body) throws Throwable {
      int[] everyone = new int[engine.size()];
      Arrays.setAll(everyone, rank -> rank);
      Comm world = new Comm(Context.connect(engine, everyone, WORLD_KEY), null);
      Comm self = alone(engine);
      SELF.set(self);
      try {
        body.run(world);
        // Delete callbacks may close what they cached, which is then no leak.
        self.attributes().clear();
        world.attributes().clear();
        engine.rank().leaks().settle();

        self.lifetime.end();
        world.lifetime.end();
      } finally {
        SELF.remove();
      }
    }
  }
}
