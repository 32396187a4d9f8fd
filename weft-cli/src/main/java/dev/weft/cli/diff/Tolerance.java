package dev.weft.cli.diff;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/// How far two numbers may lie apart. Meeting either bound is enough.
///
/// @param absolute the bound on |x - y|
/// @param ratio the bound on |x - y| / max(|x|, |y|)
record Tolerance(double absolute, double ratio) {
  static final Tolerance NONE = new Tolerance(0, 0);

  /// Whether `x` and `y`, which lie `distance` apart, count as the same. A NaN or an infinity is
  /// close to nothing but itself.
  boolean allows(double x, double y, double distance) {
    return Double.isFinite(x)
        && Double.isFinite(y)
        && (distance <= absolute || distance / Math.max(Math.abs(x), Math.abs(y)) <= ratio);
  }

  /// Reads `DIFF,RATIO` or `DIFF`.
  static final class Converter implements ITypeConverter<Tolerance> {
    @Override
    public Tolerance convert(String text) {
      String[] parts = text.split(",", 2);
      try {
        double absolute = Double.parseDouble(parts[0]);
        double ratio = parts.length == 1 ? 0 : Double.parseDouble(parts[1]);
        if (absolute >= 0 && ratio >= 0) {
          return new Tolerance(absolute, ratio);
        }
      } catch (NumberFormatException _) {
        // Reported below, as a negative bound is.
      }
      throw new TypeConversionException(
          "'" + text + "' is not DIFF,RATIO, two numbers from 0 up such as 1e-6,1e-4");
    }
  }
}
