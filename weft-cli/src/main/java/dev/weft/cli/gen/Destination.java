package dev.weft.cli.gen;

import dev.weft.netcdf.NcVariable;
import java.io.IOException;

/// Where a variable's values go, in row-major order from its first element on.
interface Destination {
  /// Drops all values, for text that is only checked.
  Destination NOWHERE =
      new Destination() {
        @Override
        public void begin(NcVariable variable) {}

        @Override
        public void add(long bits) {}

        @Override
        public void addFill(long count) {}

        @Override
        public void end() {}
      };

  void begin(NcVariable variable) throws IOException;

  /// Adds the element whose bits are the low bytes of `bits`.
  void add(long bits) throws IOException;

  void addFill(long count) throws IOException;

  void end() throws IOException;
}
