package dev.weft.cli.gen;

import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

/// Reads the data of one variable, from the `=` to after the `;`. Fill values complete the
/// variable, or its last record.
final class ValueList {
  private final Lexer lexer;
  private final Numbers numbers;
  private final NcVariable variable;
  private final Destination destination;
  private final String owner;
  private final Supplier<Place> here;

  /// The elements of the variable, or of one record of it.
  private final long size;

  private final long capacity;

  /// What each string is padded to a multiple of.
  private final long rowLength;

  private long count;

  /// The last string, if it ended in a newline and so may go on in the next.
  private boolean stringOpen;

  private long stringStart;
  private long stringColumn;
  private boolean stringCommented;
  private boolean stringStartsLine;
  private long previousLine;

  ValueList(Lexer lexer, Numbers numbers, NcVariable variable, Destination destination)
      throws CdlException {
    this.lexer = lexer;
    this.numbers = numbers;
    this.variable = variable;
    this.destination = destination;
    owner = "variable '" + variable.name() + "'";
    here = lexer::place;
    List<NcDimension> dimensions = variable.dimensions();
    try {
      size =
          dimensions.stream()
              .filter(dimension -> !dimension.unlimited())
              .mapToLong(NcDimension::length)
              .reduce(1, Math::multiplyExact);
    } catch (ArithmeticException _) {
      throw lexer.place().error(owner + " has more than " + Long.MAX_VALUE + " elements");
    }
    capacity = variable.isRecord() ? Long.MAX_VALUE / size * size : size;
    rowLength = dimensions.size() < 2 ? 1 : dimensions.getLast().length();
  }

  void parse() throws IOException {
    previousLine = lexer.line();
    lexer.expect(Token.EQUALS);
    if (lexer.accept(Token.SEMICOLON)) {
      return;
    }
    destination.begin(variable);
    if (variable.type() == NcType.CHAR) {
      text();
    } else {
      numeric();
    }
    lexer.endList();
    padToMultipleOf(size);
    destination.end();
  }

  private void numeric() throws IOException {
    NcType type = variable.type();
    long fill = variable.fillBits();
    do {
      add(isFillMarker() ? fill : numbers.bits(numbers.current(), type, owner, here));
      lexer.advance();
    } while (lexer.accept(Token.COMMA));
  }

  private void text() throws IOException {
    do {
      if (!continuesString()) {
        closeString();
        startString();
      }
      if (lexer.token() == Token.STRING) {
        string();
      } else if (isFillMarker()) {
        stringOpen = true;
        closeString();
      } else {
        add(numbers.character(owner));
      }
      lexer.advance();
      previousLine = lexer.line();
    } while (lexer.accept(Token.COMMA));
    closeString();
  }

  private void startString() {
    stringStart = count;
    stringColumn = lexer.column();
    stringCommented = lexer.commented();
    stringStartsLine = lexer.line() > previousLine;
  }

  private void string() throws IOException {
    int last = Lexer.END_OF_STRING;
    for (int c = lexer.stringByte(); c != Lexer.END_OF_STRING; c = lexer.stringByte()) {
      add(c);
      last = c;
    }
    stringOpen = true;
    if (last != '\n') {
      closeString();
    }
  }

  /// `ncdump` breaks a string after each newline, and only its layout tells the rest from a new
  /// row: the rest is on the next line, indented unlike its row unless a comment leads the row.
  private boolean continuesString() {
    if (!stringOpen || lexer.token() != Token.STRING) {
      return false;
    }
    return variable.dimensions().size() < 2
        || (stringStartsLine
            && lexer.line() == previousLine + 1
            && !lexer.commented()
            && (stringCommented || lexer.column() != stringColumn));
  }

  /// Pads the string to the end of its row. An empty one still takes a row.
  private void closeString() throws IOException {
    if (stringOpen) {
      stringOpen = false;
      if (count == stringStart) {
        add(variable.fillBits());
      }
      padToMultipleOf(rowLength);
    }
  }

  private boolean isFillMarker() {
    return lexer.token() == Token.WORD && lexer.word().equals("_");
  }

  private void add(long bits) throws IOException {
    if (count == capacity) {
      throw lexer.place().error("too much data for %s, which holds %d".formatted(owner, capacity));
    }
    destination.add(bits);
    count++;
  }

  private void padToMultipleOf(long length) throws IOException {
    long missing = Math.floorMod(-count, length);
    destination.addFill(missing);
    count += missing;
  }
}
