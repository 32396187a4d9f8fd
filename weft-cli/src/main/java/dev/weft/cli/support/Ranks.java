package dev.weft.cli.support;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/// The `-n` option, as a picocli mixin.
public final class Ranks {
  private static final int DEFAULT = 0;

  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "RANKS",
      converter = Positive.class,
      description = "How many thread ranks to start (default: one per core).")
  private int count = DEFAULT;

  /// The default: the MPI job's processes, or else one thread per core.
  public Ranks() {}

  /// Makes `Weft.run(body)` start the ranks that were asked for.
  public void publish() {
    if (count != DEFAULT) {
      System.setProperty("weft.ranks", Integer.toString(count));
    }
  }

  static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("0*[1-9]\\d{0,8}")) {
        throw new TypeConversionException("'" + text + "' is not a number of ranks, 1 or more");
      }
      return Integer.valueOf(text);
    }
  }
}
