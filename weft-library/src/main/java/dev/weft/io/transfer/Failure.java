package dev.weft.io.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// What went wrong on one rank, on its way to being thrown on all of them.
///
/// @param rank where it happened, or [#NAMED] if the message says so already
/// @param cause an `IOException` or an unchecked exception
record Failure(int rank, Exception cause) {
  static final int NAMED = -1;

  /// Both ends are ranks of one job; the filter only keeps the stream to what exceptions hold.
  private static final String CLASSES = "java.base/*;dev.weft.**;!*";

  /// Throws an exception of the cause's own class where that can be made, naming the rank.
  IOException raise(int ranks) throws IOException {
    Exception thrown = ranks == 1 ? cause : renamed();
    if (thrown instanceof IOException checked) {
      throw checked;
    }
    throw (RuntimeException) thrown;
  }

  private Exception renamed() {
    String suffix = " (rank " + rank + ")";
    String where = rank == NAMED || text(cause.getMessage()).endsWith(suffix) ? "" : suffix;
    try {
      Exception copy =
          cause instanceof FileSystemException file
              ? file.getClass()
                  .getConstructor(String.class, String.class, String.class)
                  .newInstance(file.getFile(), file.getOtherFile(), text(file.getReason()) + where)
              : cause
                  .getClass()
                  .getConstructor(String.class)
                  .newInstance(text(cause.getMessage()) + where);
      copy.initCause(cause);
      return copy;
    } catch (ReflectiveOperationException | IllegalStateException _) {
      return cause;
    }
  }

  private String text(@Nullable String message) {
    return Objects.requireNonNullElse(message, cause.getClass().getSimpleName());
  }

  static void write(@Nullable Failure failure, Wire out) {
    out.room(1).put((byte) (failure == null ? 0 : 1));
    if (failure != null) {
      out.room(Integer.BYTES).putInt(failure.rank);
      out.putBytes(failure.cause.toString().getBytes(UTF_8));
      out.putBytes(serialized(failure.cause));
    }
  }

  static @Nullable Failure read(ByteBuffer in) {
    if (in.get() == 0) {
      return null;
    }
    int rank = in.getInt();
    String summary = new String(Wire.getBytes(in), UTF_8);
    try (var objects = new ObjectInputStream(new ByteArrayInputStream(Wire.getBytes(in)))) {
      objects.setObjectInputFilter(ObjectInputFilter.Config.createFilter(CLASSES));
      return new Failure(rank, (Exception) objects.readObject());
    } catch (IOException | ClassNotFoundException _) {
      return new Failure(rank, new IOException(summary));
    }
  }

  /// Empty if it holds something that cannot travel; its text then goes alone.
  private static byte[] serialized(Exception cause) {
    var bytes = new ByteArrayOutputStream();
    try (var objects = new ObjectOutputStream(bytes)) {
      // The JVM's account of what was null is not part of the exception, and would stay behind.
      objects.writeObject(
          cause instanceof NullPointerException
              ? new NullPointerException(cause.getMessage()).initCause(cause)
              : cause);
    } catch (IOException _) {
      return new byte[0];
    }
    return bytes.toByteArray();
  }
}
