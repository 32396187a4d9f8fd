package dev.weft.cli.support;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/// Reads plain bytes of a file into a native buffer of its own. A command that is over in half a
/// second would spend much of it compiling anything cleverer.
public final class ChunkReader implements Closeable {
  private final Path path;
  private final ByteBuffer buffer;
  private final FileChannel channel;

  /// Opens `path` for chunks of at most `capacity` bytes.
  public ChunkReader(Path path, int capacity) throws IOException {
    this.path = path;
    buffer = ByteBuffer.allocateDirect(capacity);
    channel = FileChannel.open(path);
  }

  /// All of the bytes asked for, valid until the next call.
  public ByteBuffer read(long offset, long bytes) throws IOException {
    buffer.clear().limit(Math.toIntExact(bytes));
    while (buffer.hasRemaining()) {
      if (readSome(offset + buffer.position()) < 0) {
        throw new EOFException(
            "%s: the file ends at byte %d, before its data".formatted(path, channel.size()));
      }
    }
    return buffer.flip();
  }

  private int readSome(long offset) throws IOException {
    try {
      return channel.read(buffer, offset);
    } catch (IOException e) {
      throw new IOException(path + ": cannot read at byte " + offset + ": " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
