package dev.weft.cli.dump;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/// Output in the making. It holds bytes, since netCDF text need not be in any encoding.
final class Text {
  private byte[] bytes = new byte[256];
  private int length;

  /// Writes `text` into `out` at `at`, and returns where it ends.
  static int put(byte[] out, int at, String text) {
    byte[] encoded = text.getBytes(UTF_8);
    System.arraycopy(encoded, 0, out, at, encoded.length);
    return at + encoded.length;
  }

  int length() {
    return length;
  }

  /// Makes room for `count` more bytes and returns the array, for a caller that writes from
  /// [#length] on and then calls [#setLength].
  byte[] reserve(int count) {
    if (count > bytes.length - length) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(length, count), bytes.length * 2));
    }
    return bytes;
  }

  void setLength(int length) {
    this.length = length;
  }

  /// Adds one byte, given as an ASCII character or a value up to 255.
  Text add(int oneByte) {
    reserve(1)[length++] = (byte) oneByte;
    return this;
  }

  Text add(int first, int second) {
    byte[] target = reserve(2);
    target[length] = (byte) first;
    target[length + 1] = (byte) second;
    length += 2;
    return this;
  }

  Text add(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    return add(encoded, 0, encoded.length);
  }

  Text add(ValueFormat format, long wide) {
    length = format.write(reserve(ValueFormat.ROOM), length, wide);
    return this;
  }

  Text add(Text source, int from, int to) {
    return add(source.bytes, from, to);
  }

  Text add(byte[] source, int from, int to) {
    System.arraycopy(source, from, reserve(to - from), length, to - from);
    length += to - from;
    return this;
  }

  /// Writes the text out and empties it.
  void drainTo(OutputStream out) throws IOException {
    out.write(bytes, 0, length);
    length = 0;
  }

  @Override
  public String toString() {
    return new String(bytes, 0, length, UTF_8);
  }
}
