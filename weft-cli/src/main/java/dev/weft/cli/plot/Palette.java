package dev.weft.cli.plot;

import java.util.HexFormat;
import java.util.regex.Pattern;

/// Colours for the values from one end of a range to the other, as evenly spaced samples.
enum Palette {
  /// By Nathaniel Smith and Stéfan van der Walt (CC0). Its lightness rises evenly, also in grey and
  /// to colour-blind eyes.
  VIRIDIS(0xDDDDDD, "440154 482475 414487 355F8D 2A788E 21918C 22A884 44BF70 7AD151 BDDF26 FDE725"),

  /// Cynthia Brewer's RdBu (ColorBrewer, Apache 2.0), from blue through white to red.
  DIVERGING(
      0x999999, "053061 2166AC 4393C3 92C5DE D1E5F0 F7F7F7 FDDBC7 F4A582 D6604D B2182B 67001F");

  private final int masked;

  @SuppressWarnings("ImmutableEnumChecker") // Never changed.
  private final int[] stops;

  Palette(int masked, String stops) {
    this.masked = masked;
    this.stops =
        Pattern.compile(" ").splitAsStream(stops).mapToInt(HexFormat::fromHexDigits).toArray();
  }

  /// The colour at `share` of the way, from 0 to 1; for NaN, a grey that is none of those.
  int rgb(double share) {
    if (Double.isNaN(share)) {
      return masked;
    }
    double position = share * (stops.length - 1);
    int below = Math.min((int) position, stops.length - 2);
    int rgb = 0;
    for (int shift = 0; shift < 24; shift += 8) {
      int from = (stops[below] >> shift) & 0xFF;
      int to = (stops[below + 1] >> shift) & 0xFF;
      rgb |= (int) Math.round(from + (to - from) * (position - below)) << shift;
    }
    return rgb;
  }
}
