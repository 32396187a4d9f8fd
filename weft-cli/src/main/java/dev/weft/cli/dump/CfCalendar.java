package dev.weft.cli.dump;

/// The calendars of the CF conventions that keep one rule for all time. Each has a year 0.
enum CfCalendar {
  GREGORIAN(365.2425),
  JULIAN(365.25),
  NO_LEAP(365),
  ALL_LEAP(366),
  THIRTY_DAY_MONTHS(360);

  private static final int[] DAYS_BEFORE_MONTH = {
    0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334
  };
  private static final int EPOCH_YEAR = 1970;

  private final double meanYear;

  CfCalendar(double meanYear) {
    this.meanYear = meanYear;
  }

  /// A date and the hours since its midnight.
  record Moment(long year, int month, int day, double hour) {
    boolean isBefore(Moment midnight) {
      if (year != midnight.year) {
        return year < midnight.year;
      }
      return month != midnight.month ? month < midnight.month : day < midnight.day;
    }
  }

  /// The hours from the start of 1970 to `moment`. A month that does not exist counts as January.
  double hours(Moment moment) {
    int month = moment.month() >= 1 && moment.month() <= 12 ? moment.month() : 1;
    return (firstDay(moment.year(), month) + moment.day() - 1) * 24.0 + moment.hour();
  }

  /// The inverse of [#hours].
  Moment moment(double hours) {
    long day = (long) Math.floor(hours / 24);
    double hour = hours - day * 24.0;
    if (hour >= 24) {
      day++;
      hour -= 24;
    }
    long year = EPOCH_YEAR + (long) Math.floor(day / meanYear) + 1;
    while (firstDay(year, 1) > day) {
      year--;
    }
    int month = (int) Math.min(12, (day - firstDay(year, 1)) / 29 + 1);
    while (firstDay(year, month) > day) {
      month--;
    }
    return new Moment(year, month, (int) (day - firstDay(year, month)) + 1, hour);
  }

  /// The days from the start of 1970 to the start of a month.
  private long firstDay(long year, int month) {
    if (this == THIRTY_DAY_MONTHS) {
      return 360 * (year - EPOCH_YEAR) + 30L * (month - 1);
    }
    long leapDays = leapYearsUpTo(month > 2 ? year : year - 1) - leapYearsUpTo(EPOCH_YEAR - 1);
    return 365 * (year - EPOCH_YEAR) + leapDays + DAYS_BEFORE_MONTH[month - 1];
  }

  private long leapYearsUpTo(long year) {
    return switch (this) {
      case GREGORIAN ->
          Math.floorDiv(year, 4) - Math.floorDiv(year, 100) + Math.floorDiv(year, 400);
      case JULIAN -> Math.floorDiv(year, 4);
      case ALL_LEAP -> year;
      case NO_LEAP, THIRTY_DAY_MONTHS -> 0;
    };
  }
}
