package dev.weft.cli.plot;

import dev.weft.cli.dump.Dates;
import dev.weft.cli.dump.Dates.Date;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jfree.data.Range;

/// Ticks at the starts of years, months, days or round times of day.
///
/// They are found by bisection, which works for any calendar and any unit of time.
final class DateTicks implements Ticks {
  private static final int DAY = 86_400;
  private static final double MONTH = 30.5 * DAY;
  private static final int[] ROUND_SECONDS = {
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200
  };
  private static final int[] ROUND_DAYS = {1, 2, 5, 10, 15};
  private static final int[] ROUND_MONTHS = {1, 2, 3, 6};
  private static final int BISECTIONS = 48;

  private final Dates dates;

  /// A way to cut time into periods. Their numbers rise with time.
  private record Periods(ToLongFunction<Date> number, Function<Date, String> label) {}

  /// All that is asked of it must lie in a range that `dates` [#covers].
  DateTicks(Dates dates) {
    this.dates = dates;
  }

  /// Whether all of `range` is dates, and long enough to hold ticks at whole seconds.
  static boolean covers(Dates dates, Range range) {
    Optional<Date> first = dates.at(range.getLowerBound());
    Optional<Date> last = dates.at(range.getUpperBound());
    return first.isPresent() && last.isPresent() && seconds(last.get()) - seconds(first.get()) > 2;
  }

  /// The date, with as much of the time of day as is not zero.
  static String text(Date date) {
    return date.second() == 0
        ? day(date)
        : day(date) + " " + timeOfDay(date, date.second() % 60 != 0);
  }

  @Override
  public List<Tick> within(Range range, double leastStep) {
    double end = range.getUpperBound();
    double length = seconds(at(end)) - seconds(at(range.getLowerBound()));
    Periods periods = periodsOfAtLeast(length * leastStep / range.getLength());
    long last = periods.number().applyAsLong(at(end));
    var ticks = new ArrayList<Tick>();
    double position = range.getLowerBound();
    while (periods.number().applyAsLong(at(position)) < last) {
      position = startOfNext(periods, position, end);

      ticks.add(new Tick(position, periods.label().apply(at(position))));
    }
    return ticks;
  }

  private double startOfNext(Periods periods, double low, double high) {
    long current = periods.number().applyAsLong(at(low));
    for (int i = 0; i < BISECTIONS; i++) {
      double middle = low + (high - low) / 2;
      if (periods.number().applyAsLong(at(middle)) > current) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return high;
  }

  private static Periods periodsOfAtLeast(double seconds) {
    for (int step : ROUND_SECONDS) {
      if (step >= seconds) {
        return new Periods(
            date -> (months(date) * 31 + date.day()) * DAY + date.second() / step,
            date -> date.second() == 0 ? day(date) : timeOfDay(date, step < 60));
      }
    }
    for (int step : ROUND_DAYS) {
      if (step * DAY >= seconds) {
        // A tick on one of a month's last days would crowd the first of the next.
        int last = step == 1 ? 30 : (29 - step / 2) / step;
        return new Periods(
            date -> months(date) * 31 + Math.min(last, (date.day() - 1) / step), DateTicks::day);
      }
    }
    for (int step : ROUND_MONTHS) {
      if (step * MONTH >= seconds) {
        return new Periods(date -> Math.floorDiv(months(date), step), DateTicks::month);
      }
    }
    long step = (long) Ticks.roundUp(Math.max(1, seconds / (12 * MONTH)));
    return new Periods(
        date -> Math.floorDiv(date.year(), step), date -> Long.toString(date.year()));
  }

  private Date at(double position) {
    return dates.at(position).orElseThrow();
  }

  private static long months(Date date) {
    return date.year() * 12 + date.month() - 1;
  }

  /// A rough count that rises with time, for judging lengths.
  private static double seconds(Date date) {
    return (months(date) * 31.0 + date.day()) * DAY + date.second();
  }

  private static String month(Date date) {
    return String.format(Locale.ROOT, "%04d-%02d", date.year(), date.month());
  }

  private static String day(Date date) {
    return String.format(Locale.ROOT, "%s-%02d", month(date), date.day());
  }

  private static String timeOfDay(Date date, boolean withSeconds) {
    int second = date.second();
    String minute = String.format(Locale.ROOT, "%02d:%02d", second / 3600, second / 60 % 60);
    return withSeconds ? String.format(Locale.ROOT, "%s:%02d", minute, second % 60) : minute;
  }
}
