// An irregular mesh: points scattered over the globe. Each rank owns those in one band of
// longitude, which lie all over the file's arrays. A list of indices says where, and one batch
// writes all the variables of a step into mesh.nc.
//
//   weft run -n 4 Mesh.java

import module dev.weft;

static final int POINTS = 40_962;
static final int HOURS = 24;
static final double GOLDEN_ANGLE = 137.50776405003785;

void main() {
  Weft.run(this::write);
}

void write(Comm comm) throws IOException {
  long[] mine =
      LongStream.range(0, POINTS)
          .filter(point -> (int) (longitude(point) / 360 * comm.size()) == comm.rank())
          .toArray();
  // Made once, and used for every variable and record. The indices may be in any order.
  Selection owned = Selection.indices(mine);

  Path path = Path.of("mesh.nc");
  try (NcFile file = NcFile.create(comm, path, schema(), StandardOpenOption.TRUNCATE_EXISTING)) {
    Batch batch = file.batch();
    batch.write(file.variable("lat"), owned, values(mine, this::latitude));
    batch.write(file.variable("lon"), owned, values(mine, this::longitude));
    for (int hour = 0; hour < HOURS; hour++) {
      double noonAt = 180 - 15.0 * hour;
      Selection now = owned.inRecord(hour);
      batch.write(file.variable("cos_zenith"), now, values(mine, p -> cosZenith(p, noonAt)));
      batch.write(file.variable("sunshine"), now, values(mine, p -> sunshine(p, noonAt)));
      batch.flushAll();
    }
  }
  if (comm.rank() == 0) {
    IO.println("Wrote %d points for %d hours to %s".formatted(POINTS, HOURS, path));
  }
}

Schema schema() {
  return Schema.builder()
      .unlimited("hour")
      .dimension("point", POINTS)
      .variable("lat", NcType.DOUBLE, "point")
      .attribute("lat", "units", "degrees_north")
      .variable("lon", NcType.DOUBLE, "point")
      .attribute("lon", "units", "degrees_east")
      .variable("cos_zenith", NcType.FLOAT, "hour", "point")
      .attribute("cos_zenith", "coordinates", "lat lon")
      .variable("sunshine", NcType.FLOAT, "hour", "point")
      .attribute("sunshine", "coordinates", "lat lon")
      .attribute("sunshine", "units", "W m-2")
      .build();
}

Buf values(long[] points, LongToDoubleFunction field) {
  return Buf.of(Arrays.stream(points).mapToDouble(field).toArray());
}

/// The points follow a spiral from pole to pole.
double latitude(long point) {
  return Math.toDegrees(StrictMath.asin((2.0 * (double) point + 1) / POINTS - 1));
}

double longitude(long point) {
  return ((double) point * GOLDEN_ANGLE) % 360;
}

/// The sun's height at an equinox, when it is noon at the longitude `noonAt`.
double cosZenith(long point, double noonAt) {
  return StrictMath.cos(Math.toRadians(latitude(point)))
      * StrictMath.cos(Math.toRadians(longitude(point) - noonAt));
}

double sunshine(long point, double noonAt) {
  return 1361 * Math.max(0, cosZenith(point, noonAt));
}
