package dev.weft.cli.gen;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weft.cli.decimal.Decimals;
import dev.weft.netcdf.NcType;
import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Reads the numbers of CDL where they lie. The text must end in a byte that is no part of one.
final class NumberScanner {
  /// Enough to spell out any double exactly.
  static final int MAX_LENGTH = 1200;

  private static final int MALFORMED = -1;

  /// So many digits always fit an unsigned long.
  private static final int SAFE_DIGITS = 19;

  private static final int EXPONENT_CAP = 100_000;

  private NumberScanner() {}

  /// Whether a name can go on with `c`. A number must not be followed by such a byte.
  static boolean continuesWord(int c) {
    return switch (c) {
      case '_', '.', '@', '+', '-', '%', '\\' -> true;
      default -> isDigit(c) || isLetter(c) || c >= 0x80;
    };
  }

  /// Reads the number at `start` into `result`, and returns where it ends, or -1 if it is none.
  static int scan(byte[] text, int start, Constant result) {
    boolean negative = text[start] == '-';
    int first = negative || text[start] == '+' ? start + 1 : start;
    int end;
    if (isLetter(text[first])) {
      end = wordEnd(text, first);
      end = result.setNamed(ascii(text, first, end), negative) ? end : MALFORMED;
    } else if (text[first] == '0' && (text[first + 1] | 0x20) == 'x') {
      end = hexadecimal(text, first + 2, negative, result);
    } else {
      end = decimal(text, first, negative, result);
    }
    if (end == MALFORMED) {
      return MALFORMED;
    }
    result.setSpelling(text, start, end);
    if (continuesWord(text[end] & 0xFF)) {
      int suffixEnd = wordEnd(text, end);
      NcType type = suffixType(ascii(text, end, suffixEnd), result.isReal());
      if (type == null) {
        return MALFORMED;
      }
      result.setSuffix(type);
      end = suffixEnd;
    }
    return end - start > MAX_LENGTH ? MALFORMED : end;
  }

  /// Says why [#scan] refused what is at `start`.
  static String fault(byte[] text, int start) {
    String word = ascii(text, start, wordEnd(text, start));
    if (word.length() > MAX_LENGTH) {
      return "this number is too long; the limit is " + MAX_LENGTH + " characters";
    }
    String hint = "";
    if (word.matches("[+-]?0\\d+")) {
      hint = "; a leading 0 means octal";
    } else if (word.matches("\\d+[\\p{Alpha}_]\\w*")) {
      hint = "; a name that starts with a digit needs a backslash before it";
    }
    return "'" + word + "' is not a number" + hint;
  }

  private static int decimal(byte[] text, int first, boolean negative, Constant result) {
    long digits = 0;
    int at = first;
    for (; isDigit(text[at]); at++) {
      digits = digits * 10 + (text[at] - '0');
    }
    int wholeEnd = at;
    int decimals = 0;
    if (text[at] == '.') {
      for (at++; isDigit(text[at]); at++) {
        digits = digits * 10 + (text[at] - '0');
      }
      decimals = at - wholeEnd - 1;
    }
    int count = wholeEnd - first + decimals;
    if (count == 0 || count > MAX_LENGTH) {
      return MALFORMED;
    }
    int exponent = 0;
    if ((text[at] | 0x20) == 'e') {
      int sign = text[++at] == '-' ? -1 : 1;
      at += text[at] == '-' || text[at] == '+' ? 1 : 0;
      if (!isDigit(text[at])) {
        return MALFORMED;
      }
      for (; isDigit(text[at]); at++) {
        exponent = Math.min(exponent * 10 + (text[at] - '0'), EXPONENT_CAP);
      }
      exponent *= sign;
    }

    if (at > wholeEnd) {
      boolean fits = count <= SAFE_DIGITS || count - leadingZeros(text, first) <= SAFE_DIGITS;
      result.setReal(
          fits
              ? Decimals.toDouble(digits, exponent - decimals)
              : Double.parseDouble(ascii(text, first, at)),
          negative);
    } else if (text[first] == '0' && count > 1) {
      return anyInteger(ascii(text, first, at), 8, negative, result) ? at : MALFORMED;
    } else if (count > SAFE_DIGITS) {
      return anyInteger(ascii(text, first, at), 10, negative, result) ? at : MALFORMED;
    } else {
      result.setInteger(digits, negative, false);
    }
    return at;
  }

  private static int hexadecimal(byte[] text, int first, boolean negative, Constant result) {
    int at = first;
    while (Character.digit(text[at], 16) >= 0 && at - first <= MAX_LENGTH) {
      at++;
    }
    return anyInteger(ascii(text, first, at), 16, negative, result) ? at : MALFORMED;
  }

  private static boolean anyInteger(String digits, int radix, boolean negative, Constant result) {
    BigInteger value;
    try {
      value = new BigInteger(digits, radix);
    } catch (NumberFormatException _) {
      return false;
    }
    if (value.bitLength() <= Long.SIZE) {
      result.setInteger(value.longValue(), negative, radix != 10);
    } else if (radix == 10) {
      result.setReal(value.doubleValue(), negative);
    }
    return value.bitLength() <= Long.SIZE || radix == 10;
  }

  private static @Nullable NcType suffixType(String suffix, boolean real) {
    NcType type =
        switch (suffix.toLowerCase(Locale.ROOT)) {
          case "f" -> NcType.FLOAT;
          case "d" -> NcType.DOUBLE;
          case "l" -> real ? NcType.DOUBLE : NcType.INT;
          case "b" -> NcType.BYTE;
          case "s" -> NcType.SHORT;
          case "ll" -> NcType.INT64;
          case "ub", "bu" -> NcType.UBYTE;
          case "us", "su" -> NcType.USHORT;
          case "u", "ul", "lu" -> NcType.UINT;
          case "ull", "llu" -> NcType.UINT64;
          default -> null;
        };
    return type != null && real && !type.isFloating() ? null : type;
  }

  private static int leadingZeros(byte[] text, int first) {
    int zeros = 0;
    for (int at = first; text[at] == '0' || text[at] == '.'; at++) {
      zeros += text[at] == '0' ? 1 : 0;
    }
    return zeros;
  }

  private static int wordEnd(byte[] text, int start) {
    int at = start;
    while (continuesWord(text[at] & 0xFF)) {
      at++;
    }
    return at;
  }

  private static String ascii(byte[] text, int from, int to) {
    return new String(text, from, to - from, ISO_8859_1);
  }

  private static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isLetter(int c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
  }
}
