package dev.weft.cli.support;

import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The part of each dimension of a file that `-d DIM,FIRST,LAST,STRIDE` options choose.
///
/// Indices start at 0, LAST is included, and negative ones count from the end. An empty field means
/// the dimension's start, its end, or 1. `DIM,INDEX` is one index.
public final class Subset {
  /// How an option is written, for `--help`.
  public static final String LABEL = "DIM,FIRST[,LAST[,STRIDE]]";

  private static final String NUMBER = "(-?\\d{1,18}|)";
  private static final String SYNTAX =
      "(.+?)," + NUMBER + "(?:," + NUMBER + "(?:," + NUMBER + ")?)?";

  private final Map<String, Span> chosen = new HashMap<>();
  private final long records;

  /// Reads the options' values.
  ///
  /// @throws IllegalArgumentException if one is malformed or does not fit its dimension
  public Subset(NcFile file, List<String> options) {
    Schema schema = file.schema();
    records = file.recordCount();
    for (String option : options) {
      Matcher fields = Pattern.compile(SYNTAX).matcher(option);
      // A name may hold a comma, but more often what follows one is a mistyped index.
      if (!fields.matches()
          || (fields.group(1).contains(",") && schema.dimension(fields.group(1)).isEmpty())) {
        throw new IllegalArgumentException("-d " + option + ": expected " + LABEL + ", in indices");
      }
      NcDimension dimension = dimension(schema, fields.group(1));
      if (chosen.put(dimension.name(), parse(fields, length(dimension))) != null) {
        throw new IllegalArgumentException("-d names dimension '" + dimension.name() + "' twice");
      }
    }
  }

  private static NcDimension dimension(Schema schema, String name) {
    List<String> known = schema.dimensions().stream().map(NcDimension::name).toList();
    return schema
        .dimension(name)
        .orElseThrow(() -> new IllegalArgumentException(Names.unknown("dimension", name, known)));
  }

  private static Span parse(Matcher fields, long length) {
    long first = fields.group(2).isEmpty() ? 0 : index(fields, 2, length);
    int lastField = fields.group(3) == null ? 2 : 3;
    long last = fields.group(lastField).isEmpty() ? length - 1 : index(fields, lastField, length);
    String step = fields.group(4);
    long stride = step == null || step.isEmpty() ? 1 : Long.parseLong(step);
    if (stride < 1 || (last < first && length > 0)) {
      throw new IllegalArgumentException(
          "-d %s: %s"
              .formatted(
                  fields.group(), stride < 1 ? "the stride is below 1" : "LAST lies before FIRST"));
    }
    return new Span(first, Math.floorDiv(last - first, stride) + 1, stride);
  }

  private static long index(Matcher fields, int field, long length) {
    long index = Long.parseLong(fields.group(field));
    if (index < -length || index >= length) {
      throw new IllegalArgumentException(
          "-d %s: index %d is outside dimension '%s', whose length is %d"
              .formatted(fields.group(), index, fields.group(1), length));
    }
    return index < 0 ? index + length : index;
  }

  private long length(NcDimension dimension) {
    return dimension.unlimited() ? records : dimension.length();
  }

  /// The chosen indices of `dimension`: all of them, unless an option names it.
  public Span span(NcDimension dimension) {
    return chosen.getOrDefault(dimension.name(), Span.all(length(dimension)));
  }

  /// The chosen indices of each of the variable's dimensions.
  public List<Span> spans(NcVariable variable) {
    return variable.dimensions().stream().map(this::span).toList();
  }
}
