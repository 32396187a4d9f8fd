package dev.weft.comm;

import dev.weft.comm.collective.Builtin;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.window.Access;
import dev.weft.comm.window.Access.Action;
import dev.weft.comm.window.Target;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.type.BasicType;
import dev.weft.datatype.type.Types;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/// Memory of each rank that the others read and write with no call on its part. [Comm#window] and
/// [Comm#allocateWindow] make one.
///
/// A *displacement* counts items of the datatype that the target gave for its memory. Accesses need
/// an *epoch*: either all ranks have called [#fence], or this one holds the target's [#lock]. An
/// access is complete, and what it fetched has arrived, after the next [#fence], [#flush] or
/// [#unlock]. The data that it sends may be changed at once.
///
/// Accumulations, [#fetchAndOp] and [#compareAndSwap] are atomic among themselves; puts and gets
/// are not. One thread of a rank uses a window at a time.
public final class Window implements AutoCloseable {
  private final Context context;
  private final MemorySegment memory;
  private final WindowShapes shapes;
  private final Epochs epochs;

  Window(Comm comm, Buf memory, Datatype item) {
    context = comm.context;
    Region region = context.writable(memory);
    context.checkShared(region, "a window");
    MemorySegment run = region.contiguous();
    if (run == null) {
      throw context.error(
          ErrorClass.BUFFER,
          "a window needs one run of a segment or a numeric array, not " + memory);
    }
    this.memory = run;
    epochs = new Epochs(context, run);
    shapes = WindowShapes.exchange(comm, memory, item);
  }

  /// This rank's own memory. Others' changes show in it after a [#fence], or under its own [#lock].
  public MemorySegment memory() {
    return memory;
  }

  /// The ranks that share the window.
  public Group group() {
    return context.group;
  }

  /// Writes `data` to adjacent places at the target.
  public void put(Buf data, int target, long displacement) {
    put(data, epochs.open(target), shapes.adjacent(data, target, displacement));
  }

  /// Writes `data` to `count` items of `type` at the target.
  public void put(Buf data, int target, long displacement, long count, Datatype type) {
    put(data, epochs.open(target), shapes.typed(data, target, displacement, count, type));
  }

  /// Fills `room` from adjacent places at the target.
  public void get(Buf room, int target, long displacement) {
    get(room, epochs.open(target), shapes.adjacent(room, target, displacement));
  }

  /// Fills `room` from `count` items of `type` at the target.
  public void get(Buf room, int target, long displacement, long count, Datatype type) {
    get(room, epochs.open(target), shapes.typed(room, target, displacement, count, type));
  }

  /// Combines `data` with adjacent elements at the target, by a built-in operator.
  public void accumulate(Buf data, int target, long displacement, Op op) {
    getAccumulate(data, Buf.EMPTY, target, displacement, op);
  }

  /// Combines `data` with `count` items of `type` at the target, by a built-in operator.
  public void accumulate(
      Buf data, int target, long displacement, long count, Datatype type, Op op) {
    getAccumulate(data, Buf.EMPTY, target, displacement, count, type, op);
  }

  /// As [#accumulate(Buf, int, long, Op)], and fetches into `before` what the elements held.
  public void getAccumulate(Buf data, Buf before, int target, long displacement, Op op) {
    Buf shape = shapeOf(data, before, op);
    BasicType element = element(shape.datatype(), op);
    long count = shape.byteSize() / element.size();
    getAccumulate(data, before, target, displacement, count, element.datatype(), op);
  }

  /// As [#accumulate(Buf, int, long, long, Datatype, Op)], and fetches into `before` what the
  /// elements held. With [Op#NO_OP], `data` may be empty.
  public void getAccumulate(
      Buf data, Buf before, int target, long displacement, long count, Datatype type, Op op) {
    Target way = epochs.open(target);
    Buf shape = shapeOf(data, before, op);
    Layout place = shapes.typed(shape, target, displacement, count, type);
    boolean fetches = before.byteSize() > 0;
    if (fetches) {
      shapes.typed(before, target, displacement, count, type);
    }
    // Plain bytes hold whatever the target type says.
    boolean untyped = Types.basicType(shape.datatype()) == BasicType.BYTE;
    BasicType element = element(untyped ? type : shape.datatype(), op);
    if (place.size() > 0) {
      shapes.checkOperand(element, builtin(op), target);
    }
    var access = new Access(Action.ACCUMULATE, place, builtin(op), element, fetches);
    Region room = context.writable(before);
    Region operand = Region.of(data);
    boolean changes = operand.mayOverlap(room) || operand.mayOverlap(Regions.of(memory));
    start(way, access, changes ? Regions.copyOf(operand) : operand, room);
  }

