package dev.weft.cli.plot;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/// The size of a picture, in pixels.
record Size(int width, int height) {
  private static final int SMALLEST = 300;
  private static final int LARGEST = 8000;

  // What titles, axes and the colour bar take, roughly.
  private static final int MARGINS_ACROSS = 200;
  private static final int MARGINS_DOWN = 130;

  /// A size that keeps a map's proportions if its axes are in the same units, as far as that leaves
  /// it readable.
  static Size suiting(Slice slice) {
    if (!slice.isMap()) {
      return new Size(1000, 560);
    }
    String across = slice.x().units();
    String down = slice.y().units();
    double shape =
        across.equals(down) || (across.startsWith("degree") && down.startsWith("degree"))
            ? Math.clamp(slice.y().extent().getLength() / slice.x().extent().getLength(), 0.35, 1.5)
            : 0.6;
    double width = Math.min(800, 700 / shape);
    return new Size((int) width + MARGINS_ACROSS, (int) (width * shape) + MARGINS_DOWN);
  }

  /// Reads `WIDTHxHEIGHT`.
  static final class Converter implements ITypeConverter<Size> {
    @Override
    public Size convert(String text) {
      Matcher parts = Pattern.compile("(\\d{1,9})x(\\d{1,9})").matcher(text);
      if (parts.matches()) {
        int width = Integer.parseInt(parts.group(1));
        int height = Integer.parseInt(parts.group(2));
        if (Math.min(width, height) >= SMALLEST && Math.max(width, height) <= LARGEST) {
          return new Size(width, height);
        }
      }
      throw new TypeConversionException(
          "'%s' is not a size such as 800x600, with each side from %d to %d"
              .formatted(text, SMALLEST, LARGEST));
    }
  }
}
