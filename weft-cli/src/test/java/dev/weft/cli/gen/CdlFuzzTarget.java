package dev.weft.cli.gen;

import java.io.ByteArrayInputStream;
import java.io.IOException;

/// What must hold for any text at all: it is read, or refused with its place.
///
/// `scripts/fuzz dev.weft.cli.gen.CdlFuzzTarget` runs this under Jazzer.
public final class CdlFuzzTarget {
  private CdlFuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] text) throws IOException {
    try {
      new CdlReader(new ByteArrayInputStream(text), "fuzz.cdl", null, _ -> {})
          .readData(Destination.NOWHERE);
    } catch (CdlException _) {
      // A refusal is a right answer.
    }
  }
}
