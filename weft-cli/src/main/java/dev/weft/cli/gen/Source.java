package dev.weft.cli.gen;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/// A window that moves over CDL text of any length, and knows its line and column.
///
/// It works on bytes, since strings in CDL need not be in any encoding. CRLF and CR read as LF.
final class Source {
  static final int END = -1;

  /// This many bytes from the position on are in [#window] after a [#peek], unless the text ends.
  static final int LOOKAHEAD = 2048;

  private static final int CAPACITY = 1 << 16;

  /// How much of a line an error shows on each side of the fault.
  private static final int CONTEXT = 100;

  private final InputStream in;
  private final String name;
  private final byte[] window = new byte[CAPACITY + 1];
  private int position;
  private int limit;
  private int refillAt;

  private long line = 1;

  /// Where in the window the line would start if each of its characters were one byte.
  private long lineStart;

  private int mark;
  private long markLine = 1;
  private long markColumn = 1;

  /// The marked place, once the window has left it behind.
  private @Nullable Place savedMark;

  Source(InputStream in, String name) throws IOException {
    this.in = in;
    this.name = name;
    refill();
    if (window[0] == (byte) 0xEF && window[1] == (byte) 0xBB && window[2] == (byte) 0xBF) {
      position = 3;
      lineStart = 3;
    }
  }

  /// The next byte, or [#END].
  int peek() throws IOException {
    if (position >= refillAt) {
      refill();
    }
    return position < limit ? window[position] & 0xFF : END;
  }

  /// The byte after the one that [#peek] returned, or 0 at the end.
  int peekSecond() {
    return window[position + 1] & 0xFF;
  }

  /// Returns the next byte, or [#END], and moves past it.
  int take() throws IOException {
    int c = peek();
    if (c == END) {
      return END;
    }
    position++;
    if (c == '\n' || c == '\r') {
      position += c == '\r' && window[position] == '\n' ? 1 : 0;
      line++;
      lineStart = position;
      return '\n';
    }
    lineStart += isContinuation(c) ? 1 : 0;
    return c;
  }

  /// The bytes at hand, for reading a short token in place. A 0 follows the last of them.
  byte[] window() {
    return window;
  }

  int position() {
    return position;
  }

  /// Moves past ASCII bytes that have been seen and are not line ends.
  void skip(int count) {
    position += count;
  }

  /// Remembers the position for [#marked].
  void mark() {
    mark = position;
    markLine = line;
    markColumn = position - lineStart + 1;
    savedMark = null;
  }

  long markedLine() {
    return markLine;
  }

  long markedColumn() {
    return markColumn;
  }

  Place marked() {
    if (savedMark != null) {
      return savedMark;
    }
    int from = mark;
    for (long left = Math.min(markColumn - 1, CONTEXT); left > 0 && from > 0; ) {
      left -= isContinuation(window[--from]) ? 0 : 1;
    }
    int to = mark;
    while (to < Math.min(limit, mark + CONTEXT) && window[to] != '\n' && window[to] != '\r') {
      to++;
    }
    String before = new String(window, from, mark - from, UTF_8);
    String after = new String(window, mark, to - mark, UTF_8);
    return new Place(
        name,
        markLine,
        markColumn,
        markColumn - 1 > CONTEXT ? "..." + before : before,
        to == mark + CONTEXT ? after + "..." : after);
  }

  private void refill() throws IOException {
    if (limit > 0) {
      savedMark = marked();
    }
    int dropped = Math.max(0, position - 4 * CONTEXT);
    System.arraycopy(window, dropped, window, 0, limit - dropped);
    position -= dropped;
    lineStart -= dropped;
    limit -= dropped;
    try {
      limit += in.readNBytes(window, limit, CAPACITY - limit);
    } catch (IOException e) {
      throw new IOException(name + ": " + e.getMessage(), e);
    }
    window[limit] = 0;
    refillAt = limit < CAPACITY ? Integer.MAX_VALUE : limit - LOOKAHEAD;
  }

  private static boolean isContinuation(int utf8) {
    return (utf8 & 0xC0) == 0x80;
  }
}
