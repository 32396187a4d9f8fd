package dev.weft.cli.dump;

import dev.weft.netcdf.NcVariable;
import java.util.Optional;

/// The dates that a time variable's values stand for, to the nearest second, for commands other
/// than `weft dump`.
public final class Dates {

  private final TimeAxis axis;

  /// A day of the variable's calendar, and a second of that day.
  public record Date(long year, int month, int day, int second) {}

  private Dates(TimeAxis axis) {
    this.axis = axis;
  }

  /// The dates of a variable whose `units` are like `days since 1950-01-01`.
  public static Optional<Dates> of(NcVariable variable) {
    return TimeAxis.of(variable).filter(TimeAxis::hasDates).map(Dates::new);
  }

  /// The date of a finite `value`, unless it is too far away to be one.
  public Optional<Date> at(double value) {
    return axis.exactMoment(value + axis.second() / 2)
        .map(moment -> {
          int second = (int) Math.min(86_399, moment.hour() * 3600);
          return new Date(moment.year(), moment.month(), moment.day(), second);
        });
  }
}
