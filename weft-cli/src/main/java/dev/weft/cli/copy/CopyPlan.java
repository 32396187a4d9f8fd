package dev.weft.cli.copy;

import dev.weft.cli.support.Parcels.Item;
import dev.weft.cli.support.Subset;
import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/// What a copy will hold: its schema, its number of records, and the data to move.
final class CopyPlan {
  private final Schema schema;
  private final List<Item> items = new ArrayList<>();
  private final long records;

  /// Plans a copy that defines the `defined` variables and holds the data of the `copied` ones.
  CopyPlan(
      Schema input,
      Subset subset,
      Predicate<String> defined,
      Predicate<String> copied,
      boolean fixRecords) {
    Schema.Builder output = Schema.builder().verbatim();
    for (NcDimension dimension : input.dimensions()) {
      long length = subset.span(dimension).count();
      // No fixed dimension can have length 0.
      boolean unlimited = dimension.unlimited() && (!fixRecords || length == 0);
      output.dimension(new NcDimension(dimension.name(), unlimited ? 0 : length, unlimited));
    }
    input.attributes().forEach(output::globalAttribute);
    for (NcVariable variable : input.variables()) {
      if (defined.test(variable.name())) {
        define(output, variable);
      }
      if (copied.test(variable.name())) {
        output.noFill(variable.name());
        items.add(new Item(variable, subset.spans(variable)));
      }
    }
    schema = output.build();
    // As in nccopy, a choice of only fixed variables leaves the copy without records.
    boolean keepsRecords =
        items.size() == input.variables().size()
            || items.stream().anyMatch(item -> item.variable().isRecord());
    records =
        keepsRecords && schema.unlimitedDimension().isPresent()
            ? subset.span(input.unlimitedDimension().orElseThrow()).count()
            : 0;
  }

  private static void define(Schema.Builder output, NcVariable variable) {
    String[] shape = variable.dimensions().stream().map(NcDimension::name).toArray(String[]::new);
    output.variable(variable.name(), variable.type(), shape);
    variable.attributes().forEach(attribute -> output.attribute(variable.name(), attribute));
  }

  Schema schema() {
    return schema;
  }

  List<Item> items() {
    return items;
  }

  long records() {
    return records;
  }
}
