package dev.weft.cli.gen;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.text.Normalizer;

/// Cuts CDL into tokens, and stands on one at a time. It keeps nothing that grows with the text: a
/// string is handed out byte by byte.
final class Lexer {
  static final int END_OF_STRING = -1;

  /// More than any name or file name can have, even before it is normalised.
  private static final int MAX_WORD_BYTES = 1024;

  private final Source source;
  private final Constant constant = new Constant();
  private final ByteBuffer spelling = ByteBuffer.allocate(MAX_WORD_BYTES);
  private Token token = Token.END;
  private String word = "";
  private boolean spaced;
  private boolean commented;

  Lexer(Source source) {
    this.source = source;
  }

  Token token() {
    return token;
  }

  /// The text of a [Token#WORD], without escapes and in the form NFC.
  String word() {
    return word;
  }

  /// The value of a [Token#CONSTANT]. It changes with the next token.
  Constant constant() {
    return constant;
  }

  /// Whether white space or a comment stands before this token.
  boolean spaced() {
    return spaced;
  }

  /// Whether a comment stands before this token.
  boolean commented() {
    return commented;
  }

  long line() {
    return source.markedLine();
  }

  long column() {
    return source.markedColumn();
  }

  Place place() {
    return source.marked();
  }

  /// Moves to the next token. A string must have been read to its end.
  void advance() throws IOException {
    int c = skipSpace();
    token =
        switch (c) {
          case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '-', '+', '.' -> number();
          case ',' -> single(Token.COMMA);
          case ';' -> single(Token.SEMICOLON);
          case ':' -> single(Token.COLON);
          case '=' -> single(Token.EQUALS);
          case '(' -> single(Token.OPEN_PARENTHESIS);
          case ')' -> single(Token.CLOSE_PARENTHESIS);
          case '{' -> single(Token.OPEN_BRACE);
          case '}' -> single(Token.CLOSE_BRACE);
          case '"' -> single(Token.STRING);
          case '\'' -> character();
          case '/' -> rootedWord();
          case Source.END -> Token.END;
          default -> word(c);
        };
  }

  /// Moves on if this token is `expected`, and says whether it was.
  boolean accept(Token expected) throws IOException {
    boolean found = token == expected;
    if (found) {
      advance();
    }
    return found;
  }

  void expect(Token expected) throws IOException {
    if (!accept(expected)) {
      throw unexpected(expected.description());
    }
  }

  /// Moves past the semicolon after a list.
  void endList() throws IOException {
    if (!accept(Token.SEMICOLON)) {
      throw unexpected("',' or ';'");
    }
  }

  /// Returns this token as a name, and moves on.
  String name() throws IOException {
    if (token == Token.CONSTANT) {
      throw unexpected("a name (one that starts with a digit needs a backslash before it)");
    }
    String name = word;
    expect(Token.WORD);
    return name;
  }

  CdlException unexpected(String expected) {
    String found = token == Token.WORD ? "'" + word + "'" : token.description();
    return place().error("expected " + expected + " but found " + found);
  }

  /// Reads `netcdf NAME {` and returns the name, which follows none of the rules for other names.
  String opening() throws IOException {
    int first = skipSpace();
    if (first == 0xFF || first == 0xFE) {
      throw place().error("the text is not UTF-8; save it as UTF-8");
    }
    if (first == Source.END
        || !new String(source.window(), source.position(), 6, UTF_8).equalsIgnoreCase("netcdf")) {
      throw place().error("expected CDL text, which starts with 'netcdf NAME {'");
    }
    source.skip("netcdf".length());
    spelling.clear();
    for (int c = skipSpace(); c != '{' && c != ';' && c != Source.END; c = skipSpace()) {
      spell(source.take() == '\\' ? source.take() : c);
    }
    String name = new String(spelling.array(), 0, spelling.position(), UTF_8);
    advance();
    expect(Token.OPEN_BRACE);
    return name;
  }

  /// The next byte of this [Token#STRING], or [#END_OF_STRING] once.
  int stringByte() throws IOException {
    int c = source.take();
    return switch (c) {
      case '"' -> END_OF_STRING;
      case '\\' -> escape();
      case Source.END -> throw place().error("this string is never closed");
      default -> c;
    };
  }

