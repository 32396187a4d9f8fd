import module dev.weft;

/// Writes an input for `benchmarks/tools`: float variables of one shape, with random values.
///
/// Arguments: the file; the numbers of variables, of records (0 for fixed variables), and of rows
/// and columns in a variable or record.
void main(String[] args) throws IOException {
  int variables = Integer.parseInt(args[1]);
  int records = Integer.parseInt(args[2]);
  int rows = Integer.parseInt(args[3]);
  int columns = Integer.parseInt(args[4]);
  var random = new SplittableRandom(1);

  Schema.Builder schema =
      Schema.builder().unlimited("t").dimension("y", rows).dimension("x", columns);
  String[] shape = records == 0 ? new String[] {"y", "x"} : new String[] {"t", "y", "x"};
  for (int i = 0; i < variables; i++) {
    schema.variable("v" + i, NcType.FLOAT, shape);
  }
  float[] values = new float[Math.max(1, records) * rows * columns];
  try (NcFile file = NcFile.create(Path.of(args[0]), schema.build(), NcOption.NO_FILL)) {
    for (Variable variable : file.variables()) {
      for (int i = 0; i < values.length; i++) {
        values[i] = random.nextFloat();
      }
      variable.writeAll(Selection.all(), Buf.of(values));
    }
  }
}
