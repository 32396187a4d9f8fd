package dev.weft.cli.dump;

import dev.weft.cli.dump.CfCalendar.Moment;
import dev.weft.netcdf.NcVariable;
import java.util.Locale;
import java.util.Optional;

/// Turns the values of a time variable into dates.
///
/// `ncdump` counts in hours held as doubles, and their rounding shows in the microseconds that it
/// prints. So the order of the floating-point operations here is part of the output format.
final class TimeAxis {
  private static final Moment JULIAN_END = new Moment(1582, 10, 5, 0);
  private static final Moment GREGORIAN_START = new Moment(1582, 10, 15, 0);

  /// What the standard calendar's hours are counted from while they are added.
  private static final Moment PIVOT = new Moment(1979, 1, 1, 0);

  /// Over five million years. Values beyond are markers of some kind, and not times.
  private static final double MAX_HOURS = 24.0 * Integer.MAX_VALUE;

  private final TimeUnits units;
  private final CfCalendar calendar;
  private final Kind kind;

  private enum Kind {
    UNIFORM,
    JULIAN_THEN_GREGORIAN,
    WITHOUT_YEARS
  }

  private TimeAxis(TimeUnits units, CfCalendar calendar, Kind kind) {
    this.units = units;
    this.calendar = calendar;
    this.kind = kind;
  }

  /// The axis that the variable's `units` and `calendar` describe, if they describe one.
  static Optional<TimeAxis> of(NcVariable variable) {
    String name = Values.text(variable, "calendar").orElse("").toLowerCase(Locale.ROOT);
    CfCalendar calendar = CfCalendar.GREGORIAN;
    Kind kind = Kind.UNIFORM;
    switch (fullCalendarName(name)) {
      case "proleptic_gregorian" -> {}
      case "noleap", "no_leap", "365_day" -> calendar = CfCalendar.NO_LEAP;
      case "allleap", "all_leap", "366_day" -> calendar = CfCalendar.ALL_LEAP;
      case "360_day" -> calendar = CfCalendar.THIRTY_DAY_MONTHS;
      case "julian" -> calendar = CfCalendar.JULIAN;
      case "none" -> {
        calendar = CfCalendar.NO_LEAP;
        kind = Kind.WITHOUT_YEARS;
      }
      default -> kind = Kind.JULIAN_THEN_GREGORIAN;
    }
    Optional<TimeUnits> units =
        TimeUnits.parse(Values.text(variable, "units").orElse(""), kind != Kind.WITHOUT_YEARS);
    return units.isEmpty()
        ? Optional.empty()
        : Optional.of(new TimeAxis(units.get(), calendar, kind));
  }

  /// The start of a name stands for the first calendar that has it, so `360` is `360_day`.
  private static String fullCalendarName(String start) {
    String[] names = {
      "gregorian",
      "proleptic_gregorian",
      "noleap",
      "no_leap",
      "365_day",
      "allleap",
      "all_leap",
      "366_day",
      "360_day",
      "julian",
      "none"
    };
    for (String name : names) {
      if (name.startsWith(start)) {
        return name;
      }
    }
    return start;
  }

  boolean hasYears() {
    return kind != Kind.WITHOUT_YEARS;
  }

  /// Whether its moments are real dates, and not only what `ncdump` makes of them.
  boolean hasDates() {
    return hasYears() && units.understood();
  }

  /// The value of one second.
  double second() {
    return 1 / (3600 * units.unit().hours(1));
  }

  /// As [#moment], but months count from the origin's day, and so do their fractions.
  Optional<Moment> exactMoment(double value) {
    if (units.unit().months() == 0) {
      return moment(value);
    }
    double months = value * units.unit().months();
    long whole = (long) Math.floor(months);
    return moment(value)
        .map(_ -> {
          double start = hoursAfterMonths(whole);
          return calendar.moment(start + (months - whole) * (hoursAfterMonths(whole + 1) - start));
        });
  }

  private double hoursAfterMonths(long count) {
    Moment origin = units.origin();
    return calendar.hours(monthsAfter(origin, count, origin.day(), origin.hour()));
  }

  /// The moment that a finite `value` stands for, unless it is too far away to be one.
  Optional<Moment> moment(double value) {
    double hours = units.unit().hours(value);
    if (Math.abs(calendar.hours(units.origin()) + hours) >= MAX_HOURS) {
      return Optional.empty();
    }
    if (units.unit().months() > 0) {
      return Optional.of(afterMonths(value));
    }
    return Optional.of(
        kind == Kind.JULIAN_THEN_GREGORIAN
            ? acrossTheReform(hours)
            : calendar.moment(calendar.hours(units.origin()) + hours));
  }

  /// Only whole months count, and any value but zero lands on the first of one.
  private Moment afterMonths(double value) {
    if (value == 0) {
      return units.origin();
    }
    Moment origin = calendar.moment(calendar.hours(units.origin()));
    long months = (long) (units.unit().months() * value + Math.copySign(1e-10, value));
    return monthsAfter(origin, months, 1, 0);
  }

  /// A day and an hour in the month that is `count` after that of `start`.
  private static Moment monthsAfter(Moment start, long count, int day, double hour) {
    long months = count + start.month() - 1;
    return new Moment(
        start.year() + Math.floorDiv(months, 12), Math.floorMod(months, 12) + 1, day, hour);
  }

  private Moment acrossTheReform(double hours) {
    Moment origin = units.origin();
    if (origin.isBefore(GREGORIAN_START)) {
      double toReform = between(CfCalendar.JULIAN, origin, JULIAN_END);
      return hours <= toReform
          ? after(CfCalendar.JULIAN, origin, hours)
          : after(CfCalendar.GREGORIAN, GREGORIAN_START, hours - toReform);
    }
    double toReform = between(CfCalendar.GREGORIAN, origin, GREGORIAN_START);
    return hours > toReform
        ? after(CfCalendar.GREGORIAN, origin, hours)
        : after(CfCalendar.JULIAN, JULIAN_END, hours - toReform);
  }

  private static double between(CfCalendar calendar, Moment from, Moment to) {
    return sincePivot(calendar, to) - sincePivot(calendar, from);
  }

  private static Moment after(CfCalendar calendar, Moment start, double hours) {
    return calendar.moment(calendar.hours(PIVOT) + (sincePivot(calendar, start) + hours));
  }

  private static double sincePivot(CfCalendar calendar, Moment moment) {
    return calendar.hours(moment) - calendar.hours(PIVOT);
  }
}
