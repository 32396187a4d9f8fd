package dev.weft.cli.dump;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/// An output whose failures say what happened: its reader left, or it could not be written.
final class Reporting extends FilterOutputStream {
  /// The output is a pipe that has been closed at the other end.
  static final class ReaderLeft extends IOException {
    private static final long serialVersionUID = 1;
  }

  Reporting(OutputStream out) {
    super(out);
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
