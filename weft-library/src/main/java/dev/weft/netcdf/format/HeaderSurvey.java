package dev.weft.netcdf.format;

import java.io.IOException;

/// Walks a header without keeping any of it.
///
/// A large header is surveyed before it is parsed, so that one that is damaged or over the limit is
/// refused before it can fill the heap.
final class HeaderSurvey {
  private HeaderSurvey() {}

  static void walk(HeaderInput in) throws IOException {
    in.word();
    for (int n = in.listLength(in.tag(), Grammar.DIMENSIONS, "dimensions"); n > 0; n--) {
      in.skip(in.nameLength());
      in.word();
    }
    attributes(in);
    for (int n = in.listLength(in.tag(), Grammar.VARIABLES, "variables"); n > 0; n--) {
      in.skip(in.nameLength());
      for (int ids = in.dimensionsOfVariable(); ids > 0; ids--) {
        in.word();
      }
      attributes(in);
      in.type();
      in.word();
      in.offset();
    }
  }

  private static void attributes(HeaderInput in) throws IOException {
    for (int n = in.listLength(in.tag(), Grammar.ATTRIBUTES, "attributes"); n > 0; n--) {
      in.skip(in.nameLength());
      in.skip(in.valueBytes(in.type()));
    }
  }
}
