package dev.weft.comm.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Counter;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Service;
import dev.weft.comm.mpi.NodeMemory.Block;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The shared memory, counters and services that a channel holds until it is closed.
final class Holdings {
  private static final int BLOCK_TAG = Channel.FORKED_TAGS - 2;
  static final int COUNTER_TAG = Channel.FORKED_TAGS - 3;

  private final MpiChannel channel;
  private final List<Runnable> releases = new ArrayList<>();
  private int services;

  Holdings(MpiChannel channel) {
    this.channel = channel;
  }

  /// An atomic word of shared memory on one node; otherwise rank 0 keeps it for the others.
  Counter counter() {
    MemorySegment word = shareMemory(Long.BYTES, fresh -> fresh.set(JAVA_LONG, 0, 0));
    if (word != null) {
      return new MappedCounter(word);
    }
    return RemoteCounter.open(channel, handler -> serve(handler, false));
  }

  @Nullable MemorySegment shareMemory(long bytes, Consumer<MemorySegment> prepare) {
    Block block = shareBlock(bytes, prepare);
    if (block == null) {
      return null;
    }
    releases.add(block::release);
    return block.content().asSlice(0, bytes);
  }

  /// As [#shareMemory], but the caller must release it.
  @Nullable Block shareBlock(long bytes, Consumer<MemorySegment> prepare) {
    Members members = channel.members;
    if (!members.onOneNode) {
      return null;
    }
    NodeMemory memory = members.job.process.memory;
    long[] place = new long[2];
    Block block = members.rank == 0 ? memory.take(bytes, members.size()) : null;
    if (block != null) {
      prepare.accept(block.content().asSlice(0, bytes));
      place[0] = block.offset();
      place[1] = block.whole().byteSize();
    }
    broadcast(place);
    if (members.rank != 0 && place[1] > 0) {
      block = memory.find(members.worldRank(0), place[0], place[1]);
    }
    return block;
  }

  Service serve(Service.Handler handler, boolean onEveryRank) {
    Members members = channel.members;
    var id = new Agent.Id(members.key, channel.number(), services++);
    var service = new MpiService(members, id, handler, onEveryRank);
    service.open();
    releases.add(service::leave);
    return service;
  }

  void release() {
    releases.forEach(Runnable::run);
  }

  /// Down a binary tree from rank 0.
  private void broadcast(long[] values) {
    var data = Regions.of(MemorySegment.ofArray(values));
    int rank = channel.rank();
    if (rank > 0) {
      channel.expect(data, (rank - 1) / 2, BLOCK_TAG, true).await();
    }
    for (int child = 2 * rank + 1; child <= 2 * rank + 2 && child < channel.size(); child++) {
      channel.startSend(data, child, BLOCK_TAG, false).await();
    }
  }

  private record MappedCounter(MemorySegment word) implements Counter {
    @Override
    public long getAndAdd(long delta) {
      return (long) NodeMemory.LONGS.getAndAdd(word, 0L, delta);
    }

    @Override
    public void set(long value) {
      NodeMemory.LONGS.setVolatile(word, 0L, value);
    }
  }
}
