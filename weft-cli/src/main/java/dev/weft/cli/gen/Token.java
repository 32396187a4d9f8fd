package dev.weft.cli.gen;

/// The kinds of token in CDL. Keywords are plain words, so that any of them can be a name.
enum Token {
  WORD("a name"),
  /// A number, or a character in single quotes.
  CONSTANT("a number"),
  STRING("a string"),
  COMMA("','"),
  SEMICOLON("';'"),
  COLON("':'"),
  EQUALS("'='"),
  OPEN_PARENTHESIS("'('"),
  CLOSE_PARENTHESIS("')'"),
  OPEN_BRACE("'{'"),
  CLOSE_BRACE("'}'"),
  END("the end of the text");

  private final String description;

  Token(String description) {
    this.description = description;
  }

  String description() {
    return description;
  }
}
