package dev.weft.io;

import dev.weft.comm.engine.Counter;
import dev.weft.datatype.Buf;
import dev.weft.datatype.layout.Checked;
import dev.weft.io.transfer.Io;
import dev.weft.io.transfer.SharedFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One rank's view of a file and its two pointers, and the reads and writes that go through them.
final class Transfers {
  /// Where a transfer starts, and whether all ranks take part.
  enum Form {
    AT("At", false),
    AT_ALL("AtAll", true),
    OWN("", false),
    OWN_ALL("All", true),
    SHARED("Shared", false);

    private final String read;
    private final String write;
    private final boolean collective;

    Form(String suffix, boolean collective) {
      read = "read" + suffix;
      write = "write" + suffix;
      this.collective = collective;
    }
  }

  private final SharedFile file;
  private final Background background;
  private final Counter sharedPointer;
  private final Ordered ordered;
  private volatile View view = View.BYTES;
  private boolean viewsAreEqual = true;
  private long pointer;

  /// Collective.
  Transfers(SharedFile file, Background background) {
    this.file = file;
    this.background = background;
    sharedPointer = file.crew().counter();
    ordered = new Ordered(file, sharedPointer);
  }

  View view() {
    return view;
  }

  /// Collective.
  void setView(Supplier<View> wanted) throws IOException {
    View[] next = {view};
    List<byte[]> different =
        file.agreement()
            .gather(
                "setView",
                () -> {
                  next[0] = wanted.get();
                  return ByteBuffer.allocate(Integer.BYTES).putInt(next[0].fingerprint()).array();
                },
                all -> {
                  sharedPointer.set(0);
                  return all.stream()
                      .filter(one -> !Arrays.equals(one, all.getFirst()))
                      .limit(1)
                      .toList();
                });
    view = next[0];
    viewsAreEqual = different.isEmpty();
    pointer = 0;
  }

  long position() {
    return pointer;
  }

  void seek(long offset, Whence whence) throws IOException {
    pointer = target(offset, whence, pointer);
  }

  long sharedPosition() {
    return sharedPointer.getAndAdd(0);
  }

  /// Collective. Returns the new position.
  long seekShared(long offset, Whence whence) throws IOException {
    Io.Source<byte[]> wish =
        () -> {
          requireEqualViews(viewsAreEqual);
          return ByteBuffer.allocate(Long.BYTES + 1)
              .putLong(offset)
              .put((byte) whence.name().charAt(0))
              .array();
        };
    Io.Step<List<byte[]>> move =
        all -> {
          if (!all.stream().allMatch(one -> Arrays.equals(one, all.getFirst()))) {
            throw new IllegalArgumentException("all ranks must give seekShared the same arguments");
          }
          long position = target(offset, whence, sharedPosition());
          sharedPointer.set(position);
          return List.of(ByteBuffer.allocate(Long.BYTES).putLong(position).array());
        };
    return ByteBuffer.wrap(file.agreement().gather("seekShared", wish, move).getFirst()).getLong();
  }

  /// Makes a blocking call. `offset` is for the forms that take one.
  long run(Form form, boolean writing, long offset, Buf buffer) throws IOException {
    Call call = call(form, writing, buffer);
    if (form.collective) {
      background.finishCollectives();
    }
    long bytes = prepare(form, call, offset, false).get();
    if (form == Form.OWN || form == Form.OWN_ALL) {
      pointer += Math.ceilDiv(bytes, view.elementSize()); // The file may end inside an element.
    }
    return bytes;
  }

  /// Starts a call in the background. A pointer moves at once, as far as the call asks.
  FileRequest start(Form form, boolean writing, long offset, Buf buffer) {
    Call call = call(form, writing, buffer);
    return background.start(call.operation(), form.collective, prepare(form, call, offset, true));
  }

  long runOrdered(boolean writing, Buf buffer) throws IOException {
    Call call = orderedCall(writing, buffer);
    background.finishCollectives();
    return ordered.run(call, refusalOfOrdered(call, false));
  }

  FileRequest startOrdered(boolean writing, Buf buffer) {
    Call call = orderedCall(writing, buffer);
    RuntimeException refusal = refusalOfOrdered(call, true);
    return background.start(call.operation(), true, () -> ordered.run(call, refusal));
  }

  private Call orderedCall(boolean writing, Buf buffer) {
    file.requireOpen();
    return new Call(writing ? "writeOrdered" : "readOrdered", writing, buffer, view);
  }

  private @Nullable RuntimeException refusalOfOrdered(Call call, boolean inBackground) {
    try {
      call.check(file, inBackground);
      requireEqualViews(viewsAreEqual);
      return null;
    } catch (RuntimeException refusal) {
      return refusal;
    }
  }

  private Call call(Form form, boolean writing, Buf buffer) {
    file.requireOpen();
    return new Call(writing ? form.write : form.read, writing, buffer, view);
  }

  /// Checks a call and finds its position. What is left to do may run on another thread.
  private Io.Source<Long> prepare(Form form, Call call, long offset, boolean inBackground) {
    long position;
    try {
      position = claim(form, offset, call.check(file, inBackground), inBackground);
    } catch (RuntimeException refusal) {
      if (!form.collective) {
        throw refusal;
      }
      if (form == Form.OWN_ALL && inBackground) {
        pointer += call.elementsAsked(); // the other ranks have moved theirs
      }
      // The other ranks are waiting for this one, and must hear why the call fails.
      return () ->
          call.all(
              file,
              () -> {
                throw refusal;
              });
    }
    return form.collective
        ? () -> call.all(file, () -> position)
        : () -> call.alone(file, position);
  }

  private long claim(Form form, long offset, long elements, boolean inBackground) {
    requireEqualViews(viewsAreEqual || form != Form.SHARED);
    return switch (form) {
      case AT, AT_ALL -> offset;
      case SHARED -> sharedPointer.getAndAdd(elements);
      case OWN, OWN_ALL -> {
        long position = pointer;
        pointer = inBackground ? Checked.add(position, elements) : position;
        yield position;
      }
    };
  }

  private long target(long offset, Whence whence, long current) throws IOException {
    long origin =
        switch (whence) {
          case START -> 0;
          case CURRENT -> current;
          case END -> view.positionAt(file.disk().size());
        };
    return Checked.notNegative("the position", Checked.add(origin, offset));
  }

  private static void requireEqualViews(boolean equal) {
    if (!equal) {
      throw new IllegalStateException("the shared pointer needs the same view on all ranks");
    }
  }
}
