package dev.weft.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.io.plan.Realms;
import dev.weft.io.tuning.HintText;
import dev.weft.io.tuning.Placement;
import dev.weft.io.tuning.Tuning;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// For `scripts/fuzz`: any text is refused by name, or gives settings that work.
public final class HintFuzzTarget {
  private HintFuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    use(() -> HintText.parseList(text));
    use(() -> HintText.parseLines(text));
  }

  private static void use(Supplier<Map<String, String>> parser) {
    Tuning tuning;
    try {
      tuning =
          new Tuning(parser.get(), new Placement(6, rank -> rank / 3, List.of("a", "b"), false));
    } catch (IllegalArgumentException e) {
      if (!e.getMessage().startsWith("hint ")) {
        throw e;
      }
      return;
    }
    Realms realms = tuning.realms(100, 1 << 20, 5000, tuning.collectiveWindow(0));
    tuning.aggregator(realms.owner(100));
    Map<String, String> inEffect = Hints.of(tuning.inEffect()).asMap();
    if (!HintText.decode(HintText.encode(inEffect)).equals(inEffect)) {
      throw new AssertionError("hints changed on the way to other ranks: " + inEffect);
    }
  }
}
