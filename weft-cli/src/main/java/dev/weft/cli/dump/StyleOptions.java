package dev.weft.cli.dump;

import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/// The flags that make a [Style]. Where two disagree, the later one wins.
final class StyleOptions {
  private static final int MIN_LINE_LENGTH = 10;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command = CommandSpec.create();

  private boolean rowComments;
  private boolean valueComments;
  private boolean fortranIndices;
  private Precision precision = Precision.DEFAULT;
  private Style.Times times = Style.Times.NUMBERS;

  @Option(names = "-l", paramLabel = "LENGTH", description = "Line length for data. Default: 80.")
  private int lineLength = 80;

  @Option(
      names = "-p",
      paramLabel = "F[,D]",
      description = "Significant digits of floats and doubles. Default: 7,15. 9,17 loses nothing.")
  void precision(String text) {
    try {
      precision = Precision.parse(text);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), "-p: " + e.getMessage(), e);
    }
  }

  @Option(
      names = "-b",
      paramLabel = "c|f",
      description = "Put C or Fortran indices in a comment before each row.")
  void commentRows(String language) {
    rowComments = true;
    fortranIndices = isFortran("-b", language);
  }

  @Option(
      names = "-f",
      paramLabel = "c|f",
      description = "Print one value per line, with its C or Fortran indices.")
  void commentValues(String language) {
    valueComments = true;
    fortranIndices = isFortran("-f", language);
  }

  @Option(names = "-t", description = "Print times as dates.")
  void dates(boolean given) {
    times = given ? Style.Times.DATES : times;
  }

  @Option(names = "-i", description = "Print times as dates, with a T before the time of day.")
  void isoDates(boolean given) {
    times = given ? Style.Times.ISO_DATES : times;
  }

  Style style() {
    if (lineLength < MIN_LINE_LENGTH) {
      throw new ParameterException(
          command.commandLine(),
          "-l: %d is too short for a line; the least is %d".formatted(lineLength, MIN_LINE_LENGTH));
    }
    return new Style(lineLength, precision, times, rowComments, valueComments, fortranIndices);
  }

  private boolean isFortran(String flag, String language) {
    String lower = language.toLowerCase(Locale.ROOT);
    if (!lower.startsWith("c") && !lower.startsWith("f")) {
      throw new ParameterException(
          command.commandLine(), "%s: '%s' is neither c nor f".formatted(flag, language));
    }
    return lower.startsWith("f");
  }
}
