package dev.weft.netcdf.format;

import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import java.util.List;

/// The bytes that each variable of a schema takes, wherever it is placed.
final class Sizes {
  private final List<NcVariable> variables;
  private final long[] dataBytes;
  private final boolean[] isRecord;
  private long fixedSize;
  private long recordSize;
  private int firstRecord = -1;
  private int lastRecord = -1;

  /// @throws IllegalArgumentException if the sizes overflow a `long`
  Sizes(Schema schema) {
    variables = schema.variables();
    dataBytes = new long[variables.size()];
    isRecord = new boolean[dataBytes.length];
    for (int i = 0; i < dataBytes.length; i++) {
      try {
        add(i, variables.get(i));
      } catch (ArithmeticException e) {
        throw tooLarge(i);
      }
    }
    if (firstRecord >= 0 && firstRecord == lastRecord) {
      recordSize = dataBytes[firstRecord];
    }
  }

  private void add(int index, NcVariable variable) {
    long bytes = variable.type().size();
    for (NcDimension dimension : variable.dimensions()) {
      bytes = dimension.unlimited() ? bytes : Math.multiplyExact(bytes, dimension.length());
    }
    dataBytes[index] = bytes;
    isRecord[index] = variable.isRecord();
    if (isRecord[index]) {
      recordSize = Math.addExact(recordSize, padded(bytes));
      firstRecord = firstRecord < 0 ? index : firstRecord;
      lastRecord = index;
    } else {
      fixedSize = Math.addExact(fixedSize, padded(bytes));
    }
  }

  IllegalArgumentException tooLarge(int variable) {
    return new IllegalArgumentException(
        "variable '" + name(variable) + "' would make the file longer than 2^63 - 1 bytes");
  }

  /// Rounds up to the four-byte boundary on which everything in a file starts.
  static long padded(long bytes) {
    return Math.addExact(bytes, 3) & ~3L;
  }

  int count() {
    return dataBytes.length;
  }

  String name(int variable) {
    return variables.get(variable).name();
  }

  boolean isRecord(int variable) {
    return isRecord[variable];
  }

  long dataBytes(int variable) {
    return dataBytes[variable];
  }

  /// The records of a lone record variable follow each other without padding.
  long slotBytes(int variable) {
    boolean lone = variable == firstRecord && variable == lastRecord;
    return lone ? dataBytes[variable] : padded(dataBytes[variable]);
  }

  long fixedSize() {
    return fixedSize;
  }

  long recordSize() {
    return recordSize;
  }

  /// Returns the first record variable, or -1.
  int firstRecord() {
    return firstRecord;
  }

  /// Returns the variable that lies last in the file, or -1.
  int last() {
    return lastRecord >= 0 ? lastRecord : count() - 1;
  }
}
