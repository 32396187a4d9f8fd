package dev.weft.cli.gen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.netcdf.NcType;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;

/// Takes the numbers of attributes and data from the lexer, and checks them against their types.
final class Numbers {
  private final Lexer lexer;
  private final Consumer<String> warnings;
  private boolean warned;

  Numbers(Lexer lexer, Consumer<String> warnings) {
    this.lexer = lexer;
    this.warnings = warnings;
  }

  /// The number that the current token stands for, which may be a word or a string.
  Constant current() throws IOException {
    Token token = lexer.token();
    if (token == Token.CONSTANT
        || (token == Token.WORD && lexer.constant().setNamed(lexer.word(), false))) {
      return lexer.constant();
    }
    if (token != Token.STRING) {
      throw lexer.unexpected("a value");
    }
    byte[] text = new byte[NumberScanner.MAX_LENGTH];
    int length = 0;
    for (int c; length < text.length && (c = lexer.stringByte()) != Lexer.END_OF_STRING; ) {
      text[length++] = (byte) c;
    }
    if (length == text.length
        || NumberScanner.scan(Arrays.copyOf(text, length + 1), 0, lexer.constant()) != length) {
      String start = new String(text, 0, Math.min(length, 40), UTF_8);
      throw lexer.place().error("expected a number but found the string \"" + start + "\"");
    }
    return lexer.constant();
  }

  /// The current token as a byte of text.
  int character(String owner) throws CdlException {
    if (lexer.token() != Token.CONSTANT || !lexer.constant().isByte()) {
      throw lexer.unexpected("text in quotes for " + owner);
    }
    return (int) bits(lexer.constant(), NcType.CHAR, owner, lexer::place);
  }

  /// The bits of `value` as a `type`.
  ///
  /// @param owner what the value belongs to, such as `variable 'x'`
  long bits(Constant value, NcType type, String owner, Supplier<Place> place) throws CdlException {
    if (!value.fits(type)) {
      String message =
          "%s: %s does not fit the type %s, which holds %s"
              .formatted(owner, value, type.cdlName(), range(type));
      throw place.get().error(message);
    }
    long bits = value.bits(type);
    if (value.isBelowZero() && type.isUnsigned() && !warned) {
      warned = true;
      String stored = Long.toUnsignedString(type.toLong(bits));
      String message =
          "warning: %s: %s becomes the %s %s; other negative values of unsigned types wrap too"
              .formatted(owner, value, type.cdlName(), stored);
      warnings.accept(place.get().describe(message));
    }
    return bits;
  }

  private static String range(NcType type) {
    long signBit = 1L << (type.size() * Byte.SIZE - 1);
    return switch (type) {
      case FLOAT -> "up to 3.402823e+38";
      case DOUBLE -> "up to 1.797693e+308";
      case BYTE, CHAR -> "-128 to 255";
      case SHORT, INT, INT64 -> -signBit + " to " + (signBit - 1);
      case UBYTE, USHORT, UINT, UINT64 -> "0 to " + Long.toUnsignedString(2 * signBit - 1);
    };
  }
}
