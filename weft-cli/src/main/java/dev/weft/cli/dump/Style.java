package dev.weft.cli.dump;

/// How the user wants values laid out.
///
/// @param rowComments whether a comment with its indices precedes each row
/// @param valueComments whether each value gets its own line and such a comment
/// @param fortranIndices whether those indices are reversed and start at 1
record Style(
    int lineLength,
    Precision precision,
    Times times,
    boolean rowComments,
    boolean valueComments,
    boolean fortranIndices) {

  enum Times {
    NUMBERS,
    DATES,
    ISO_DATES;

    char separator() {
      return this == ISO_DATES ? 'T' : ' ';
    }
  }
}