  /// Marks and returns the first byte after any white space and comments.
  private int skipSpace() throws IOException {
    spaced = false;
    commented = false;
    while (true) {
      int c = source.peek();
      if (c == ' ' || (c >= '\t' && c <= '\r')) {
        source.take();
      } else if (c == '/' && (source.peekSecond() == '/' || source.peekSecond() == '*')) {
        skipComment();
        commented = true;
      } else {
        source.mark();
        return c;
      }
      spaced = true;
    }
  }

  private void skipComment() throws IOException {
    source.mark();
    boolean block = source.peekSecond() == '*';
    source.skip(2);
    for (int previous = 0, c = source.take(); ; previous = c, c = source.take()) {
      if (block ? previous == '*' && c == '/' : c == '\n' || c == Source.END) {
        return;
      }
      if (c == Source.END) {
        throw place().error("this comment is never closed");
      }
    }
  }

  private Token single(Token kind) {
    source.skip(1);
    return kind;
  }

  private Token number() throws CdlException {
    int start = source.position();
    int end = NumberScanner.scan(source.window(), start, constant);
    if (end < 0) {
      throw place().error(NumberScanner.fault(source.window(), start));
    }
    source.skip(end - start);
    return Token.CONSTANT;
  }

  private Token character() throws IOException {
    source.skip(1);
    int c = source.take();
    constant.setCharacter(c == '\\' ? escape() : c);
    if (source.take() != '\'') {
      throw place().error("single quotes hold one byte; put text in double quotes");
    }
    return Token.CONSTANT;
  }

  private int escape() throws IOException {
    int c = source.peek();
    if (c >= '0' && c <= '7') {
      return escapedNumber(8, 3);
    }
    c = source.take();
    return switch (c) {
      case 'a' -> 7;
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'v' -> 11;
      case 'x', 'X' -> Character.digit(source.peek(), 16) < 0 ? c : escapedNumber(16, 2);
      case Source.END -> throw place().error("this quote is never closed");
      default -> c;
    };
  }

  private int escapedNumber(int radix, int mostDigits) throws IOException {
    int value = 0;
    for (int i = 0; i < mostDigits && Character.digit(source.peek(), radix) >= 0; i++) {
      value = value * radix + Character.digit(source.take(), radix);
    }
    if (value > 0xFF) {
      throw place()
          .error("the escape \\%o does not fit a byte; the last is \\377".formatted(value));
    }
    return value;
  }

  /// A name after a slash, which stands for the root group: the only one in a classic file.
  private Token rootedWord() throws IOException {
    if (!NumberScanner.continuesWord(source.peekSecond())) {
      throw place().error("unexpected character '/'");
    }
    source.skip(1);
    return word(source.peek());
  }

  private Token word(int first) throws IOException {
    if (first == '_' && !NumberScanner.continuesWord(source.peekSecond())) {
      word = "_"; // the commonest word by far
      return single(Token.WORD);
    }
    if (!NumberScanner.continuesWord(first)) {
      String shown = Character.isISOControl(first) ? "\\%03o" : "%c";
      throw place().error("unexpected character '" + shown.formatted(first) + "'");
    }
    spelling.clear();
    boolean ascii = true;
    while (NumberScanner.continuesWord(source.peek())) {
      int c = source.take();
      c = c == '\\' ? source.take() : c;
      ascii &= c >= 0 && c < 0x80;
      spell(c);
    }
    word = ascii ? new String(spelling.array(), 0, spelling.position(), UTF_8) : decodeWord();
    return Token.WORD;
  }

  private String decodeWord() throws CdlException {
    try {
      return Normalizer.normalize(UTF_8.newDecoder().decode(spelling.flip()), Normalizer.Form.NFC);
    } catch (CharacterCodingException _) {
      throw place().error("this name is not UTF-8; save the text as UTF-8");
    }
  }

  private void spell(int c) throws CdlException {
    if (!spelling.hasRemaining()) {
      throw place().error("this name is too long; the limit is 256 bytes");
    }
    spelling.put((byte) c);
  }
}
