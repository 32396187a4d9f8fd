package dev.weft.cli.gen;

import java.io.IOException;

/// A word and where it stands, for faults that show only once the lexer has moved on.
record Name(String text, Place place) {
  static Name read(Lexer lexer) throws IOException {
    Place place = lexer.place();
    return new Name(lexer.name(), place);
  }
}
