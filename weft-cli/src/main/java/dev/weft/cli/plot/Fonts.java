package dev.weft.cli.plot;

import java.awt.Font;
import java.awt.FontFormatException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/// The typeface that comes with Weft, so that pictures look the same on every machine, including a
/// cluster node without a display or fonts.
record Fonts(Font title, Font label, Font small) {
  private static final String FOLDER = "/com/formdev/flatlaf/fonts/inter/";

  /// Sets up AWT and loads the fonts. Call it before anything else that touches AWT.
  static Fonts load() throws IOException {
    System.setProperty("java.awt.headless", "true");
    // AWT refuses to start without system fonts, unless it is given a configuration of its own.
    Path configuration = Files.createTempFile("weft-fonts", ".properties");
    try {
      Files.writeString(configuration, "version=1\nsequence.allfonts=default\n");
      System.setProperty("sun.awt.fontconfig", configuration.toString());
      Font regular = read("Inter-Regular.otf");
      Font title = read("Inter-SemiBold.otf").deriveFont(20f);
      return new Fonts(title, regular.deriveFont(15f), regular.deriveFont(13f));
    } finally {
      Files.delete(configuration);
    }
  }

  private static Font read(String name) throws IOException {
    try (InputStream font = Fonts.class.getResourceAsStream(FOLDER + name)) {
      return Font.createFont(
          Font.TRUETYPE_FONT, Objects.requireNonNull(font, name + " is missing"));
    } catch (FontFormatException e) {
      throw new IOException("cannot load the font " + name, e);
    }
  }
}
