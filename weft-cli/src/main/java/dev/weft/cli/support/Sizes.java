package dev.weft.cli.support;

import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcVariable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/// Byte counts as people write them. As an option's `converter`, it fills a `long`.
public final class Sizes implements ITypeConverter<Long> {
  private static final String PREFIXES = "KMGTPE";
  private static final Pattern SIZE =
      Pattern.compile("(\\d+(?:\\.\\d+)?) ?(?:([KMGTPE])(I)?)?B?", Pattern.CASE_INSENSITIVE);

  /// The converter that picocli makes.
  public Sizes() {}

  @Override
  public Long convert(String text) {
    return parse(text);
  }

  /// Reads `4096`, `4MiB` or `1.5GiB` (powers of 1024), and `4M` or `4MB` (powers of 1000).
  public static long parse(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      throw new TypeConversionException("'" + text + "' is not a size such as 4096, 4MiB or 2GB");
    }
    String prefix = size.group(2);
    int power = prefix == null ? 0 : 1 + PREFIXES.indexOf(prefix.toUpperCase(Locale.ROOT));
    BigDecimal unit = BigDecimal.valueOf(size.group(3) == null ? 1000 : 1024).pow(power);
    BigDecimal bytes = new BigDecimal(size.group(1)).multiply(unit);
    if (bytes.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
      throw new TypeConversionException("'" + text + "' is not below the limit of 8EiB");
    }
    return bytes.setScale(0, RoundingMode.DOWN).longValueExact();
  }

  /// The bytes of a fixed variable or of one record, without padding.
  public static long ofData(NcVariable variable) {
    long bytes = variable.type().size();
    for (NcDimension dimension : variable.dimensions()) {
      bytes *= dimension.unlimited() ? 1 : dimension.length();
    }
    return bytes;
  }

  /// Writes `512 B`, `4 MiB` or `1.5 GiB`.
  public static String format(long bytes) {
    int power = bytes <= 0 ? 0 : (63 - Long.numberOfLeadingZeros(bytes)) / 10;
    if (power == 0) {
      return bytes + " B";
    }
    long unit = 1L << (10 * power);
    String form = bytes % unit == 0 ? "%.0f %ciB" : "%.1f %ciB";
    return String.format(Locale.ROOT, form, (double) bytes / unit, PREFIXES.charAt(power - 1));
  }
}
