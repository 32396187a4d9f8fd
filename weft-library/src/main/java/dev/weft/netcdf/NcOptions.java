package dev.weft.netcdf;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.netcdf.format.Alignment;
import dev.weft.netcdf.format.Header;
import java.nio.file.OpenOption;
import java.util.ArrayList;
import java.util.List;

/// Sorts the options of `create` and `open` into netCDF's own and those of the file below.
final class NcOptions {
  private NcOptions() {}

  static List<OpenOption> forCreating(OpenOption[] given) {
    List<OpenOption> options = new ArrayList<>(List.of(given));
    options.removeIf(option -> option instanceof NcFormat || option instanceof NcOption);
    options.addAll(List.of(READ, WRITE, options.contains(TRUNCATE_EXISTING) ? CREATE : CREATE_NEW));
    return options;
  }

  static List<OpenOption> forOpening(OpenOption[] given) {
    List<OpenOption> options = new ArrayList<>(List.of(given));
    for (OpenOption option : options) {
      if (option instanceof NcFormat
          || option instanceof NcOption
          || List.of(CREATE, CREATE_NEW, TRUNCATE_EXISTING).contains(option)) {
        throw new IllegalArgumentException(option + " is for NcFile.create, not for NcFile.open");
      }
    }
    options.replaceAll(option -> option == APPEND ? WRITE : option);
    options.add(READ);
    return options;
  }

  static Header lay(Schema schema, OpenOption[] given, Alignment alignment) {
    List<OpenOption> options = List.of(given);
    List<NcFormat> formats =
        options.stream()
            .filter(NcFormat.class::isInstance)
            .map(NcFormat.class::cast)
            .distinct()
            .toList();
    if (formats.size() > 1) {
      throw new IllegalArgumentException("a file has one format, not " + formats);
    }
    if (options.contains(NcOption.NO_FILL)) {
      Schema.Builder unfilled = schema.toBuilder();
      schema.variables().forEach(variable -> unfilled.noFill(variable.name()));
      schema = unfilled.build();
    }
    return Header.lay(schema, formats.isEmpty() ? NcFormat.CDF5 : formats.getFirst(), alignment);
  }
}
