package dev.weft.cli.support;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/// An output whose failures say what happened: its reader left, or it could not be written.
public final class Reporting extends FilterOutputStream {
  /// The output is a pipe that has been closed at the other end.
  public static final class ReaderLeft extends IOException {
    private static final long serialVersionUID = 1;

    private ReaderLeft() {}
  }

  /// Wraps an output that does not hide its failures.
  public Reporting(OutputStream out) {
    super(out);
  }

  /// Throws if `System.out` has lost text, unless its reader has left. It keeps the cause to
  /// itself, so one more byte is sent to find out.
  public static void requireStandardOutputWhole() throws IOException {
    if (System.out.checkError()) {
      try {
        new Reporting(new FileOutputStream(FileDescriptor.out)).write(new byte[] {'\n'}, 0, 1);
      } catch (ReaderLeft _) {
        return;
      }
      throw new IOException("cannot write the output");
    }
  }

  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    try {
      out.write(bytes, from, length);
    } catch (IOException e) {
      throw Objects.equals(e.getMessage(), brokenPipeMessage())
          ? new ReaderLeft()
          : new IOException("cannot write the output: " + e.getMessage(), e);
    }
  }

  /// Java reports the error only as text in the user's language, so provoke one to compare with.
  private static String brokenPipeMessage() throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    try (Pipe.SinkChannel sink = pipe.sink()) {
      sink.write(ByteBuffer.allocate(1));
      return "Broken pipe";
    } catch (IOException e) {
      return String.valueOf(e.getMessage());
    }
  }
}
