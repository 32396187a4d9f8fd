/// Parallel I/O for the JVM: datatypes, messages, parallel files and netCDF.
module dev.weft {
  requires jdk.jfr;
  requires static org.jspecify;

  exports dev.weft.netcdf;
  exports dev.weft.datatype;
  exports dev.weft.comm;
  exports dev.weft.io;
  exports dev.weft;
}
