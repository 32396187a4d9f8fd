package dev.weft.cli.dump;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/// How names and strings are spelled in CDL.
enum Escapes {
  IN_ATTRIBUTES("\t\t\t", false),
  IN_DATA("    ", true);

  private static final String SPECIAL_IN_NAMES = " !\"#$&'()*,:;<=>?[\\]^`{|}~";
  private static final String NAMED_BYTES = "\b\f\r\t\013\\'\"";
  private static final String THEIR_LETTERS = "bfrtv\\'\"";

  /// The bytes that stand for themselves in any string.
  private static final boolean[] PLAIN = new boolean[256];

  static {
    for (int c = ' '; c < 0x7F; c++) {
      PLAIN[c] = NAMED_BYTES.indexOf(c) < 0;
    }
  }

  private final String afterNewline;
  private final boolean asciiOnly;

  Escapes(String indent, boolean asciiOnly) {
    this.afterNewline = "\\n\",\n" + indent + "\"";
    this.asciiOnly = asciiOnly;
  }

  /// A name as it is in the file. The library reads a byte that is not UTF-8 as a lone surrogate.
  static byte[] storedBytes(String name) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(name.length());
    for (int i = 0, c; i < name.length(); i += Character.charCount(c)) {
      c = name.codePointAt(i);
      if (c < 0x80 || Character.getType(c) == Character.SURROGATE) {
        bytes.write(c);
      } else {
        bytes.writeBytes(Character.toString(c).getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  static Text name(Text out, String name) {
    byte[] bytes = storedBytes(name);
    for (int i = 0; i < bytes.length; i++) {
      int c = bytes[i] & 0xFF;
      if (isControl(c)) {
        out.add('\\', '%').add(HexFormat.of().toHexDigits(bytes[i]));
      } else if (SPECIAL_IN_NAMES.indexOf(c) >= 0 || (i == 0 && c >= '0' && c <= '9')) {
        out.add('\\', c);
      } else {
        out.add(c);
      }
    }
    return out;
  }

  /// Writes part of a string without its trailing NULs, and returns where those start.
  int write(Text out, byte[] text, int from, int to) {
    int end = to;
    while (end > from && text[end - 1] == 0) {
      end--;
    }
    for (int at = from; at < end; ) {
      int plainEnd = plainEnd(text, at, end);
      out.add(text, at, plainEnd);
      for (at = plainEnd; at < end && !PLAIN[text[at] & 0xFF]; at++) {
        writeSpecial(out, text[at] & 0xFF);
      }
    }
    return end;
  }

  private static int plainEnd(byte[] text, int from, int to) {
    int at = from;
    while (at < to && PLAIN[text[at] & 0xFF]) {
      at++;
    }
    return at;
  }

  /// After a newline, the string goes on in a new pair of quotes.
  private void writeSpecial(Text out, int c) {
    if (c == '\n') {
      out.add(afterNewline);
    } else if (NAMED_BYTES.indexOf(c) >= 0) {
      out.add('\\', THEIR_LETTERS.charAt(NAMED_BYTES.indexOf(c)));
    } else if (asciiOnly || isControl(c)) {
      out.add('\\', '0' + (c >> 6)).add('0' + (c >> 3 & 7), '0' + (c & 7));
    } else {
      out.add(c);
    }
  }

  private static boolean isControl(int c) {
    return c < ' ' || c == 0x7F;
  }
}
