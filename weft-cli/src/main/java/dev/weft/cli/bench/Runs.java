package dev.weft.cli.bench;

import dev.weft.datatype.Datatype;
import dev.weft.netcdf.Selection;
import java.util.Arrays;
import java.util.stream.LongStream;

/// The elements that a rank owns of an array, as runs of flat indices.
final class Runs {
  private final long[] starts;
  private final long[] lengths;
  private final int elements;

  private Runs(long[] starts, long[] lengths) {
    this.starts = starts;
    this.lengths = lengths;
    elements = Datasets.length(Arrays.stream(lengths).sum());
  }

  int elements() {
    return elements;
  }

  /// The runs as a layout of floats.
  Datatype floats() {
    return Datatype.indexed(lengths, starts, Datatype.FLOAT);
  }

  /// The flat index of each element, in the order of the runs.
  long[] indices() {
    long[] indices = new long[elements];
    int at = 0;
    for (int run = 0; run < starts.length; run++) {
      for (long i = 0; i < lengths[run]; i++) {
        indices[at++] = starts[run] + i;
      }
    }
    return indices;
  }

  /// A new selection on each call.
  Selection select() {
    return Selection.runs(starts, lengths);
  }

  static final class Builder {
    private final LongStream.Builder starts = LongStream.builder();
    private final LongStream.Builder lengths = LongStream.builder();

    Builder add(long start, long length) {
      starts.add(start);
      lengths.add(length);
      return this;
    }

    Runs build() {
      return new Runs(starts.build().toArray(), lengths.build().toArray());
    }
  }
}