  /// Combines `operand` with one `INT` or `LONG`, whichever the target's memory holds, and waits
  /// for the value before. With [Op#NO_OP] it is an atomic read, and with [Op#REPLACE] a swap.
  public long fetchAndOp(long operand, int target, long displacement, Op op) {
    epochs.open(target);
    Buf room = shapes.integers(target, 0);
    getAccumulate(shapes.integers(target, operand), room, target, displacement, op);
    return fetched(target, room);
  }

  /// Stores `value` in one `INT` or `LONG` at the target if that is `expected`, and waits for the
  /// value before.
  public long compareAndSwap(long expected, long value, int target, long displacement) {
    Target way = epochs.open(target);
    Buf room = shapes.integers(target, 0);
    Access access = Access.of(Action.COMPARE_AND_SWAP, shapes.adjacent(room, target, displacement));
    start(way, access, Region.of(shapes.integers(target, expected, value)), Region.of(room));
    return fetched(target, room);
  }

  /// Completes all ranks' accesses and opens the next epoch. Collective.
  public void fence() {
    epochs.fence();
  }

  /// Waits until this rank alone holds the target's lock, and opens an epoch there.
  public void lock(int target) {
    epochs.lock(target, true);
  }

  /// As [#lock], together with other ranks that call this.
  public void lockShared(int target) {
    epochs.lock(target, false);
  }

  /// [#lockShared] on every rank.
  public void lockAll() {
    for (int target = 0; target < context.group.size(); target++) {
      lockShared(target);
    }
  }

  /// Completes this rank's accesses at the target and gives up its lock.
  public void unlock(int target) {
    epochs.unlock(target);
  }

  /// [#unlock] on every rank whose lock this one holds.
  public void unlockAll() {
    epochs.unlockAll();
  }

  /// Completes this rank's accesses at the target.
  public void flush(int target) {
    epochs.flush(target);
  }

  /// Completes this rank's accesses at every target.
  public void flushAll() {
    epochs.flushAll();
  }

  /// Completes this rank's accesses and gives up its locks, without waiting for other ranks'
  /// programs. They can use this rank's memory until they too have closed, so an arena that holds
  /// it must stay open until they are known to be done, as after a [#fence].
  @Override
  public void close() {
    epochs.close();
  }

  private void put(Buf data, Target way, Layout place) {
    start(way, Access.of(Action.PUT, place), Region.of(data), Regions.EMPTY);
  }

  private void get(Buf room, Target way, Layout place) {
    start(way, Access.of(Action.GET, place), Regions.EMPTY, context.writable(room));
  }

  private static void start(Target way, Access access, Region in, Region out) {
    if (access.place().size() > 0) {
      way.start(access, in, out);
    }
  }

  private long fetched(int target, Buf room) {
    epochs.open(target).awaitResults();
    return WindowShapes.integerIn(room);
  }

  private Builtin builtin(Op op) {
    if (op.builtin == null) {
      throw context.error(ErrorClass.OP, "a window takes only built-in operators");
    }
    return op.builtin;
  }

  /// The buffer that says how much to access: with no operation, there need be no data.
  private static Buf shapeOf(Buf data, Buf before, Op op) {
    return op.builtin == Builtin.NO_OP && data.byteSize() == 0 ? before : data;
  }

  /// Also refuses an operator that is not defined for the data.
  private BasicType element(Datatype type, Op op) {
    BasicType element = Types.basicType(type);
    builtin(op).reducer(element, type);
    return Objects.requireNonNull(element);
  }
}
