package dev.weft.cli.dump;

import dev.weft.netcdf.NcType;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A `C_format` attribute: a `printf` format with one conversion, and any text around it.
final class CFormat implements ValueFormat {
  /// Longer attributes are not formats to `ncdump`.
  private static final int MAX_LENGTH = 99;

  private static final Pattern SYNTAX =
      Pattern.compile(
          "(?<before>(?:[^%]|%%)*+)%(?<flags>[-+ #0']*+)(?<width>\\d{0,2})"
              + "(?:\\.(?<precision>\\d{0,2}))?(?<size>hh|h|ll|[lqjzt]|)"
              + "(?<conversion>[diuoxXceEfFgG])(?<after>(?:[^%]|%%)*+)");

  private final NcType type;
  private final String before;
  private final String after;
  private final String flags;
  private final int width;
  private final int precision; // -1 if absent
  private final int argumentBits;
  private final char conversion;

  private CFormat(NcType type, Matcher parts) {
    this.type = type;
    before = parts.group("before").replace("%%", "%");
    after = parts.group("after").replace("%%", "%");
    flags = parts.group("flags");
    width = Integer.parseInt("0" + parts.group("width"));
    String digits = parts.group("precision");
    precision = digits == null ? -1 : Integer.parseInt("0" + digits);
    conversion = parts.group("conversion").charAt(0);
    argumentBits =
        switch (parts.group("size")) {
          case "hh" -> 8;
          case "h" -> 16;
          case "" -> 32;
          default -> 64;
        };
  }

  /// The format, unless it is not one for a single value of `type`. C leaves such cases undefined.
  static Optional<ValueFormat> parse(String format, NcType type) {
    if (format.length() > MAX_LENGTH) {
      return Optional.empty();
    }
    Matcher parts = SYNTAX.matcher(format);
    if (!parts.matches() || "eEfFgG".contains(parts.group("conversion")) != type.isFloating()) {
      return Optional.empty();
    }
    return Optional.of(new CFormat(type, parts));
  }

  @Override
  public int write(byte[] out, int at, long wide) {
    double real = Values.toDouble(type, wide);
    if (!Double.isFinite(real)) {
      return ValueFormat.writeNonFinite(out, at, real, type);
    }
    if (conversion == 'c') {
      String padding = " ".repeat(Math.max(0, width - 1));
      at = Text.put(out, at, has('-') ? before : before + padding);
      out[at] = (byte) wide;
      return Text.put(out, at + 1, has('-') ? padding + after : after);
    }
    String number =
        type.isFloating()
            ? pad(sign(Math.copySign(1, real) < 0), real(Math.abs(real)), true)
            : integer(type == NcType.CHAR ? (byte) wide : wide);
    if (Character.isUpperCase(conversion)) {
      number = number.toUpperCase(Locale.ROOT);
    }
    return Text.put(out, at, before + number + after);
  }

  private String real(double size) {
    int digits = precision < 0 ? 6 : precision;
    return switch (conversion) {
      case 'f', 'F' -> RealNotation.fixed(size, digits, has('#'));
      case 'e', 'E' -> RealNotation.scientific(size, digits, has('#'));
      default -> RealNotation.general(size, Math.max(digits, 1), has('#'), has('#'));
    };
  }

  private String integer(long value) {
    int unused = 64 - argumentBits;
    boolean signed = conversion == 'd' || conversion == 'i';
    long argument = signed ? value << unused >> unused : value << unused >>> unused;
    int radix = conversion == 'o' ? 8 : conversion == 'x' || conversion == 'X' ? 16 : 10;
    String digits =
        argument == 0 && precision == 0
            ? ""
            : Long.toUnsignedString(signed && argument < 0 ? -argument : argument, radix);
    digits = RealNotation.zeroPadded(digits, precision);
    String prefix = signed ? sign(argument < 0) : "";
    if (has('#') && radix == 16 && argument != 0) {
      prefix = "0x";
    } else if (has('#') && radix == 8 && !digits.startsWith("0")) {
      prefix = "0";
    }
    return pad(prefix, digits, precision < 0);
  }

  private String sign(boolean negative) {
    return negative ? "-" : has('+') ? "+" : has(' ') ? " " : "";
  }

  private String pad(String prefix, String digits, boolean zerosAllowed) {
    int missing = Math.max(0, width - prefix.length() - digits.length());
    if (has('-')) {
      return prefix + digits + " ".repeat(missing);
    }
    return has('0') && zerosAllowed
        ? prefix + "0".repeat(missing) + digits
        : " ".repeat(missing) + prefix + digits;
  }

  private boolean has(char flag) {
    return flags.indexOf(flag) >= 0;
  }
}
