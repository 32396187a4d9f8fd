package dev.weft.comm.check;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import dev.weft.comm.engine.Regions;
import dev.weft.comm.engine.Scratch;
import dev.weft.comm.engine.Transfer;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.type.BasicType;
import dev.weft.datatype.type.Types;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import java.util.zip.CRC32C;

/// A message that travels as a copy, behind a label with its type signature. Since the library then
/// leaves the program's buffer alone until the wait, any change to it is the program's.
public final class CheckedTransfer implements Transfer {
  /// The signature's fingerprint, then the start of the datatype's name.
  public static final int LABEL_BYTES = 128;

  private static final int MOST_NAME_CHARS = 100;
  private static final long UNTYPED = 0;
  private static final int CHECKSUM_CHUNK = 1 << 16;

  private final Buf buf;
  private final boolean receives;
  private final long checksum;
  private final Scratch labelled;
  private final Transfer inner;

  private CheckedTransfer(
      Buf buf, boolean receives, Scratch labelled, Function<Region, Transfer> starter) {
    this.buf = buf;
    this.receives = receives;
    this.labelled = labelled;
    checksum = checksum(buf);
    inner = starter.apply(labelled.region(LABEL_BYTES + buf.byteSize()));
  }

  /// Starts a send.
  ///
  /// @param type the program's datatype, which `buf` no longer has if it is a packed copy
  public static Transfer send(Buf buf, Datatype type, Function<Region, Transfer> starter) {
    long bytes = buf.byteSize();
    Scratch labelled = Scratch.take(LABEL_BYTES + bytes);
    String name = type.toString();
    labelled.memory().set(JAVA_LONG, 0, fingerprint(type, bytes));
    labelled
        .memory()
        .setString(Long.BYTES, name.substring(0, Math.min(name.length(), MOST_NAME_CHARS)));
    Regions.copy(Region.of(buf), labelled.region(LABEL_BYTES, bytes), bytes);
    return new CheckedTransfer(buf, false, labelled, starter);
  }

  public static Transfer receive(Buf buf, Function<Region, Transfer> starter) {
    return new CheckedTransfer(buf, true, Scratch.take(LABEL_BYTES + buf.byteSize()), starter);
  }

  /// Equal for equal signatures. Plain bytes, such as packed data, match anything.
  public static long fingerprint(Datatype type, long bytes) {
    return bytes == 0 || Types.basicType(type) == BasicType.BYTE
        ? UNTYPED
        : Types.fingerprint(type, bytes);
  }

  /// Whether two results of [#fingerprint] may meet.
  public static boolean compatible(long one, long other) {
    return one == other || one == UNTYPED || other == UNTYPED;
  }

  @Override
  public void await() {
    try {
      inner.await();
    } catch (CommException e) {
      // The engine's own text would count the label.
      throw e.errorClass() == ErrorClass.TRUNCATE
          ? Transfer.truncated(source(), buf.byteSize())
          : e;
    }
    try (labelled) {
      if (checksum(buf) != checksum) {
        throw new CommException(
            ErrorClass.BUFFER,
            "the buffer of a %s was changed before its request was complete"
                .formatted(receives ? "receive" : "send"));
      }
      if (receives && !cancelled()) {
        checkLabel(labelled.memory());
        Regions.copy(labelled.region(LABEL_BYTES, bytes()), Region.of(buf), bytes());
      }
    }
  }

  private void checkLabel(MemorySegment label) {
    if (!compatible(label.get(JAVA_LONG, 0), fingerprint(buf.datatype(), bytes()))) {
      throw new CommException(
          ErrorClass.TYPE,
          "type signatures differ: rank %d sent %s with tag %d, which is received as %s"
              .formatted(source(), label.getString(Long.BYTES), tag(), buf.datatype()));
    }
  }

  private static long checksum(Buf buf) {
    CRC32C crc = new CRC32C();
    byte[] chunk = new byte[(int) Math.min(buf.byteSize(), CHECKSUM_CHUNK)];
    for (long at = 0; at < buf.byteSize(); at += chunk.length) {
      int length = (int) Math.min(chunk.length, buf.byteSize() - at);
      Mover.forThisThread().copy(Region.of(buf), at, Regions.of(chunk), 0, length);
      crc.update(chunk, 0, length);
    }
    return crc.getValue();
  }

  @Override
  public boolean holds() {
    return inner.holds();
  }

  @Override
  public String describe() {
    return inner.describe();
  }

  @Override
  public void cancel() {
    inner.cancel();
  }

  @Override
  public void detach() {
    inner.detach();
  }

  @Override
  public boolean cancelled() {
    return inner.cancelled();
  }

  @Override
  public int source() {
    return inner.source();
  }

  @Override
  public int tag() {
    return inner.tag();
  }

  @Override
  public long bytes() {
    return inner.bytes() - LABEL_BYTES;
  }
}
