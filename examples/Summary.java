// A plain serial program, with no ranks: lists the variables of a classic netCDF file, and the
// range of each one that holds numbers.
//
//   weft run Summary.java heat.nc

import module dev.weft;

void main(String[] args) throws IOException {
  if (args.length != 1) {
    System.err.println("usage: weft run Summary.java FILE");
    System.exit(2);
  }
  try (NcFile file = NcFile.open(Path.of(args[0]))) {
    for (Variable variable : file.variables()) {
      IO.println(variable + " " + Arrays.toString(variable.shape()) + range(variable));
    }
  }
}

/// Reads the whole variable at once. For one that is too large for that, pass a `Selection`.
String range(Variable variable) throws IOException {
  if (variable.type() == NcType.CHAR) {
    return "";
  }
  double[] values = variable.readUnpacked(); // Scaled, with NaN for what is missing.
  var known = Arrays.stream(values).filter(value -> !Double.isNaN(value)).summaryStatistics();
  if (known.getCount() == 0) {
    return ": no values";
  }
  String units = variable.attribute("units").map(text -> " " + text.text()).orElse("");
  return ": %s to %s%s".formatted((float) known.getMin(), (float) known.getMax(), units);
}
