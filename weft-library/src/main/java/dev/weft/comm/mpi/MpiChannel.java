package dev.weft.comm.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.weft.comm.engine.Arrival;
import dev.weft.comm.engine.Channel;
import dev.weft.comm.engine.Counter;
import dev.weft.comm.engine.Envelope;
import dev.weft.comm.engine.Meeting;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Scratch;
import dev.weft.comm.engine.Service;
import dev.weft.comm.engine.Transfer;
import dev.weft.datatype.copy.Region;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One rank's end of a channel between processes. A connected channel has an MPI communicator to
/// itself. Its forks share a second one, each with its own range of tags, so forking is free.
final class MpiChannel implements Channel {
  /// The first message of [#sendBytes] holds the length and as much data as fits in this.
  private static final int HEAD_BYTES = 2048;

  private static final int HEAD_DATA = HEAD_BYTES - Integer.BYTES;

  final Members members;
  private final MpiJob job;
  private final Communicator comm;

  /// The number of this fork, counted from 1; 0 on a channel that has all tags.
  private final long number;

  private final int firstTag;
  private final Holdings holdings = new Holdings(this);
  private @Nullable Communicator forkComm;
  private long forks;
  private byte[] inbox = {};

  private MpiChannel(Members members, Communicator comm, long number) {
    this.members = members;
    this.comm = comm;
    this.number = number;
    job = members.job;
    firstTag = (int) (number % forksPerCommunicator()) * FORKED_TAGS;
  }

  static Channel connected(Members members, long handle) {
    MpiChannel channel = withAllTags(members, new Communicator(members.job, handle, null));
    channel.forkComm = channel.comm.duplicate();
    return channel;
  }

  /// Collective. The bare communicator serves to set up shared memory for the rest of its life.
  private static MpiChannel withAllTags(Members members, Communicator bare) {
    NodeMail mail = NodeMail.open(members, bare.handle, new MpiChannel(members, bare, 0).holdings);
    return open(members, new Communicator(members.job, bare.handle, mail), 0);
  }

  private static MpiChannel open(Members members, Communicator comm, long number) {
    MpiChannel channel = new MpiChannel(members, comm, number);
    members.job.openChannels.add(channel);
    return channel;
  }

  @Override
  public int rank() {
    return members.rank;
  }

  @Override
  public int size() {
    return members.size();
  }

  @Override
  public int maxTag() {
    return number == 0 ? job.process.maxTag : FORKED_TAGS - 1;
  }

  @Override
  public boolean sharesMemory() {
    return false;
  }

  @Override
  public Transfer startSend(Region data, int to, int tag, boolean synchronous) {
    if (!synchronous && comm.mail != null && comm.mail.send(data, to, tag)) {
      return Parcel.SENT;
    }
    return send(MpiTransfer.of(job, data), to, tag, synchronous);
  }

  private Transfer send(MpiTransfer message, int to, int tag, boolean synchronous) {
    if (comm.mail != null) {
      comm.mail.announce(to);
    }
    return message.send(to, firstTag + tag, comm.handle, synchronous);
  }

  @Override
  public Transfer startReceive(Region room, int from, int tag) {
    return comm.mail != null
        ? expect(room, from, tag, false)
        : MpiTransfer.receive(job, room, from, firstTag + tag, comm.handle);
  }

  @Override
  public Transfer expect(Region room, int from, int tag, boolean blocking) {
    var receive = new ProbingReceive(job, comm.inbox, room, from, firstTag + tag, !blocking);
    if (!blocking) {
      comm.inbox.post(receive);
    }
    return receive;
  }

  @Override
  public @Nullable Arrival probe(int from, int tag, boolean take) {
    return comm.inbox.probe(from, firstTag + tag, take);
  }

  /// A receive of a known size is faster than a probe, so the length goes first.
  @Override
  public void sendBytes(byte[] bytes, int length, int to, int tag) {
    int first = Math.min(length, HEAD_DATA);
    Scratch head = Scratch.take(HEAD_BYTES);
    head.memory().set(JAVA_INT, 0, length);
    MemorySegment.copy(bytes, 0, head.memory(), JAVA_BYTE, Integer.BYTES, first);
    send(MpiTransfer.of(job, head, Integer.BYTES + first), to, tag, false).await();
    if (length > first) {
      startSend(tail(bytes, length), to, tag, false).await();
    }
  }

  @Override
  public Envelope receiveBytes(int from, int tag) {
    Scratch head = Scratch.take(HEAD_BYTES);
    Region room = head.region(HEAD_BYTES);
    Transfer first = from == ANY ? expect(room, from, tag, true) : startReceive(room, from, tag);
    first.await();
    int length = head.memory().get(JAVA_INT, 0);
    byte[] bytes = length <= inbox.length ? inbox : new byte[length];
    MemorySegment.copy(
        head.memory(), JAVA_BYTE, Integer.BYTES, bytes, 0, Math.min(length, HEAD_DATA));
    head.close();
    if (length > HEAD_DATA) {
      startReceive(tail(bytes, length), first.source(), tag).await();
    } else {
      inbox = bytes;
    }
    return new Envelope(first.source(), bytes, length);
  }

  private static Region tail(byte[] bytes, int length) {
    return Regions.of(MemorySegment.ofArray(bytes).asSlice(HEAD_DATA, length - HEAD_DATA));
  }

  @Override
  public Meeting meeting() {
    throw new IllegalStateException("processes cannot meet in memory");
  }

  @Override
  public Channel twin() {
    return withAllTags(members, comm.duplicate());
  }

  @Override
  public Channel fork() {
    Communicator shared = Objects.requireNonNull(forkComm, "only a connected channel forks");
    if (++forks % forksPerCommunicator() == 0) {
      // The tags are used up, and an old fork may still be open.
      shared.release(_ -> {});
      shared = comm.duplicate();
      forkComm = shared;
    }
    return open(members, shared.retain(), forks);
  }

  private long forksPerCommunicator() {
    return (job.process.maxTag + 1L) / FORKED_TAGS;
  }

  long number() {
    return number;
  }

  @Override
  public Counter counter() {
    return holdings.counter();
  }

  @Override
  public @Nullable MemorySegment shareMemory(long bytes, Consumer<MemorySegment> prepare) {
    return holdings.shareMemory(bytes, prepare);
  }

  /// Processes only nap, and wake by themselves.
  @Override
  public void wake(int rank) {}

  @Override
  public Service serve(Service.Handler handler) {
    return holdings.serve(handler, true);
  }

  @Override
  public void close(Consumer<Arrival> unreceived) {
    if (!job.openChannels.remove(this)) {
      return;
    }
    holdings.release();
    comm.release(number == 0 ? unreceived : _ -> {});
    if (forkComm != null) {
      forkComm.release(_ -> {});
    }
  }
}
