package dev.weft.cli.dump;

import dev.weft.cli.dump.CfCalendar.Moment;
import dev.weft.netcdf.NcType;
import java.util.Optional;

/// Writes times as quoted dates, leaving off the trailing fields that are zero. A value too large
/// to be a time gets empty quotes.
///
/// @param separator what stands between the date and the time of day
record TimeFormat(TimeAxis axis, NcType type, char separator) implements ValueFormat {
  private static final double HALF_MICROSECOND = 0.5e-6;

  @Override
  public void write(Text out, long bits) {
    double time = type.toDouble(bits);
    if (!Double.isFinite(time)) {
      ValueFormat.writeNonFinite(out, time, NcType.DOUBLE);
      return;
    }
    Optional<Moment> moment = axis.moment(time);
    out.add('"');
    if (moment.isPresent()) {
      writeDate(out, moment.get());
      writeTimeOfDay(out, moment.get().hour());
    }
    out.add('"');
  }

  private void writeDate(Text out, Moment moment) {
    if (axis.hasYears()) {
      if (moment.year() < 0) {
        out.add('-');
      }
      writeField(out, Math.abs(moment.year()), 4).add('-');
    }
    writeField(out, moment.month(), 2).add('-');
    writeField(out, moment.day(), 2);
  }

  private void writeTimeOfDay(Text out, double hours) {
    int hour = (int) (hours + HALF_MICROSECOND / 60 / 60);
    double minutes = 60 * (hours - hour);
    int minute = (int) (minutes + HALF_MICROSECOND / 60);
    double seconds = 60 * (minutes - minute);
    int second = (int) (seconds + HALF_MICROSECOND);
    boolean fraction = seconds - second >= HALF_MICROSECOND;

    if (fraction || second != 0 || minute != 0 || hour != 0) {
      writeField(out.add(separator), hour, 2);
    }
    if (fraction || second != 0 || minute != 0) {
      writeField(out.add(':'), minute, 2);
    }
    if (fraction) {
      out.add(':').add(RealNotation.fixed(seconds, 6, false));
    } else if (second != 0) {
      writeField(out.add(':'), second, 2);
    }
  }

  private static Text writeField(Text out, long value, int digits) {
    return out.add(RealNotation.zeroPadded(Long.toString(value), digits));
  }
}
