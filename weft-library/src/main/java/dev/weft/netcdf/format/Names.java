package dev.weft.netcdf.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.text.Normalizer;
import org.jspecify.annotations.Nullable;

/// The rules for names, and their stored form.
///
/// A stored byte that is not part of any UTF-8 character is read as the unpaired surrogate U+DC00
/// plus that byte, and written back as the byte, so that every name survives a copy.
public final class Names {
  private static final int MAX_BYTES = 256;
  private static final int ESCAPE = 0xDC00;

  private Names() {}

  /// Returns `name` in Unicode form NFC.
  public static String normalize(String name) {
    return isAscii(name) ? name : Normalizer.normalize(name, Normalizer.Form.NFC);
  }

  private static boolean isAscii(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (name.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }

  /// Says which rule `name` breaks, in words that follow it in a sentence, or returns null.
  public static @Nullable String fault(String name) {
    if (name.isEmpty()) {
      return "is empty";
    }
    char first = name.charAt(0);
    if (first < 0x80 && first != '_' && !Character.isLetterOrDigit(first)) {
      return "must start with a letter, a digit or '_'";
    }
    boolean ascii = true;
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c < ' ' || c == 0x7F || c == '/') {
        return c == '/' ? "contains '/'" : "contains a control character";
      }
      ascii &= c < 0x80;
    }
    if (name.endsWith(" ")) {
      return "ends with a space";
    }
    if (!ascii && !UTF_8.newEncoder().canEncode(name)) {
      return "is not valid UTF-8";
    }
    int bytes = ascii ? name.length() : encode(name).length;
    return bytes > MAX_BYTES ? "has " + bytes + " bytes; the limit is " + MAX_BYTES : null;
  }

  static byte[] encode(String name) {
    if (isAscii(name)) {
      return name.getBytes(UTF_8);
    }
    var bytes = new ByteArrayOutputStream();
    for (int c : name.codePoints().toArray()) {
      if ((c & ~0x7F) == (ESCAPE | 0x80)) {
        bytes.write(c);
      } else {
        bytes.writeBytes(Character.toString(c).getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  /// Reads a name up to its first NUL, which some old writers counted in the length.
  static String decode(byte[] stored) {
    int length = 0;
    boolean ascii = true;
    while (length < stored.length && stored[length] != 0) {
      ascii &= stored[length++] > 0;
    }
    if (ascii) {
      return new String(stored, 0, length, UTF_8);
    }
    ByteBuffer bytes = ByteBuffer.wrap(stored, 0, length);
    CharBuffer name = CharBuffer.allocate(length);
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (decoder.decode(bytes, name, true).isError()) {
      name.put((char) (ESCAPE | (bytes.get() & 0xFF)));
    }
    return name.flip().toString();
  }
}
