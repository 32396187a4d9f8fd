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
  public int write(byte[] out, int at, long wide) {
    double time = Values.toDouble(type, wide);
    if (!Double.isFinite(time)) {
      return ValueFormat.writeNonFinite(out, at, time, NcType.DOUBLE);
    }
    Optional<Moment> moment = axis.moment(time);
    StringBuilder text = new StringBuilder().append('"');
    if (moment.isPresent()) {
      writeDate(text, moment.get());
      writeTimeOfDay(text, moment.get().hour());
    }
    return Text.put(out, at, text.append('"').toString());
  }

  private void writeDate(StringBuilder out, Moment moment) {
    if (axis.hasYears()) {
      if (moment.year() < 0) {
        out.append('-');
      }
      writeField(out, Math.abs(moment.year()), 4).append('-');
    }
    writeField(out, moment.month(), 2).append('-');
    writeField(out, moment.day(), 2);
  }

  private void writeTimeOfDay(StringBuilder out, double hours) {
    int hour = (int) (hours + HALF_MICROSECOND / 60 / 60);
    double minutes = 60 * (hours - hour);
    int minute = (int) (minutes + HALF_MICROSECOND / 60);
    double seconds = 60 * (minutes - minute);
    int second = (int) (seconds + HALF_MICROSECOND);
    boolean fraction = seconds - second >= HALF_MICROSECOND;

    if (fraction || second != 0 || minute != 0 || hour != 0) {
      writeField(out.append(separator), hour, 2);
    }
    if (fraction || second != 0 || minute != 0) {
      writeField(out.append(':'), minute, 2);
    }
    if (fraction) {
      out.append(':').append(RealNotation.fixed(seconds, 6, false));
    } else if (second != 0) {
      writeField(out.append(':'), second, 2);
    }
  }

  private static StringBuilder writeField(StringBuilder out, long value, int digits) {
    return out.append(RealNotation.zeroPadded(Long.toString(value), digits));
  }
}
