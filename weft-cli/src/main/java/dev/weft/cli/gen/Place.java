package dev.weft.cli.gen;

import java.util.regex.Pattern;

/// A spot in CDL text.
///
/// @param line counted from 1
/// @param column counted in characters from 1
/// @param before the line up to the spot, or the end of that if it is long
/// @param after the rest of the line, or the start of that if it is long
record Place(String file, long line, long column, String before, String after) {
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Z}\\p{Cf}&&[^ ]]");

  CdlException error(String message) {
    return new CdlException(describe(message));
  }

  /// Runs a step that the library may refuse, and reports the refusal as a fault at this place.
  void attempt(Runnable step) throws CdlException {
    try {
      step.run();
    } catch (IllegalArgumentException refusal) {
      throw error(String.valueOf(refusal.getMessage()));
    }
  }

  /// The message after the file, line and column, then the line, and a caret under the spot.
  String describe(String message) {
    return "%s:%d:%d: %s\n%s\n%s^"
        .formatted(
            file,
            line,
            column,
            printable(nameInvisibles(message)),
            printable(before + after),
            before.replaceAll("[^\t]", " "));
  }

  /// Text pasted from a web page has no-break spaces, which CDL takes for parts of names.
  private static String nameInvisibles(String message) {
    return INVISIBLE
        .matcher(message)
        .replaceAll(found -> "<" + Character.getName(found.group().codePointAt(0)) + ">");
  }

  /// The text is not ours, so keep it from steering the terminal.
  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\t]]", "?");
  }
}
