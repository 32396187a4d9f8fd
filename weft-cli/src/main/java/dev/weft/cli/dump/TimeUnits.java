package dev.weft.cli.dump;

import dev.weft.cli.dump.CfCalendar.Moment;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Units of time such as `days since 2000-01-01 12:00`, read as `ncdump` reads it.
///
/// @param understood whether the origin is what the text says, and not a guess from its start
record TimeUnits(Unit unit, Moment origin, boolean understood) {
  /// A date in ISO order, and perhaps a time and its zone.
  private static final Pattern WELL_FORMED =
      Pattern.compile(
          "(?:-?\\d{1,4}-(?:0?[1-9]|1[0-2])-(?:0?[1-9]|[12]\\d|3[01])|\\d{4}(?:-(?:0?[1-9]|1[0-2]))?)"
              + "(?:[T\\s]+(?:[01]?\\d|2[0-3])(?::[0-5]?\\d(?::[0-5]?\\d(?:\\.\\d*)?)?)?(?:\\s*[-+\\s]\\d[\\d:]*)?)?"
              + "\\s*(?:Z|UTC|GMT)?[\\s\\x00]*");

  private static final Pattern SINCE =
      Pattern.compile("\\s*+(\\S++)\\s*+since\\s*+([^T\\s]++)[T\\s]*+(\\S*+)");

  /// Year, month, day, hour, minute and second. Whatever follows the last that fits is ignored.
  private static final Pattern ORIGIN =
      Pattern.compile(
          "#(?:-#(?:-#(?:#(?::#(?::\\s*+([+-]?(?:\\d++\\.?\\d*+|\\.\\d++)))?)?)?)?)?"
              .replace("#", "\\s*+([+-]?\\d{1,9}+)"));

  enum Unit {
    SECOND("sec", "s", 0),
    MINUTE("min", "mn", 0),
    HOUR("hour", "hr", 0),
    DAY("day", "dy", 0),
    WEEK("week", "wk", 0),
    MONTH("month", "mo", 1),
    SEASON("season", "season", 3),
    YEAR("year", "yr", 12);

    private final String prefix;
    private final String abbreviation;
    private final int months;

    Unit(String prefix, String abbreviation, int months) {
      this.prefix = prefix;
      this.abbreviation = abbreviation;
      this.months = months;
    }

    /// The length in months, or 0 for a unit of fixed length.
    int months() {
      return months;
    }

    /// So many of this unit in hours; at most, for those that are made of months.
    double hours(double count) {
      return switch (this) {
        case SECOND -> count / 3600;
        case MINUTE -> count / 60;
        case HOUR -> count;
        case DAY -> count * 24;
        case WEEK -> count * 168;
        case MONTH, SEASON, YEAR -> count * months * 31 * 24;
      };
    }
  }

  /// Reads `text`, whose origin starts with the month if the calendar has no years.
  static Optional<TimeUnits> parse(String text, boolean hasYears) {
    Matcher since = SINCE.matcher(text);
    if (!since.lookingAt()) {
      return Optional.empty();
    }
    String word = since.group(1).toLowerCase(Locale.ROOT);
    for (Unit unit : Unit.values()) {
      boolean named = word.startsWith(unit.prefix) || word.equals(unit.abbreviation);
      if (named && (hasYears || unit != Unit.YEAR)) {
        String origin = since.group(2) + " " + since.group(3);
        boolean understood = WELL_FORMED.matcher(text.substring(since.start(2))).matches();
        return Optional.of(
            new TimeUnits(unit, origin(hasYears ? origin : "1970-" + origin), understood));
      }
    }
    return Optional.empty();
  }

  private static Moment origin(String text) {
    Matcher fields = ORIGIN.matcher(text);
    if (!fields.lookingAt()) {
      return new Moment(0, 1, 1, 0);
    }
    double[] largest = {23, 59, 60};
    double[] perHour = {1, 60, 3600};
    double hour = 0;
    for (int i = 0; i < largest.length; i++) {
      double field = field(fields, 4 + i, -1);
      if (field < 0 || field > largest[i]) {
        break;
      }
      hour += field / perHour[i];
    }
    return new Moment(
        (long) field(fields, 1, 0), (int) field(fields, 2, 1), (int) field(fields, 3, 1), hour);
  }

  private static double field(Matcher fields, int group, int ifAbsent) {
    String text = fields.group(group);
    return text == null ? ifAbsent : Double.parseDouble(text);
  }
}
