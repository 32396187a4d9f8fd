package dev.weft.cli.gen;

import dev.weft.netcdf.NcFormat;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Reads CDL in one pass: the definitions when it is made, and then the data.
final class CdlReader {
  private final Lexer lexer;
  private final Numbers numbers;
  private final Definitions definitions;

  /// Reads the definitions.
  ///
  /// @param name what messages call the text
  /// @param flagged the format that the user asked for, if any
  CdlReader(InputStream in, String name, @Nullable NcFormat flagged, Consumer<String> warnings)
      throws IOException {
    lexer = new Lexer(new Source(in, name));
    numbers = new Numbers(lexer, warnings);
    definitions = new HeaderParser(lexer, numbers, flagged).parse();
  }

  Definitions definitions() {
    return definitions;
  }

  void readData(Destination destination) throws IOException {
    new DataParser(lexer, numbers, definitions.schema()).parse(destination);
  }
}
