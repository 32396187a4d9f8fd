package dev.weft.cli.bench;

import static dev.weft.netcdf.NcType.CHAR;
import static dev.weft.netcdf.NcType.DOUBLE;
import static dev.weft.netcdf.NcType.FLOAT;
import static dev.weft.netcdf.NcType.INT;

import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.netcdf.Batch;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.Selection;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// `a` records of the history file of E3SM's F case: 414 variables, one batch for each record. Each
/// rank's runs are sorted and merged beforehand, unless `b` is 1.
final class E3smWorkload implements Workload {
  private static final int TIME = 0;
  private static final int COLUMN = 1;
  private static final int LEVEL = 2;
  private static final int INTERFACE = 3;
  private static final int BOUND = 4;
  private static final int LETTER = 5;
  private static final int FLOAT_FIELDS = 384;
  private static final int VOLUME_FIELDS = 63;

  private final Comm comm;
  private final long records;
  private final long[] shape;
  private final List<Field> fields = new ArrayList<>();
  private long bytes;

  /// A variable, and this rank's values of it, record after record.
  private record Field(
      NcType type, List<String> dimensions, boolean isRecord, Runs runs, MemorySegment values) {
    Buf valuesOf(long record) {
      long count = runs.elements();
      return Buf.of(values, record * count * type.size(), count, type.datatype());
    }
  }

  E3smWorkload(Comm comm, Scale scale, Path mapFile) throws IOException {
    this.comm = comm;
    records = scale.a();
    E3smMap map = E3smMap.read(comm, mapFile, scale.b() == 0);
    shape = new long[] {Datasets.UNLIMITED, map.columns(), map.levels(), map.levels() + 1, 2, 8};
    declare(DOUBLE, map.surface(), COLUMN);
    declare(DOUBLE, map.surface(), COLUMN);
    declare(DOUBLE, map.area(), COLUMN);
    declareOnFirstRank(3, DOUBLE, LEVEL);
    declareOnFirstRank(3, DOUBLE, INTERFACE);
    declareOnFirstRank(1, DOUBLE);
    declareOnFirstRank(5, INT);
    declareOnFirstRank(7, DOUBLE, TIME);
    declareOnFirstRank(5, INT, TIME);
    declareOnFirstRank(1, DOUBLE, TIME, BOUND);
    declareOnFirstRank(2, CHAR, TIME, LETTER);
    for (int f = 0; f < FLOAT_FIELDS; f++) {
      // The fields with levels are spread evenly among the others.
      if ((f + 1) * VOLUME_FIELDS / FLOAT_FIELDS > f * VOLUME_FIELDS / FLOAT_FIELDS) {
        declare(FLOAT, map.volume(), TIME, LEVEL, COLUMN);
      } else {
        declare(FLOAT, map.surface(), TIME, COLUMN);
      }
    }
  }

  private void declareOnFirstRank(int copies, NcType type, int... dimensions) {
    Runs runs = new Runs.Builder().add(0, comm.rank() == 0 ? perRecord(dimensions) : 0).build();
    for (int copy = 0; copy < copies; copy++) {
      declare(type, runs, dimensions);
    }
  }

  private void declare(NcType type, Runs runs, int... dimensions) {
    boolean isRecord = dimensions.length > 0 && dimensions[0] == TIME;
    long steps = isRecord ? records : 1;
    long perRecord = perRecord(dimensions);
    long[] indices = runs.indices();
    float[] numbers = new float[Datasets.length(steps, indices.length)];
    for (int at = 0; at < numbers.length; at++) {
      long index = at / indices.length * perRecord + indices[at % indices.length];
      numbers[at] = Datasets.value(fields.size(), index);
    }
    List<String> names = List.of(Datasets.dimensionNames(dimensions));
    fields.add(new Field(type, names, isRecord, runs, arrayOf(type, numbers)));
    bytes += steps * perRecord * type.size();
  }

  private long perRecord(int[] dimensions) {
    return Arrays.stream(dimensions)
        .filter(d -> d != TIME)
        .mapToLong(d -> shape[d])
        .reduce(1, Math::multiplyExact);
  }

  private static MemorySegment arrayOf(NcType type, float[] numbers) {
    if (type == FLOAT) {
      return MemorySegment.ofArray(numbers);
    }
    MemorySegment array =
        switch (type) {
          case DOUBLE -> MemorySegment.ofArray(new double[numbers.length]);
          case INT -> MemorySegment.ofArray(new int[numbers.length]);
          default -> MemorySegment.ofArray(new byte[numbers.length]);
        };
    for (int i = 0; i < numbers.length; i++) {
      int number = (int) numbers[i];
      switch (type) {
        case DOUBLE -> array.setAtIndex(ValueLayout.JAVA_DOUBLE, i, number);
        case INT -> array.setAtIndex(ValueLayout.JAVA_INT, i, number);
        default -> array.setAtIndex(ValueLayout.JAVA_BYTE, i, (byte) ('a' + number % 26));
      }
    }
    return array;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public List<MemorySegment> memory() {
    return fields.stream().map(Field::values).toList();
  }

  @Override
  public void run(Path path, Direction direction) throws IOException {
    try (NcFile file = direction.open(comm, path, this::schema)) {
      Map<Runs, Selection> selections = new HashMap<>();
      Batch batch = file.batch();
      for (long record = 0; record < records; record++) {
        for (int v = 0; v < fields.size(); v++) {
          Field field = fields.get(v);
          if (field.runs.elements() > 0 && (field.isRecord || record == 0)) {
            Selection runs = selections.computeIfAbsent(field.runs, Runs::select);
            Selection mine = field.isRecord ? runs.inRecord(record) : runs;
            direction.post(batch, file.variables().get(v), mine, field.valuesOf(record));
          }
        }
        batch.flushAll();
      }
    }
  }

  private Schema schema() {
    Schema.Builder schema = Datasets.dimensions(shape);
    for (int v = 0; v < fields.size(); v++) {
      Field field = fields.get(v);
      schema.variable("v" + v, field.type, field.dimensions.toArray(String[]::new));
    }
    return schema.build();
  }
}
