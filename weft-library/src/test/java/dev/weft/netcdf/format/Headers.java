package dev.weft.netcdf.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/// Helpers for tests of headers.
final class Headers {
  private Headers() {}

  /// Spells out a header without the writer under test. An `Integer` is four bytes, a `Long` is
  /// eight, and a `String` is one byte for each character.
  static byte[] spell(Object... fields) {
    var out = new ByteArrayOutputStream();
    for (Object field : fields) {
      out.writeBytes(
          switch (field) {
            case Integer word -> ByteBuffer.allocate(4).putInt(word).array();
            case Long word -> ByteBuffer.allocate(8).putLong(word).array();
            case byte[] bytes -> bytes;
            default -> field.toString().getBytes(ISO_8859_1);
          });
    }
    return out.toByteArray();
  }

  /// Serves `start` followed by zeros without end, in reads that are often short.
  static ByteSource source(byte[] start) {
    return (offset, into) -> {
      int length = Math.min(into.remaining(), 1001);
      int real = Math.clamp(start.length - offset, 0, length);
      into.put(start, (int) Math.min(offset, start.length), real).put(new byte[length - real]);
      return length;
    };
  }

  static long[] begins(Header header) {
    return IntStream.range(0, header.schema().variables().size())
        .mapToLong(header::begin)
        .toArray();
  }
}
